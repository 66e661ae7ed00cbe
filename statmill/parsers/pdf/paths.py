"""A PDF path to the lines, rectangles and other shapes that it paints."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from statmill.model.geometry import Box, enclose
from statmill.parsers.pdf.paint import Point, Shape, surrounds

_SLANT = 0.5
"""In points: a side that strays less than a hairline's width is still horizontal or vertical."""
_ROUNDED_CORNER = 0.1
"""The share of its box that a rectangle may lose to rounded or mitred corners."""
_FRAME_HOLE = 0.7
"""The share of its box that a rectangle's hole takes when only a border is left."""


class Outline(Struct, gc=False):
    """A connected part of a path, on the page."""

    points: list[Point]
    curved: set[int]
    """The indexes of the points that are reached by a curve."""

    @property
    def box(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))


def stroke_to_shapes(outlines: list[Outline], width: float) -> Iterator[tuple[Shape, Box]]:
    half = width / 2
    for outline in outlines:
        lines, slanted = [], 0
        for index, ((xa, ya), (xb, yb)) in enumerate(pairwise(outline.points), 1):
            across, down = abs(xb - xa), abs(yb - ya)
            if index in outline.curved:
                continue
            if down <= _SLANT and across > down:
                lines.append(Box(min(xa, xb), ya - half, max(xa, xb), ya + half))
            elif across <= _SLANT and down > across:
                lines.append(Box(xa - half, min(ya, yb), xa + half, max(ya, yb)))
            elif across or down:
                slanted += 1
        # A plotted line has level stretches too, but they are no rules.
        if slanted or len(outline.curved) > 2 * len(lines):
            yield Shape.CURVE, outline.box
        else:
            yield from ((Shape.LINE, line) for line in lines)


def fill_to_shapes(outlines: list[Outline]) -> Iterator[tuple[Shape, Box]]:
    boxes = [outline.box for outline in outlines]
    if not all(map(_is_rectangle, outlines, boxes)):
        if enclose(boxes).height and any(outline.curved for outline in outlines):
            yield Shape.BLOT, enclose(boxes)
            return
        for outline, box in zip(outlines, boxes, strict=True):
            yield (Shape.RECTANGLE if _is_rectangle(outline, box) else Shape.BLOT), box
        return
    index = 0
    while index < len(boxes):
        pair = sorted(boxes[index : index + 2], key=_area)
        if len(pair) == 2 and _is_frame(*pair):
            yield from ((Shape.RECTANGLE, side) for side in _sides(*pair))
            index += 2
        else:
            yield Shape.RECTANGLE, boxes[index]
            index += 1


def _is_rectangle(outline: Outline, box: Box) -> bool:
    points = outline.points
    doubled = sum(xa * yb - xb * ya for (xa, ya), (xb, yb) in pairwise([*points, points[0]]))
    return abs(doubled) / 2 >= (1 - _ROUNDED_CORNER) * _area(box)


def _is_frame(inner: Box, outer: Box) -> bool:
    return inner != outer and surrounds(outer, inner) and _area(inner) > _FRAME_HOLE * _area(outer)


def _sides(inner: Box, outer: Box) -> list[Box]:
    return [
        Box(outer.x0, outer.y0, outer.x1, inner.y0),
        Box(outer.x0, inner.y1, outer.x1, outer.y1),
        Box(outer.x0, outer.y0, inner.x0, outer.y1),
        Box(inner.x1, outer.y0, outer.x1, outer.y1),
    ]


def _area(box: Box) -> float:
    return box.width * box.height
