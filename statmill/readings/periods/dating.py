"""The period of each cell: from its row and column, completed by title, page and edition."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from statmill.model.reading import Period
from statmill.readings.periods.axis import FISCAL_YEAR_TO_DATE, YEAR_TO_DATE, Timing
from statmill.readings.periods.canonical import when_to_period
from statmill.readings.periods.sequence import (
    carry_years,
    first_month_of_year,
    mark_rounds,
    spans_to_parts,
)
from statmill.readings.periods.when import NEVER, When, YearKind

_MONTHS_IN = {"A": 12, "S": 6, "Q": 3, "M": 1}


class Surroundings(NamedTuple):
    """What the text around a table says of time."""

    title: Timing
    page: Timing = Timing()
    """The last heading before it that names a period."""
    edition: When = NEVER
    """The period that the edition reports on, or else its date."""
    issued: When = NEVER
    fiscal_start: int = 0


class Dating(NamedTuple):
    period: Period | None
    measure: str = ""
    keeps_row: bool = False
    """Whether the period in the row's label names the series instead of dating it."""
    keeps_column: bool = False
    note: str = ""
    doubt: str = ""


class TableDates:
    """Dates the cells of one table. `rows` and `columns` are its timings, completed."""

    def __init__(
        self,
        rows: Sequence[Timing],
        columns: Sequence[Timing],
        labels: tuple[Sequence[object], Sequence[object]],
        around: Surroundings,
    ) -> None:
        self._around = around
        title = around.title
        self._stated, self._note = _stated_period(around)
        rows, columns = spans_to_parts(rows), spans_to_parts(columns)
        rows, columns = (
            mark_rounds(rows, [*columns, title], around.issued),
            mark_rounds(columns, [title], around.issued),
        )
        if not any(t.when.year for t in columns):
            rows = carry_years(rows, labels[0], self._stated.when)
        if not any(t.when.year for t in rows):
            columns = carry_years(columns, labels[1], self._stated.when)
        self.rows, self.columns = rows, columns
        both = [*rows, *columns]
        self._has_measures = any(t.measure for t in both)
        self._has_plain_years = any(t.when.year and t.when.kind is YearKind.CALENDAR for t in both)
        self._parts = {t.when.within_year for t in both if t.when.within_year}
        self._latest = max(
            (t.when for t in both if t.when.year and t.status != "F"),
            key=lambda w: w.order,
            default=NEVER,
        )
        self._last_year = max((t.when.year for t in both), default=0)
        self._listed_start = first_month_of_year(rows) or first_month_of_year(columns)

    def date(self, row: Timing, column: Timing) -> Dating:
        keeps_row = keeps_column = False
        if row.when.clashes(column.when) or (
            row.when.year and column.since.year and not column.when
        ):
            keeps_column = (row.is_plain and not column.is_plain) or not column.when
            keeps_row = not keeps_column
        elif column.when.year and row.since.year and not row.when:
            keeps_row = True
        own = _combine(
            _undated(row) if keeps_row else row, _undated(column) if keeps_column else column
        )
        timing, note = self._complete(own)
        timing, start = self._settle_year(timing)
        measure = _measure(timing)
        if timing.when.kind is not YearKind.CALENDAR and timing.when.within_year:
            measure = ", ".join(filter(None, (measure, _name_part(timing.when))))
        period = when_to_period(timing.when, start)
        doubt = timing.when.doubt or (
            "its date is not in the calendar" if timing.when.year and not period else ""
        )
        return Dating(period, measure, keeps_row, keeps_column, note if period else "", doubt)

    def _complete(self, own: Timing) -> tuple[Timing, str]:
        title, stated = self._around.title, self._stated
        if not self._has_measures:
            own = replace(own, measure=title.measure)
        if own.when.year:
            return self._complete_year(own), ""
        if own.when:
            base = self._latest if self._latest else stated.when
            return replace(
                own,
                when=own.when
                | (base if own.when.day else base).year_alone
                | When(month=base.month * bool(own.when.day)),
            ), ""
        if self._latest and not (
            stated.when.year
            and title.when
            and not title.since
            and stated.when.year >= self._latest.year
        ):
            latest = self._complete_year(replace(own, when=self._latest))
            return latest, "Dated by the latest period in its table."
        if own.names_year and self._parts:
            return replace(own, when=stated.when.year_alone), self._note
        return replace(
            own,
            when=stated.when,
            since=own.since or stated.since,
            is_span=stated.is_span and not own.since,
        ), self._note

    def _complete_year(self, own: Timing) -> Timing:
        """A year alone may stand for the month or the quarter that its table is about."""
        title, when = self._around.title, own.when
        if when.day and not when.month:
            return replace(own, when=when | When(month=title.when.month))
        if title.when.kind is YearKind.FISCAL and not (
            when.within_year or (self._parts and title.when.within_year) or own.measure
        ):
            own = replace(own, when=when | When(kind=YearKind.FISCAL))
        if when.within_year:
            return (
                own
                if own.since or not own.measure
                else replace(own, since=title.since.within_year, is_span=title.is_span)
            )
        part = title.when.within_year
        if own.names_year or (
            when.kind is not YearKind.CALENDAR and not own.is_change and not own.measure
        ):
            return own
        is_open = not title.when.year or (title.when.year == self._last_year and own.status != "F")
        is_alone = not self._parts or (
            self._parts == {part} and (own.is_change or bool(own.measure))
        )
        if part and not part.day and is_open and is_alone:
            since = (
                own.since | part
                if own.since
                else title.since.within_year
                if title.is_span
                else NEVER
            )
            return replace(
                own, when=own.when | part, since=since, is_span=own.is_span or title.is_span
            )
        if own.measure in (YEAR_TO_DATE, FISCAL_YEAR_TO_DATE) or (
            own.is_change and len(self._parts) == 1
        ):
            part = self._latest.within_year or (
                self._stated.when.within_year if own.measure else NEVER
            )
            return replace(own, when=own.when | part)
        return own

    def _settle_year(self, timing: Timing) -> tuple[Timing, int]:
        """Turns a part of a fiscal year into a calendar period. Also gives the year's first month."""
        when, since = timing.when, timing.since
        start = self._around.fiscal_start or self._listed_start
        if when.kind is YearKind.SPLIT and timing.is_change and self._has_plain_years:
            earlier = replace(when, year=when.year - 1, kind=YearKind.CALENDAR)
            return replace(timing, when=replace(when, kind=YearKind.CALENDAR), since=earlier), 0
        if timing.is_span and since.month and when.frequency == "M":
            if since.month == when.month % 12 + 1 and not timing.measure and not self._is_rolling():
                kind = when.kind or (YearKind.FISCAL if since.month > 1 else YearKind.CALENDAR)
                return replace(
                    timing, when=When(when.year, kind=kind), since=NEVER, is_span=False
                ), since.month
            start = since.month if when.kind or timing.measure == FISCAL_YEAR_TO_DATE else start
        is_fiscal = when.kind is not YearKind.CALENDAR or (
            timing.measure == FISCAL_YEAR_TO_DATE
            and not self._parts - {self._around.title.when.within_year}
            and not since.year
        )
        if not (is_fiscal and when.within_year and start):
            return timing, start
        return replace(timing, when=_fiscal_to_calendar(when, start)), start

    def _is_rolling(self) -> bool:
        return len({part.month for part in self._parts}) > 1


def _stated_period(around: Surroundings) -> tuple[Timing, str]:
    """The period of a figure whose labels give none, and a note if the table does not state it."""
    title, page = around.title, around.page
    if title.when.year:
        return title, ""
    outer = page.when if page.when.year else around.edition
    if title.when:
        is_ahead = bool(outer.within_year) and title.when.last_month > outer.last_month
        year = replace(outer.year_alone, year=outer.year and outer.year - is_ahead)
        return replace(title, when=title.when | year), ""
    if page.when.year:
        return page, "Dated by a heading above its table."
    return Timing(around.edition), "Dated by its edition: the table gives no period."


def _undated(timing: Timing) -> Timing:
    return Timing(is_change=timing.is_change, measure=timing.measure)


def _combine(row: Timing, column: Timing) -> Timing:
    return Timing(
        when=row.when | column.when,
        since=column.since or row.since,
        is_span=column.is_span if column.since else row.is_span,
        is_change=row.is_change or column.is_change,
        names_year=row.names_year or column.names_year,
        measure=column.measure or row.measure,
        status=column.status or row.status,
    )


def _fiscal_to_calendar(when: When, start: int) -> When:
    if when.month:
        before_new_year = start > 1 and when.month >= start
        return When(when.year - before_new_year, month=when.month, day=when.day)
    length = _MONTHS_IN.get(when.frequency, 0)
    if not length or (start - 1) % length:
        return when
    years, month = divmod(start - 1 + when.last_month - 1, 12)
    year = when.year - (start > 1) + years
    return When(year, quarter=month // 3 + 1) if when.quarter else When(year, half=month // 6 + 1)


def _name_part(when: When) -> str:
    names = ("half", "quarter", "month", "week", "day")
    return " ".join(f"{name} {n}" for name, n in zip(names, when.parts[1:], strict=True) if n)


def _measure(timing: Timing) -> str:
    """Worded by length, not by date, so that it is the same in every edition."""
    when, since = timing.when, timing.since
    if not since or when.frequency not in _MONTHS_IN or (timing.measure and timing.is_span):
        return timing.measure or _measure_of_days(timing)
    months = (
        (when.last_month - since.last_month) % 12
        if not since.year
        else (when.year - since.year) * 12 + when.last_month - since.last_month
    )
    if timing.is_span and not timing.is_change:
        months += _MONTHS_IN.get(since.frequency, 1)
        if when.within_year and months == when.last_month:
            return YEAR_TO_DATE
        return f"{_length(months)} ending"
    if timing.is_span and since.month == 1 and months < 12 and months > 1:
        return YEAR_TO_DATE
    against = f"against {_length(months or 12)} earlier" if months >= 0 else ""
    if since.month == 12 and 1 < months < 12:
        against = "against last December"
    return ", ".join(filter(None, (timing.measure, against)))


def _measure_of_days(timing: Timing) -> str:
    when = timing.when
    since = timing.since | replace(when, day=0, week=0)
    first, last = when_to_period(since), when_to_period(when)
    if not (timing.since and when.frequency == "D" and first and last and first.start and last.end):
        return ""
    days = (last.end - first.start).days
    if not timing.is_span or timing.is_change:
        return (
            f"against {days} days earlier"
            if days < 360
            else f"against {_length(round(days / 365.25) * 12)} earlier"
        )
    if (first.start.month, first.start.day) == (1, 1) and days > 31:
        return YEAR_TO_DATE
    return f"{days + 1} days ending" if days < 28 else "cumulative"


def _length(months: int) -> str:
    count, unit = (months // 12, "year") if months % 12 == 0 else (months, "month")
    return f"{count} {unit}{'s' * (count != 1)}"
