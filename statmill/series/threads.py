"""Follow each series through the editions that print it under the very same labels."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from statmill.model.origin import Origin
from statmill.model.reading import Extraction, Period, Reading, State
from statmill.model.series import Edition, Point
from statmill.series.strands import (
    Label,
    Place,
    Printing,
    Strands,
    count_repeats,
    tables_to_printings,
)
from statmill.series.thresholds import LIMITS
from statmill.series.wording import Wording

_SAMPLED_STRANDS = 50


@dataclass(eq=False)
class Thread:
    """A series for as long as its title and labels stay the same. The wording is the latest."""

    place: Place
    title: str = ""
    row: str = ""
    column: str = ""
    document_title: str = ""
    editions: list[int] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)
    """By edition, each still on the scale on which it was printed."""
    starts: list[int] = field(default_factory=list)
    """Where each of `editions` begins in `points`."""

    def points_of(self, edition: int) -> list[Point]:
        at = bisect_left(self.editions, edition)
        start, end, *_ = *self.starts[at : at + 2], len(self.points)
        return self.points[start:end]

    @cached_property
    def numbers(self) -> dict[str, Point]:
        """The latest point with a number for each period, in order of time."""
        latest = {point.period.text: point for point in self.points if point.value is not None}
        return dict(sorted(latest.items()))


@dataclass(eq=False)
class Panel:
    """The threads of a table, as one or more editions in a row lay them out."""

    title: str
    lineage: int
    """The same for the panels that are known to be one table."""
    threads: list[Thread]

    @cached_property
    def rows(self) -> dict[Label, str]:
        return {thread.place.row: thread.row for thread in self.threads}

    @cached_property
    def columns(self) -> dict[Label, str]:
        return {thread.place.column: thread.column for thread in self.threads}

    @cached_property
    def cells(self) -> dict[tuple[Label, Label], list[Thread]]:
        cells = defaultdict(list)
        for thread in self.threads:
            cells[thread.place.row, thread.place.column].append(thread)
        return dict(cells)


class Appearance(NamedTuple):
    """A panel in one of its editions."""

    panel: Panel
    edition: int


@dataclass
class _Lineage:
    """A table through the editions that give it the same title."""

    number: int
    threads: dict[Place, Thread] = field(default_factory=dict)
    panel: Panel | None = None
    sample: Strands = field(default_factory=dict)
    rank: tuple[int, int] = (0, 0)
    """Its place among the tables of its title in its latest edition, and how many they were."""


class Threads:
    """All that linking keeps of the editions that it has been given."""

    def __init__(self, wording: Wording) -> None:
        self.editions: list[Edition] = []
        self.panels: list[list[Panel]] = []
        """For each edition."""
        self.all: list[Thread] = []
        self._wording = wording
        self._lineages: dict[str, list[_Lineage]] = defaultdict(list)
        self._lineage_count = 0
        self._originals: dict[int, str] = {}
        self._periods: dict[str, Period] = {}

    def add(self, edition: Edition, extraction: Extraction) -> None:
        original = self._originals.setdefault(_fingerprint(extraction), edition.document_id)
        self.editions.append(replace(edition, original=original))
        self.panels.append([])
        for title, printings in tables_to_printings(extraction.tables, self._wording).items():
            lineages = self._lineages[title]
            matched = _match_lineages(printings, lineages)
            for rank, printing in enumerate(printings):
                if lineage := matched.get(rank):
                    lineages.remove(lineage)
                else:
                    self._lineage_count += 1
                    lineage = _Lineage(self._lineage_count)
                lineage.rank = rank, len(printings)
                lineages.append(lineage)
                self.panels[-1].append(self._extend(lineage, printing, extraction.title))
            del lineages[: -len(printings) - LIMITS.remembered_tables]

    def _extend(self, lineage: _Lineage, printing: Printing, document_title: str) -> Panel:
        threads = []
        for place, readings in printing.strands.items():
            if not (thread := lineage.threads.get(place)):
                thread = lineage.threads[place] = Thread(place)
                self.all.append(thread)
            thread.title, thread.document_title = printing.title, document_title
            thread.row, thread.column = readings[0].series_row, readings[0].series_column
            thread.editions.append(len(self.editions) - 1)
            thread.starts.append(len(thread.points))
            thread.points += self._to_points(readings)
            threads.append(thread)
        lineage.sample = dict(islice(printing.strands.items(), _SAMPLED_STRANDS))
        if not lineage.panel or lineage.panel.threads != threads:
            lineage.panel = Panel(printing.title, lineage.number, threads)
        return lineage.panel

    def _to_points(self, readings: Iterable[Reading]) -> list[Point]:
        return [
            Point(
                r.value_id,
                self.editions[-1],
                self._periods.setdefault(r.period.text, r.period),
                None if r.value is None else float(r.value),
                r.state,
                decimals=0 if r.value is None else len(f"{r.value:f}".partition(".")[2]),
                unit_mult=r.unit_mult,
                reviewed=r.reviewed,
                unproven=r.state is State.FLAGGED and _only_lacks_proof(r),
            )
            for r in readings
            if r.period
        ]


def _only_lacks_proof(reading: Reading) -> bool:
    unsound = reading.origin in (Origin.PIXELS, Origin.UNSOUND)
    return unsound and not reading.doubt and reading.suggestion is None


def _fingerprint(extraction: Extraction) -> int:
    return hash(tuple(hash((r.text, r.period)) for t in extraction.tables for r in t.readings))


def _match_lineages(
    printings: Sequence[Printing], lineages: Sequence[_Lineage]
) -> dict[int, _Lineage]:
    """Which earlier table of the same title each printing is, where that can be told."""
    alone = len(printings) == 1 and len(lineages) == 1
    scored = []
    for rank, printing in enumerate(printings):
        rows = {place.row for place in printing.strands}
        columns = {place.column for place in printing.strands}
        for index, lineage in enumerate(lineages):
            assert lineage.panel
            overlap = min(
                _overlap(rows, lineage.panel.rows), _overlap(columns, lineage.panel.columns)
            )
            if overlap < LIMITS.same_table_rows and not (alone and printing.title):
                continue
            repeated, differing = count_repeats(lineage.sample, printing.strands)
            agreement = 1 - differing / repeated if repeated else 0.0
            in_place = lineage.rank == (rank, len(printings))
            scored.append(((round(agreement), round(overlap, 1), in_place), rank, index))
    matched: dict[int, _Lineage] = {}
    taken: set[int] = set()
    scored.sort(key=lambda entry: entry[0], reverse=True)
    for score, rank, index in scored:
        if rank in matched or index in taken:
            continue
        rivals = (
            other == score and (r == rank) != (i == index) and r not in matched and i not in taken
            for other, r, i in scored
        )
        if score[2] or not any(rivals):
            matched[rank] = lineages[index]
            taken.add(index)
    return matched


def _overlap(labels: set[Label], others: dict[Label, str]) -> float:
    return len(labels & others.keys()) / max(len(labels), len(others))
