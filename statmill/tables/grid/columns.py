"""The columns of a table, from the white space that runs down its body and from its rules."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from statmill.tables.grid.phrases import Line, Phrase, join
from statmill.tables.grid.rules import Ruling
from statmill.tables.grid.tolerances import TOLERANCES
from statmill.tables.kinds import Kind


class Column(NamedTuple):
    """The stretch that a column's text covers."""

    x0: float
    x1: float
    holds_figures: bool = True


class Columns:
    """Columns from left to right, and which of them a stretch of the page falls in."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.all = sorted(columns)
        self._starts = [column.x0 for column in self.all]
        self._ends = [column.x1 for column in self.all]

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Column:
        return self.all[index]

    def touched(self, x0: float, x1: float) -> range:
        return range(bisect_right(self._ends, x0), bisect_left(self._starts, x1))

    def centred_in(self, x0: float, x1: float) -> range:
        inside = [
            i for i in self.touched(x0, x1) if 2 * x0 <= self._starts[i] + self._ends[i] <= 2 * x1
        ]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def nearest(self, phrase: Phrase) -> int:
        return max(range(len(self)), key=lambda index: phrase.overlap(*self[index][:2]))

    def under(self, phrase: Phrase) -> range:
        """The columns that a phrase covers, less those that it only grazes; else the nearest."""
        touched = self.touched(phrase.x0, phrase.x1)
        if len(touched) == 1:
            return touched
        covered = [
            i for i in touched if phrase.overlap(*self[i][:2]) > TOLERANCES.aligned * phrase.size
        ]
        covered = covered or [self.nearest(phrase)]
        return range(covered[0], covered[-1] + 1)


def lines_to_columns(lines: Iterable[Line]) -> list[Column]:
    """A column is a pile of phrases. A few that reach into the next pile do not join the two."""
    placed = sorted(
        ((phrase, row) for row, line in enumerate(lines) for phrase in line),
        key=lambda entry: entry[0].x0,
    )
    return [_pile_to_column([phrase for phrase, _ in pile]) for pile in _piles(placed)]


def split_off_years(body: list[Line]) -> list[Line]:
    """Parts `2023 Jan` where `Feb` stands under `Jan`, so that the years make a column."""
    lines = []
    for line, below in zip(body, [*body[1:], body[-1]], strict=True):
        parts = line[0].parts
        if parts and parts[0].kind is Kind.PERIOD and below[0].x0 > parts[0].x1:
            rest = join(parts[1:])
            line = [parts[0], rest, *line[1:]] if rest.is_flush_with(below[0]) else line
        lines.append(line)
    return lines


def body_to_columns(header: list[Line], body: list[Line], ruling: Ruling) -> Columns:
    rows = [line for line in body if len(line) > 1] or body
    columns = Columns(lines_to_columns(rows + _floating_labels(body, rows)))
    columns = Columns(_merge_within_cells(columns, header, rows, ruling))
    return Columns([*columns.all, *_empty_columns(columns, header, ruling)])


def _floating_labels(body: list[Line], rows: list[Line]) -> list[Line]:
    """Labels on no row's line: a wrapped one round its row, or a year beside its months."""
    pitch = median([lower[0].y - upper[0].y for upper, lower in pairwise(rows)] or [0.0])
    margin, heights = min(row[0].x0 for row in rows), [row[0].y for row in rows]
    return [
        line
        for line in body
        if len(line) == 1 and line[0].x1 < margin
        if min(abs(line[0].y - y) for y in heights)
        < max(TOLERANCES.stagger * line[0].size, 0.55 * pitch)
    ]


def split_at_gutters(phrase: Phrase, columns: Columns, least_gap: float) -> list[Phrase]:
    """The pieces of a phrase that ran together from neighbouring columns; `least_gap` in ems."""
    if not phrase.parts or phrase.turned or len(span := columns.touched(phrase.x0, phrase.x1)) < 2:
        return [phrase]
    cuts = []
    for left, right in pairwise(span):
        slack = TOLERANCES.word_gap * phrase.size
        gaps = [
            (after.x0 - before.x1, index)
            for index, (before, after) in enumerate(pairwise(phrase.parts), 1)
            if after.x0 >= columns[left].x1 - slack and before.x1 <= columns[right].x0 + slack
            if before.x < columns[right].x0 and after.x > columns[left].x1
        ]
        if gaps and max(gaps)[0] >= least_gap * phrase.size:
            cuts.append(max(gaps)[1])
    ends = sorted({0, *cuts, len(phrase.parts)})
    return [join(phrase.parts[start:end]) for start, end in pairwise(ends)]


_Pile = list[tuple[Phrase, int]]
"""Phrases by their left edge, each with the number of its line."""


def _piles(placed: _Pile) -> Iterator[_Pile]:
    pile: _Pile = []
    end = float("-inf")
    for entry in placed:
        if pile and entry[0].x0 >= end:
            yield from _divide(pile)
            pile = []
        pile.append(entry)
        end = max(end, entry[0].x1)
    if pile:
        yield from _divide(pile)


def _divide(pile: _Pile) -> Iterator[_Pile]:
    """Parts a pile where many lines have a gap and few have text, and drops that text."""
    last: dict[int, Phrase] = {}
    gaps, last_kinds = [], {}
    for phrase, row in pile:
        if row in last and last[row].x1 < phrase.x0:
            gaps.append((last[row].x1, phrase.x0))
            last_kinds[phrase.x0] = last[row].kind
        last[row] = phrase
    best, cut = TOLERANCES.crossing_share, None
    if gaps:
        starts, ends = [phrase.x0 for phrase, _ in pile], sorted(phrase.x1 for phrase, _ in pile)
        opens, closes = sorted(gap[0] for gap in gaps), sorted(gap[1] for gap in gaps)
        for x in closes:
            crossing = bisect_left(starts, x) - bisect_right(ends, x)
            parted = bisect_left(opens, x) - bisect_left(closes, x)
            if last_kinds[x] is Kind.PERIOD:
                # A year is printed once, and the months under the first one begin where it does.
                parted = sum(x <= start < x + pile[0][0].size for start in starts)
            if (share := crossing / (crossing + parted)) <= best:
                best, cut = share, x
    if cut is None:
        yield pile
    else:
        yield from _piles([entry for entry in pile if entry[0].x1 <= cut])
        yield from _piles([entry for entry in pile if entry[0].x0 >= cut])


def _pile_to_column(phrases: Sequence[Phrase]) -> Column:
    kinds = [phrase.kind for phrase in phrases]
    values = kinds.count(Kind.FIGURE) + kinds.count(Kind.SIGN)
    holds_figures = values > kinds.count(Kind.TEXT) and 2 * values >= kinds.count(Kind.PERIOD)
    return Column(phrases[0].x0, max(phrase.x1 for phrase in phrases), holds_figures)


def _merge_within_cells(
    columns: Columns, header: list[Line], rows: list[Line], ruling: Ruling
) -> list[Column]:
    """Joins piles that are parts of one column, as the two ends of `10 to under 15` are."""
    lines = header[-1:] + rows
    walled = [_is_walled(left, right, lines, ruling) for left, right in pairwise(columns.all)]
    heads = {columns.under(phrase) for line in header for phrase in line}
    named = {span.start for span in heads if len(span) == 1}
    merged, first = columns.all[:1], 0
    for index, right in enumerate(columns.all[1:], 1):
        left = merged[-1]
        shared = any(index - 1 in span and index in span for span in heads)
        boxed = 2 * sum(walled) >= len(walled) and bool(heads)
        both_named = index in named and not named.isdisjoint(range(first, index))
        if walled[index - 1] or both_named:
            together = False
        elif (
            heads
            and first
            and not any(_members(left, [row]) and _members(right, [row]) for row in rows)
        ):
            together = True
        elif not (shared or boxed):
            together = False
        elif right.holds_figures and not _are_notes(right, rows):
            together = not left.holds_figures and index not in named and index + 1 in named
        else:
            together = not _is_group_label(left, right, rows)
        if together:
            merged[-1] = Column(left.x0, right.x1, left.holds_figures and right.holds_figures)
        else:
            merged.append(right)
            first = index
    return merged


def _is_walled(left: Column, right: Column, lines: list[Line], ruling: Ruling) -> bool:
    """Whether a rule runs down the gutter, in the header if not in the body."""
    slack = TOLERANCES.aligned * lines[0][0].size
    top, bottom = lines[0][0].y, lines[-1][0].y
    walls = ruling.upright.between(left.x1 - slack, right.x0 + slack)
    return any(wall.start < bottom and wall.end > top for wall in walls)


def _members(column: Column, rows: list[Line]) -> list[Phrase]:
    return [phrase for line in rows for phrase in line if column.x0 <= phrase.x <= column.x1]


def _are_notes(column: Column, rows: list[Line]) -> bool:
    """Marks such as `(1)` or `*` that are set on the line, after the figures of a few rows."""
    return all(
        len(phrase.text) <= 3 and not phrase.text[0].isdigit() for phrase in _members(column, rows)
    )


def _is_group_label(left: Column, right: Column, rows: list[Line]) -> bool:
    """A year that is printed once for its months is a column, though they share a heading."""
    return 2 * len(_members(left, rows)) <= len(_members(right, rows)) >= len(rows) / 2


def _empty_columns(columns: Columns, header: list[Line], ruling: Ruling) -> list[Column]:
    """Columns that have a head and nothing under it."""
    found: list[Column] = []
    for line in reversed(header):
        walls = ruling.upright.crossing(line[0].y)
        headed = {col for phrase in line for col in columns.touched(phrase.x0, phrase.x1)}
        for phrase in line:
            touched = columns.touched(phrase.x0, phrase.x1)
            if touched or any(phrase.overlap(column.x0, column.x1) > 0 for column in found):
                continue
            place = bisect_left(walls, phrase.x)
            cell = (
                columns.centred_in(*walls[place - 1 : place + 1])
                if 0 < place < len(walls)
                else None
            )
            beside = [col for col in (touched.start - 1, touched.start) if 0 < col < len(columns)]
            if cell is not None and len(cell) < 2:
                is_empty = not cell
            else:
                is_empty = line is header[-1] and touched.start > 0 and headed.issuperset(beside)
            if is_empty:
                found.append(Column(phrase.x0, phrase.x1))
    return found
