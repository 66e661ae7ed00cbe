"""A tilted scan is laid out as if it were straight, and the result is put back where it stands.

Boxes keep their size and move with their centres, so that a tilted rule stays thin.
"""

import math
from collections.abc import Callable

from msgspec.structs import replace

from statmill.model.geometry import Box, enclose
from statmill.model.layout import Block
from statmill.model.page import Page


def straighten(page: Page) -> Page:
    return tilt(page, -page.skew) if page.skew else page


def tilt(page: Page, degrees: float) -> Page:
    """The page turned anticlockwise about its centre."""
    move = _mover(page, degrees)
    return replace(
        page,
        words=tuple(replace(word, box=move(word.box)) for word in page.words),
        rules=tuple(map(move, page.rules)),
        shades=tuple(map(move, page.shades)),
        pictures=tuple(map(move, page.pictures)),
        skew=page.skew + degrees,
    )


def tilt_back(blocks: tuple[Block, ...], page: Page) -> tuple[Block, ...]:
    """Blocks that were found on `straighten(page)`, with their boxes on `page`."""
    if not page.skew:
        return blocks
    move = _mover(page, page.skew)
    return tuple(_moved(block, move) for block in blocks)


def _moved(block: Block, move: Callable[[Box], Box]) -> Block:
    if not block.table:
        return replace(block, box=block.box and move(block.box))
    cells = tuple(replace(cell, box=cell.box and move(cell.box)) for cell in block.table.cells)
    box = enclose(cell.box for cell in cells if cell.box)
    return replace(block, box=box, table=replace(block.table, cells=cells, box=box))


def _mover(page: Page, degrees: float) -> Callable[[Box], Box]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def move(box: Box) -> Box:
        x, y = box.centre[0] - page.width / 2, box.centre[1] - page.height / 2
        dx, dy = x * cos + y * sin - x, y * cos - x * sin - y
        return Box(box.x0 + dx, box.y0 + dy, box.x1 + dx, box.y1 + dy)

    return move
