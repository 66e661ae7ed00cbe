"""The period of each cell: from its row and column, completed by title, page and edition."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from statmill.model.reading import Period
from statmill.readings.periods.axis import Dated
from statmill.readings.periods.canonical import when_to_period
from statmill.readings.periods.fiscal import fiscal_to_calendar, printed_start, span_to_year
from statmill.readings.periods.sequence import (
    carry_years,
    first_month_of_year,
    mark_rounds,
    spans_to_parts,
)
from statmill.readings.periods.timing import (
    EARLIER_ROUND,
    FISCAL_YEAR_TO_DATE,
    UNTIMED,
    Timing,
    name_measure,
)
from statmill.readings.periods.when import NEVER, When, YearKind

_COMPARED_YEARS = 3
"""A table for one month compares a few years. A longer run of years is annual."""


class Surroundings(NamedTuple):
    """What the text around a table says of time."""

    title: Timing = UNTIMED
    page: Timing = UNTIMED
    """The nearest heading above it that names a period."""
    edition: When = NEVER
    """The period that the edition reports on, or else its date."""
    issued: When = NEVER
    fiscal_start: int = 0


class Dating(NamedTuple):
    period: Period | None
    measure: str
    keeps_row: bool
    """Whether the period in the row's label names the series instead of dating it."""
    keeps_column: bool
    note: str
    doubt: str


class TableDates:
    """Dates the cells of one table. `rows` and `columns` are its axes, with their years filled."""

    def __init__(
        self, rows: Sequence[Dated], columns: Sequence[Dated], around: Surroundings
    ) -> None:
        self._around = around
        self._stated, self._note = _stated_period(around)
        self.rows = self._complete_axis(rows, columns)
        self.columns = self._complete_axis(columns, rows)
        down, across = [d.timing for d in self.rows], [d.timing for d in self.columns]
        timings = {*down, *across}
        past = [t.when for t in timings if t.when.year and t.status != "F"]
        self._latest = max(
            past, key=lambda w: (w.year, bool(w.within_year), w.order), default=NEVER
        )
        self._years = {t.when.year for t in timings if t.when.year and t.when.is_calendar}
        self._parts = {t.when.within_year for t in timings if t.when.within_year}
        self._has_measures = any(t.measure not in ("", EARLIER_ROUND) for t in timings)
        self._start = (
            around.fiscal_start or first_month_of_year(down) or first_month_of_year(across)
        )

    def date(self, row: Timing, column: Timing) -> Dating:
        keeps_row, keeps_column = _naming_axis(row, column)
        own = (column.at(NEVER) if keeps_column else column) | (row.at(NEVER) if keeps_row else row)
        if not self._has_measures and self._around.title.measure:
            own = replace(own, measure=own.measure or self._around.title.measure)
        timing, note = self._complete(own)
        timing, start = self._to_calendar(timing, is_own=bool(own.when.within_year))
        period = when_to_period(timing.when, start)
        doubt = "its date is not in the calendar" if timing.when.year and not period else ""
        note = note if period else ""
        measure = name_measure(timing)
        return Dating(period, measure, keeps_row, keeps_column, note, timing.when.doubt or doubt)

    def _complete_axis(self, axis: Sequence[Dated], other: Sequence[Dated]) -> list[Dated]:
        across = [dated.timing for dated in other]
        timings = spans_to_parts([dated.timing for dated in axis])
        timings = mark_rounds(timings, [*across, self._around.title], self._around.issued)
        if not any(timing.when.year for timing in across):
            timings = carry_years(timings, [dated.rest for dated in axis], self._stated.when)
        return [d._replace(timing=timing) for d, timing in zip(axis, timings, strict=True)]

    def _complete(self, own: Timing) -> tuple[Timing, str]:
        """With a note where the period is not the table's own word."""
        stated, title = self._stated, self._around.title
        if own.when.day and not own.when.month:
            own = replace(own, when=own.when | When(month=stated.when.month))
        if own.when.year:
            return self._refine(own), ""
        if own.when:
            return replace(own, when=own.when | (self._latest or stated.when).year_alone), ""
        is_titled = title.when and not title.since.year and stated.when.year >= self._latest.year
        is_ahead = 0 < self._around.issued.year < self._latest.year and self._latest.is_calendar
        if self._latest and not is_titled and not is_ahead:
            latest = self._refine(replace(own, when=self._latest))
            return latest, "dated by the latest period in its table"
        if own.names_year and self._parts:
            return own.at(stated.when.year_alone), self._note
        return own | Timing(stated.when, stated.since, stated.is_span), self._note

    def _refine(self, own: Timing) -> Timing:
        """A year alone may stand for the month, the quarter or the fiscal year of its table."""
        title, when = self._around.title, own.when
        if when.within_year:
            has_title_span = own.measure and title.is_span and not own.since
            return (
                own | Timing(since=title.since.within_year, is_span=True) if has_title_span else own
            )
        is_derived = own.is_change or own.measure not in ("", EARLIER_ROUND)
        if own.names_year or not (when.is_calendar or is_derived):
            return own
        if part := self._title_part(own, is_derived):
            if own.since:
                return replace(own, when=when | part, since=own.since | part)
            since = title.since.within_year if title.since.within_year != part else NEVER
            return replace(
                own, when=when | part, since=since, is_span=title.is_span and bool(since)
            )
        if own.measure and is_derived:
            return replace(
                own, when=when | (self._latest.within_year or self._stated.when.within_year)
            )
        if own.is_change and len(self._parts) == 1:
            return replace(own, when=when | self._latest.within_year)
        if title.when.kind is YearKind.FISCAL:
            return replace(own, when=when | When(kind=YearKind.FISCAL))
        return own

    def _title_part(self, own: Timing, is_derived: bool) -> When:
        """The title's month or quarter, if it is that of every year in the table."""
        title = self._around.title
        part = title.when.within_year
        if part.day or (self._parts and not (is_derived and self._parts == {part})):
            return NEVER
        if not title.when.year or title.since.year:
            return part
        is_compared = title.when.year == max(self._years, default=0) and own.status != "F"
        return part if is_compared and len(self._years) <= _COMPARED_YEARS else NEVER

    def _to_calendar(self, timing: Timing, is_own: bool) -> tuple[Timing, int]:
        """Also gives the month in which its year starts, if that is known."""
        when = timing.when
        if when.kind is YearKind.SPLIT and timing.is_change and self._years:
            # Beside 2020 and 2021, `Change 2020-21` compares them.
            earlier = replace(when, year=when.year - 1, kind=YearKind.CALENDAR)
            return replace(timing, when=replace(earlier, year=when.year), since=earlier), 0
        is_rolling = len({part.month for part in self._parts}) > 1
        if not is_rolling and (year := span_to_year(timing)):
            return year
        start = printed_start(timing) or self._start
        # `FYTD 2021` names a fiscal year, but `FYTD October 2021` a month of the calendar.
        is_named = timing.measure == FISCAL_YEAR_TO_DATE and not self._around.title.when.year
        is_fiscal = not when.is_calendar or (
            is_named
            and (not is_own or not timing.is_plain or not timing.since.year and bool(timing.since))
        )
        if start and when.within_year and is_fiscal:
            return replace(timing, when=fiscal_to_calendar(when, start)), start
        return timing, start


def _stated_period(around: Surroundings) -> tuple[Timing, str]:
    """The period of a figure whose labels give none, and a note if the title does not state it."""
    title, page = around.title, around.page
    if title.when.year:
        return title, ""
    if title.when:
        outer = page.when if page.when.year else around.edition
        is_ahead = outer.year and title.when.last_month > outer.last_month
        year = replace(outer.year_alone, year=outer.year - bool(is_ahead))
        return replace(title, when=title.when | year), ""
    if page.when.year:
        return page, "dated by a heading above its table"
    return Timing(around.edition), "dated by its edition, as its table gives no period"


def _naming_axis(row: Timing, column: Timing) -> tuple[bool, bool]:
    """Where both have a period, one of them only names the series: a cohort, a base, a vintage."""
    if row.when.clashes(column.when):
        is_column = row.is_plain and not column.is_plain
        return not is_column, is_column
    return (
        bool(column.when.year and row.since.year and not row.when),
        bool(row.when.year and column.since.year and not column.when),
    )
