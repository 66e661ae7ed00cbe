"""Tells tables from what only looks like one: charts, contents pages and columns of text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from statmill.model.geometry import Box
from statmill.tables.grid.phrases import Phrase, extent
from statmill.tables.grid.slots import Slot
from statmill.tables.kinds import Kind

_SPARSE = 0.3
"""A grid with a smaller share of its cells filled needs a label and a value in most rows."""
_DENSE = 0.75
"""The labels of a chart never fill this share of a grid."""


def is_table(header: list[Slot], body: list[Slot], pictures: Sequence[Box], framed: bool) -> bool:
    rows = Counter(slot.rows.start for slot in body)
    full_rows = sum(count > 1 for count in rows.values())
    width = len({slot.cols.start for slot in body})
    if width < 2 or full_rows < 3 - bool(header) - (framed and bool(header)):
        return False
    phrases = [phrase for slot in body for phrase in slot.phrases]
    figures: dict[int, list[Phrase]] = defaultdict(list)
    for slot in body:
        if slot.phrases[0].kind is Kind.FIGURE:
            figures[slot.cols.start].append(slot.phrases[0])
    filled = len(body) / (len(rows) * width)
    has_axis = any(map(_is_axis, figures.values()))
    if _is_pictured(extent(phrases), pictures):
        has_labels = any(
            slot.cols.start == 0 and slot.phrases[0].kind is not Kind.FIGURE for slot in body
        )
        return (
            filled > _DENSE and full_rows > 2 and has_labels and not has_axis and _line_up(figures)
        )
    if filled < _DENSE and (has_axis or not _line_up(figures)):
        return False
    if filled < _SPARSE and full_rows < _DENSE * len(rows):
        return False
    is_prose = 2 * sum(phrase.prose for phrase in phrases) >= len(phrases)
    return framed or not (is_prose or _is_contents(figures, len(header)))


def _is_pictured(box: Box, pictures: Sequence[Box]) -> bool:
    def shared(picture: Box) -> float:
        width = min(box.x1, picture.x1) - max(box.x0, picture.x0)
        return max(0.0, width) * max(0.0, min(box.y1, picture.y1) - max(box.y0, picture.y0))

    return sum(map(shared, pictures)) > box.width * box.height / 4


def _is_axis(column: list[Phrase]) -> bool:
    """Figures that count down in equal steps."""
    numbers = [int("".join(filter(str.isdecimal, phrase.text))[:15]) for phrase in column]
    steps = [abs(upper - lower) for upper, lower in pairwise(numbers)]
    return (
        len(steps) > 2
        and numbers[0] > numbers[1]
        and 3 * steps.count(steps[1]) >= 2 * len(steps)
        and steps[1] > 0
    )


def _line_up(figures: dict[int, list[Phrase]]) -> bool:
    """The figures of a table are flush with each other; those at the ends of bars are not."""
    columns = [column for col, column in figures.items() if col]
    flush = sum(
        upper.is_flush_with(lower) for column in columns for upper, lower in pairwise(column)
    )
    return flush >= 0.6 * sum(max(1, len(column) - 1) for column in columns)


def _is_contents(figures: dict[int, list[Phrase]], heads: int) -> bool:
    """Entries whose only figures are page numbers, which never fall."""
    columns = [column for col, column in figures.items() if col]
    if len(columns) != 1:
        return False
    pages = [int(p.text) for p in columns[0] if p.text.isdecimal() and len(p.text) < 4]
    return len(pages) == len(columns[0]) > (5 if heads > 1 else 1) and pages == sorted(pages)
