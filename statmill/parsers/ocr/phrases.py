"""Blobs of ink to phrases: stretches of one line that have no wide gap and cross no rule.

Cutting by the ink, and not by a model, keeps close columns apart, misses no lone digit, and costs
a small part of what RapidOCR's own detector does.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from statmill.parsers.ocr.ink import FIGURE, Scan
from statmill.parsers.ocr.morphology import Boxes, Labels, Pixels, blobs, closed, dilated, mask_of

_SPECK = 0.012
"""In square FIGUREs: a full stop is larger."""
_GLYPH = (0.55, 4.0)
"""The heights between which a blob is a character; lower ones are points, dashes and accents."""
_LINE_GAP = 2.0
"""In its own heights: characters that are closer are on one line."""
_FEW = 2
"""So few blobs may belong to a line beside them."""
_MEND = (0.3, 1.3)
"""The widest crack in a character, and the greatest height that its pieces may make together."""
_PHRASE_GAP = 0.95
"""In the line's heights: wider than a space."""
_SPACE, _LOOSE = 0.6, 2.5
"""In loosely set type, such as a typewriter's, it is so high plus so many gaps between letters."""
_MARK_REACH = (2.0, 0.5, 0.35)
"""How far beside, above and below a line's characters its points and accents lie."""
_FINEST_POINT = 0.16
_DOT = 0.33
_LEADER = 4
"""So many dots in a row lead the eye, and fewer are a sign."""
_RAISE = 0.33
"""In the phrase's heights: how far above the baseline a note mark's foot is."""
_MARK_RISE, _MARK_GAP, _LONGEST_MARK = (0.45, 1.15), 0.7, 3
"""A mark that forms a line of its own: its rise, its distance from its word, and its blobs."""
_MARGIN = (0.35, 0.36)
"""In the phrase's heights, across and down: the white that the engines expect around text."""


class Blob(NamedTuple):
    x0: int
    y0: int
    x1: int
    y1: int
    label: int

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0


class Kind(Enum):
    TEXT = auto()
    MARK = auto()
    """Raised after a word."""
    DASH = auto()
    DOTS = auto()


@dataclass(frozen=True)
class Phrase:
    blobs: list[Blob]
    """From left to right."""
    baseline: float
    height: float
    """That of its digits and capitals."""
    kind: Kind
    picture: Pixels
    """Its own ink alone, on white."""
    left: int
    top: int
    """Where the picture starts on the scan."""
    stroke: float
    """The mean width of its strokes."""


def find_phrases(scan: Scan, rules: Boxes) -> list[Phrase]:
    labels, found = _mended_blobs(scan.ink)
    lines = _gather(found, labels.shape)
    gaps = [b.x0 - a.x1 for line in lines for a, b in pairwise(line)]
    widest = max(
        _PHRASE_GAP, _SPACE + _LOOSE * median([g for g in gaps if g < FIGURE] or [0]) / FIGURE
    )
    walls = rules[rules[:, 3] - rules[:, 1] > rules[:, 2] - rules[:, 0]]
    phrases = [
        phrase
        for line in lines
        for run in _split(line, walls, widest)
        for phrase in _to_phrases(run, scan, labels)
    ]
    return _in_context(phrases)


def _in_context(phrases: list[Phrase]) -> list[Phrase]:
    """Without signs that stand in no row of text, and with the note marks that stand apart."""
    texts = [phrase for phrase in phrases if phrase.kind is Kind.TEXT]
    baselines = np.array([phrase.baseline for phrase in texts])
    ends = np.array([phrase.blobs[-1].x1 for phrase in texts])
    long = np.array([len(phrase.blobs) > _FEW for phrase in texts], bool)
    kept = []
    for phrase in phrases:
        rise = (baselines - phrase.baseline) / FIGURE
        if phrase.kind is Kind.TEXT and len(phrase.blobs) <= _LONGEST_MARK:
            beside = abs(phrase.blobs[0].x0 - ends) < _MARK_GAP * FIGURE
            raised = (long & beside & (_MARK_RISE[0] < rise) & (rise < _MARK_RISE[1])).any()
            kept.append(replace(phrase, kind=Kind.MARK) if raised else phrase)
        elif phrase.kind in (Kind.TEXT, Kind.MARK) or (abs(rise) < _DOT).any():
            kept.append(phrase)
    return kept


def _mended_blobs(ink: Pixels) -> tuple[Labels, list[Blob]]:
    """The pieces of a character whose hairlines did not print count as one blob."""
    reach, tallest = (round(length * FIGURE) for length in _MEND)
    labels, boxes, areas = blobs(closed(ink, 1, reach))
    whole = boxes[:, 3] - boxes[:, 1] <= tallest
    too_tall = mask_of(labels, ~whole)
    parts, part_boxes, part_areas = blobs(ink & too_tall)
    labels = np.where(parts, parts + len(boxes), labels)
    labels[ink == 0] = 0
    boxes = np.concatenate([boxes, part_boxes])
    kept = np.concatenate([areas * whole, part_areas]) >= _SPECK * FIGURE**2
    kept &= boxes[:, 3] - boxes[:, 1] <= _GLYPH[1] * FIGURE
    numbered = np.column_stack([boxes, np.arange(1, len(boxes) + 1)])
    return labels, [Blob(*row) for row in numbered[kept].tolist()]


def _gather(found: list[Blob], shape: tuple[int, ...]) -> list[list[Blob]]:
    """The blobs of each line, from left to right."""
    marks = [blob for blob in found if blob.height < _GLYPH[0] * FIGURE]
    lines = _lines([blob for blob in found if blob.height >= _GLYPH[0] * FIGURE], shape)
    # A typewriter's comma is as tall as a letter, but hangs too low to join its line by itself.
    few = [blob for line in lines if len(line) <= _FEW for blob in line]
    lines = [line for line in lines if len(line) > _FEW]
    lines += _lines(_attach(few, lines, shape), shape)
    lines += _lines(_attach(marks, lines, shape), shape)
    return [sorted(line) for line in lines]


def _lines(glyphs: list[Blob], shape: tuple[int, ...]) -> list[list[Blob]]:
    """Characters whose middles, drawn out sideways, run into each other."""
    bands = np.zeros(shape, np.uint8)
    for x0, y0, x1, y1, _ in glyphs:
        reach = round(_LINE_GAP * max(y1 - y0, _GLYPH[0] * FIGURE) / 2)
        middle, half = (y0 + y1) // 2, max(2, min(y1 - y0, FIGURE) // 4)
        bands[max(0, middle - half) : middle + half, max(0, x0 - reach) : x1 + reach] = 1
    labels, _, _ = blobs(bands)
    lines = defaultdict(list)
    for glyph in glyphs:
        lines[labels[(glyph.y0 + glyph.y1) // 2, glyph.x0]].append(glyph)
    return list(lines.values())


def _attach(marks: list[Blob], lines: list[list[Blob]], shape: tuple[int, ...]) -> list[Blob]:
    """Add each mark to the line that it stands in, and return those that stand in none."""
    owner = np.zeros(shape, np.int32)
    beside, above, below = (round(reach * FIGURE) for reach in _MARK_REACH)
    # Painted last, a line's own height wins over the space that it shares with the next.
    for across, up, down in ((2, above, 0), (beside, 0, below), (beside, 0, 0)):
        for number, line in enumerate(lines, 1):
            for x0, y0, x1, y1, _ in line:
                owner[max(0, y0 - up) : y1 + down, max(0, x0 - across) : x1 + across] = number
    strays: list[Blob] = []
    for mark in marks:
        number = owner[(mark.y0 + mark.y1) // 2, (mark.x0 + mark.x1) // 2]
        (lines[number - 1] if number else strays).append(mark)
    return strays


def _split(line: list[Blob], walls: Boxes, widest: float) -> Iterator[list[Blob]]:
    level = (line[0].y0 + line[0].y1) / 2
    crossing = walls[(walls[:, 1] < level) & (level < walls[:, 3]), 0].tolist()
    widest *= max(FIGURE, median(blob.height for blob in line))
    run: list[Blob] = []
    end = 0
    for blob in _without_leaders(line):
        if run and (blob.x0 - end > widest or any(end <= x <= blob.x0 for x in crossing)):
            yield run
            run = []
        run.append(blob)
        end = max(end, blob.x1)
    if run:
        yield run


def _without_leaders(line: list[Blob]) -> Iterator[Blob]:
    dots: list[Blob] = []
    for blob in [*line, None]:
        low = blob and blob.height <= _DOT * FIGURE
        if dots and not (blob and low and abs(blob.y1 - dots[-1].y1) < _DOT * FIGURE / 2):
            # The rest of a leader lies beyond the line's reach, so fewer dots tell at its ends.
            at_an_end = dots[0] is not line[0] and blob is None
            if len(dots) < _LEADER - 2 * at_an_end or len(dots) == len(line) < _LEADER:
                yield from dots
            dots = []
        if blob and low:
            dots.append(blob)
        elif blob:
            yield blob


def _to_phrases(run: list[Blob], scan: Scan, labels: Labels) -> Iterator[Phrase]:
    tallest = max(blob.height for blob in run)
    if tallest <= _DOT * FIGURE:
        if kind := _sign(run):
            drop = FIGURE * 0.4 if kind is Kind.DASH else 0
            yield _cut_out(run, run[0].y1 + drop, FIGURE, kind, scan, labels)
        return
    if tallest < _GLYPH[0] * FIGURE and len(run) == 1:
        return
    # A speck before a number would pass for its decimal point.
    while max(run[0].width, run[0].height) < _FINEST_POINT * FIGURE:
        run = run[1:]
    body = [blob for blob in run if blob.height > 0.6 * tallest]
    feet = sorted(blob.y1 for blob in body)
    baseline = feet[len(feet) // 2 if len(feet) < 3 else (len(feet) - 1) // 2]
    height = float(np.percentile([baseline - blob.y0 for blob in body], 80, method="lower"))
    height = max(height, _GLYPH[0] * FIGURE)
    last = max(i for i, blob in enumerate(run) if blob.y1 > baseline - _RAISE * height)
    mark = [blob for blob in run[last + 1 :] if blob.x0 >= run[last].x1 - 1]
    if any(blob.height > _RAISE * height and blob.y0 < baseline - height for blob in mark):
        run = [blob for blob in run if blob not in mark]
        foot = max(blob.y1 for blob in mark)
        yield _cut_out(mark, foot, foot - min(b.y0 for b in mark), Kind.MARK, scan, labels)
    yield _cut_out(run, baseline, height, Kind.TEXT, scan, labels)


def _sign(run: list[Blob]) -> Kind | None:
    """What low blobs are when they stand alone. Most are dirt."""
    if len(run) <= 2 and all(b.width >= max(2 * b.height, _DOT * FIGURE) for b in run):
        return Kind.DASH if run[-1].x1 - run[0].x0 < 2.5 * FIGURE else None
    in_a_row = all(abs(a.y1 - b.y1) <= 2 and abs(a.width - b.width) <= 2 for a, b in pairwise(run))
    return Kind.DOTS if 1 < len(run) < _LEADER and in_a_row else None


def _cut_out(
    run: list[Blob],
    baseline: float,
    height: float,
    kind: Kind,
    scan: Scan,
    labels: Labels,
) -> Phrase:
    across, down = (round(margin * max(height, 0.75 * FIGURE)) for margin in _MARGIN)
    x0, x1 = max(0, run[0].x0 - across), max(blob.x1 for blob in run) + across
    y0 = max(0, min(round(baseline - height) - down, *(blob.y0 - 1 for blob in run)))
    y1 = max(round(baseline) + down, *(blob.y1 + 1 for blob in run))
    own = np.isin(labels[y0:y1, x0:x1], [blob.label for blob in run]).astype(np.uint8)
    near = dilated(own, 7, 7)
    picture = np.where(near, scan.grey[y0:y1, x0:x1], 255).astype(np.uint8)
    edges = np.count_nonzero(np.diff(own, axis=0)) + np.count_nonzero(np.diff(own, axis=1))
    stroke = float(2 * own.sum() / max(1, edges))
    return Phrase(run, baseline, height, kind, picture, x0, y0, stroke)
