"""Tells tables from what only looks like one: charts, contents pages, lists and columns of text."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from statmill.model.geometry import Box
from statmill.model.layout import Cell, Table
from statmill.tables.grid.phrases import Phrase, extent
from statmill.tables.kinds import Kind, kind_of


def is_table(table: Table, phrases: list[Phrase], pictures: Sequence[Box], framed: bool) -> bool:
    body = [cell for cell in table.cells if cell.row >= table.header_rows]
    rows = Counter(cell.row for cell in body)
    full_rows = sum(count > 1 for count in rows.values())
    width = len({cell.col for cell in body})
    if width < 2 or full_rows < (
        1 if framed and table.header_rows else 2 if table.header_rows else 3
    ):
        return False
    filled = len(body) / (len(rows) * width)
    if _is_pictured(extent(phrases), pictures):
        return (
            filled > 0.8
            and full_rows > 2
            and width > 2
            and bool(table.stub_cols)
            and not _has_axis(body)
        )
    if (filled < 0.3 and full_rows < 0.8 * len(rows)) or (_has_axis(body) and filled < 0.7):
        return False
    if framed:
        return True
    return not _is_contents(table, body) and 2 * sum(p.prose for p in phrases) < len(phrases)


def _is_pictured(box: Box, pictures: Sequence[Box]) -> bool:
    def shared(picture: Box) -> float:
        width = min(box.x1, picture.x1) - max(box.x0, picture.x0)
        return max(0.0, width) * max(0.0, min(box.y1, picture.y1) - max(box.y0, picture.y0))

    return sum(map(shared, pictures)) > 0.25 * box.width * box.height


def _has_axis(body: list[Cell]) -> bool:
    """A first column that counts down in equal steps."""
    digits = (
        "".join(filter(str.isdecimal, c.text))
        for c in body
        if c.col == 0 and kind_of(c.text) is Kind.FIGURE
    )
    numbers = [int(text) for text in digits if text]
    steps = [abs(a - b) for a, b in pairwise(numbers)]
    return (
        len(steps) > 2 and numbers[0] > numbers[1] and 3 * steps.count(steps[0]) >= 2 * len(steps)
    )


def _is_contents(table: Table, body: list[Cell]) -> bool:
    """Entries whose only figures are page numbers, which never fall."""
    last = max(cell.col for cell in body)
    if any(cell.col not in (0, last) and kind_of(cell.text) is Kind.FIGURE for cell in body):
        return False
    entries = [cell.text for cell in body if cell.col == last and kind_of(cell.text) is Kind.FIGURE]
    pages = [int(text) for text in entries if text.isdecimal() and len(text) < 4]
    headed = sum(cell.row < table.header_rows for cell in table.cells) > 1
    return len(pages) == len(entries) > (5 if headed else 1) and pages == sorted(pages)
