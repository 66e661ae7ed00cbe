"""Which of the things that a page paints can still be seen when it is done."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from statmill.model.geometry import Box
from statmill.parsers.pdf.paint import Colour, Glyph, Patch, Point, Run, Shape, surrounds

_PAPER = (1.0, 1.0, 1.0)
_CONTRAST = 0.02
"""The least difference in a colour channel that the eye makes out: the palest shading has 0.03."""
_THINNEST_COVER = 3.0
"""In points: anything thinner strikes text through but cannot hide it."""
_SMALLEST_TYPE = 1.0
"""In points: no zoom makes smaller type part of the page."""
_WIDEST_DIGIT = 0.7
"""In type sizes."""
_IN_NUMBERS = frozenset(map(ord, "0123456789.,-−"))
_CROWD = 20_000
"""More patches than the borders and fills of any table come to."""
_DETAIL = 25.0
"""In points: in such a crowd, anything smaller is part of a picture."""
_BAND = 24.0
"""In points: the height of the strips by which patches are looked up. It affects speed only."""


class Backdrop:
    """The patches that are large enough to hide something or to be its background."""

    def __init__(self, patches: Iterable[Patch]) -> None:
        self._bands: dict[int, list[Patch]] = defaultdict(list)
        for patch in patches:
            box = patch.box
            if patch.shape is not Shape.CURVE and min(box.width, box.height) >= _THINNEST_COVER:
                for band in range(int(box.y0 / _BAND), int(box.y1 / _BAND) + 1):
                    self._bands[band].append(patch)

    def under(self, x: float, y: float) -> Iterator[Patch]:
        """The patches at a point, from the last painted to the first."""
        for patch in reversed(self._bands.get(int(y / _BAND), ())):
            box = patch.box
            if box.x0 <= x <= box.x1 and box.y0 <= y <= box.y1:
                yield patch

    def shows(self, x: float, y: float, order: int, colour: Colour | None) -> bool:
        """Whether paint at a point is left uncovered, and differs from what it was painted on."""
        for patch in self.under(x, y):
            if patch.order < order and not _alike(patch.colour, colour):
                return True
            if patch.order != order and patch.opaque:
                return False
        return not _alike(_PAPER, colour)

    def may_hide(self, run: Run) -> bool:
        box = run.box
        return _alike(_PAPER, run.colour) or any(
            patch.opaque and (patch.order > run.order or _alike(patch.colour, run.colour))
            for band in range(
                int(max(0, box.y0) / _BAND), int(min(box.y1, run.clip.y1) / _BAND) + 1
            )
            for patch in self._bands.get(band, ())
            if patch.box.x0 < box.x1 and patch.box.x1 > box.x0
            if patch.box.y0 < box.y1 and patch.box.y1 > box.y0
        )


def split_runs(runs: Iterable[Run], backdrop: Backdrop) -> tuple[list[Run], list[Run]]:
    """The text that a reader sees, and the text that lies unseen on or under an image."""
    seen, unseen = [], []
    for run in runs:
        if run.size < _SMALLEST_TYPE:
            continue
        if run.colour and surrounds(run.clip, run.box) and not backdrop.may_hide(run):
            seen.append(run)
            continue
        shown, behind_image = [], []
        for glyph in run.glyphs:
            x, y = _centre(glyph)
            if not run.clip.contains(x, y):
                continue
            if run.colour and backdrop.shows(x, y, run.order, run.colour):
                shown.append(glyph)
            elif any(patch.shape is Shape.IMAGE for patch in backdrop.under(x, y)):
                behind_image.append(glyph)
        if shown:
            seen.append(replace(run, glyphs=tuple(shown), cuts=tuple(_cuts(run, set(shown)))))
        if behind_image:
            unseen.append(replace(run, glyphs=tuple(behind_image)))
    return seen, unseen


def visible_patches(patches: list[Patch], backdrop: Backdrop) -> list[Patch]:
    if len(patches) > _CROWD:
        # Testing each against the others would take minutes. The small ones are a map or a plot.
        return [
            replace(patch, shape=Shape.CURVE)
            if max(patch.box.width, patch.box.height) < _DETAIL
            else patch
            for patch in patches
        ]
    return [
        patch
        for patch in patches
        if any(backdrop.shows(x, y, patch.order, patch.colour) for x, y in _probes(patch.box))
    ]


def _cuts(run: Run, shown: set[Glyph]) -> Iterator[Point]:
    for a, b in pairwise(run.glyphs):
        touch = math.dist(a[2], b[2]) < run.size * _WIDEST_DIGIT
        if touch and (a in shown) != (b in shown) and {a[0], b[0]} <= _IN_NUMBERS:
            yield _centre(a if a in shown else b)


def _probes(box: Box) -> Iterator[Point]:
    yield box.centre
    for share in (0.02, 0.98, 0.3, 0.7):
        yield box.x0 + share * box.width, box.y0 + share * box.height


def _centre(glyph: Glyph) -> Point:
    x0, y0, x1, y1 = glyph[3]
    return (x0 + x1) / 2, (y0 + y1) / 2


def _alike(a: Colour | None, b: Colour | None) -> bool:
    if a is None or b is None:
        return False
    return (
        abs(a[0] - b[0]) < _CONTRAST
        and abs(a[1] - b[1]) < _CONTRAST
        and abs(a[2] - b[2]) < _CONTRAST
    )
