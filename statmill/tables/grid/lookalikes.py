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
    phrases = [phrase for slot in body for phrase in slot.phrases]
    figures = _figures_by_column(body)
    filled = len(body) / (len(rows) * width) if body else 0.0
    is_labelled = any(s.cols.start == 0 and s.phrases[0].kind is not Kind.FIGURE for s in body)
    if any(slot.phrases[0].turned and slot.phrases[0].kind is Kind.FIGURE for slot in header):
        return False
    is_headed = len(header) > 1 and 2 * sum(len(slot.cols) == 1 for slot in header) >= width
    # Each of these is a reason to believe in a grid that has only a few rows.
    support = sum(
        (
            is_headed,
            is_headed and (framed or len(figures) > 2),
            bool(figures),
            is_labelled and len(figures) > 3,
        )
    )
    if full_rows < max(1, 4 - support) or (len(rows) == 1 and len(header) < width - 1):
        return False
    if _is_pictured(extent(phrases), pictures):
        has_words = any(phrase.kind is not Kind.FIGURE for phrase in phrases)
        return (
            filled > _DENSE
            and full_rows > 2
            and width > 2
            and has_words
            and bool(figures)
            and _line_up(figures)
        )
    if filled < _DENSE and not (
        _line_up(figures) and (filled > _SPARSE or full_rows > _DENSE * len(rows))
    ):
        return False
    if not header and not _line_up(figures):
        return False
    is_prose = 2 * sum(phrase.prose for phrase in phrases) >= len(phrases)
    return framed or not (is_prose or _is_contents(figures, len(header)))


def _figures_by_column(body: list[Slot]) -> list[list[Phrase]]:
    """Those beside the first column."""
    columns: dict[int, list[Phrase]] = defaultdict(list)
    for slot in body:
        if slot.cols.start and slot.phrases[0].kind is Kind.FIGURE:
            columns[slot.cols.start].append(slot.phrases[0])
    return list(columns.values())


def _is_pictured(box: Box, pictures: Sequence[Box]) -> bool:
    def shared(picture: Box) -> float:
        width = min(box.x1, picture.x1) - max(box.x0, picture.x0)
        return max(0.0, width) * max(0.0, min(box.y1, picture.y1) - max(box.y0, picture.y0))

    return sum(map(shared, pictures)) > box.width * box.height / 4


def _line_up(columns: list[list[Phrase]]) -> bool:
    """The figures of a table are flush with each other; those at the ends of bars are not."""
    flush = sum(a.is_flush_with(b) for column in columns for a, b in pairwise(column))
    return flush >= 0.6 * sum(max(1, len(column) - 1) for column in columns)


def _is_contents(columns: list[list[Phrase]], heads: int) -> bool:
    """Entries whose only figures are page numbers, which fall only where a new list begins."""
    if len(columns) != 1:
        return False
    pages = [int(p.text) for p in columns[0] if p.text.isdecimal() and len(p.text) < 4]
    falls = sum(later < earlier for earlier, later in pairwise(pages))
    return len(pages) == len(columns[0]) > (5 if heads > 1 else 1) and falls <= len(pages) // 6
