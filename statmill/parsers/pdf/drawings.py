"""Visible patches to a page's rules, shades and pictures."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from statmill.model.geometry import Box, enclose
from statmill.parsers.pdf.paint import Colour, Patch, Shape

_THICKEST_RULE = 0.4
"""In type sizes: anything thicker is a band of shading."""
_SHORTEST_RULE = 0.5
"""In type sizes: anything shorter is a dot or a tick."""
_BREAK = 0.25
"""In type sizes: a smaller gap lies between the dashes or pieces of one rule."""
_SEAM = 0.6
"""In points: fills of one colour that are closer look like one."""
_PICTURE_GAP = 1.0
"""In type sizes: curves and images that are closer belong to one picture."""
_SMALLEST_PICTURE = 2.5
"""In type sizes: anything smaller is a bullet, an arrow or a sign."""


class Drawings(NamedTuple):
    rules: tuple[Box, ...]
    shades: tuple[Box, ...]
    pictures: tuple[Box, ...]


def patches_to_drawings(patches: Iterable[Patch], type_size: float) -> Drawings:
    level, upright, art = [], [], []
    fills: dict[Colour | None, list[Box]] = defaultdict(list)
    for patch in patches:
        box = patch.box
        width, height = box.width, box.height
        thin = min(width, height) <= _THICKEST_RULE * type_size
        if patch.shape is Shape.CURVE or (patch.shape is Shape.BLOT and _is_speck(box, type_size)):
            art.append(box)
        elif thin:
            # The square at a joint, or the dot of a dotted line, may belong to either direction.
            if height <= 2 * width and height <= _THICKEST_RULE * type_size:
                level.append(box)
            if width <= 2 * height and width <= _THICKEST_RULE * type_size:
                upright.append(_transposed(box))
        elif patch.shape in (Shape.RECTANGLE, Shape.LINE):
            fills[patch.colour].append(box)
        else:
            art.append(box)
    rules = (*_join(level, type_size), *map(_transposed, _join(upright, type_size)))
    shades = (_merge(_merge(boxes)) for boxes in fills.values())
    return Drawings(rules, tuple(chain.from_iterable(shades)), _cluster(art, type_size))


def _is_speck(box: Box, type_size: float) -> bool:
    return max(box.width, box.height) < type_size


def _transposed(box: Box) -> Box:
    return Box(box.y0, box.x0, box.y1, box.x1)


def _join(pieces: list[Box], type_size: float) -> list[Box]:
    """Horizontal pieces that continue each other, as whole rules."""
    gap = _BREAK * type_size
    lanes: list[list[Box]] = []
    for piece in sorted(pieces, key=lambda box: box.y0 + box.y1):
        if lanes and piece.centre[1] - lanes[-1][0].centre[1] <= gap / 4:
            lanes[-1].append(piece)
        else:
            lanes.append([piece])
    rules: list[Box] = []
    for lane in lanes:
        chains: list[list[Box]] = []
        end = float("-inf")
        for piece in sorted(lane, key=lambda box: box.x0):
            if piece.x0 > end + gap:
                chains.append([])
            chains[-1].append(piece)
            end = max(end, piece.x1)
        rules += map(enclose, chains)
    return [rule for rule in rules if rule.width >= _SHORTEST_RULE * type_size]


def _merge(boxes: list[Box]) -> list[Box]:
    """Boxes of one height that abut, as one. The result is transposed, ready for the other way."""
    merged: list[Box] = []
    for box in sorted(boxes, key=lambda box: (round(box.y0), round(box.y1), box.x0)):
        last = merged[-1] if merged else None
        if (
            last
            and max(abs(box.y0 - last.y0), abs(box.y1 - last.y1)) <= _SEAM
            and last.x0 <= box.x0 <= last.x1 + _SEAM
        ):
            merged[-1] = enclose([last, box])
        else:
            merged.append(box)
    return [_transposed(box) for box in merged]


def _cluster(boxes: list[Box], type_size: float) -> tuple[Box, ...]:
    gap = _PICTURE_GAP * type_size
    done: list[Box] = []
    open_: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.y0):
        done += (other for other in open_ if other.y1 + gap < box.y0)
        open_ = [other for other in open_ if other.y1 + gap >= box.y0]
        while near := [o for o in open_ if o.x0 - gap <= box.x1 and box.x0 <= o.x1 + gap]:
            open_ = [other for other in open_ if other not in near]
            box = enclose([box, *near])
        open_.append(box)
    smallest = _SMALLEST_PICTURE * type_size
    return tuple(box for box in done + open_ if min(box.width, box.height) >= smallest)
