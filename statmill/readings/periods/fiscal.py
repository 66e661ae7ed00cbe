"""Years that need not be the calendar's."""

from msgspec.structs import replace

from statmill.readings.periods.timing import FISCAL_YEAR_TO_DATE, Timing
from statmill.readings.periods.when import MONTHS_IN, When, YearKind


def span_to_year(timing: Timing) -> tuple[Timing, int] | None:
    """`July 2020 to June 2021` is a fiscal year. Gives that year and its first month."""
    when, since = timing.when, timing.since
    is_a_year = since.month == when.month % 12 + 1 and when.year - (since.year or when.year) <= 1
    if not (timing.is_span and is_a_year and when.frequency == "M") or timing.measure:
        return None
    kind = when.kind or (YearKind.FISCAL if since.month > 1 else YearKind.CALENDAR)
    return timing.at(When(when.year, kind=kind)), since.month


def printed_start(timing: Timing) -> int:
    """The first month of the year that `FYTD (July to March)` speaks of."""
    is_fiscal = timing.measure == FISCAL_YEAR_TO_DATE or not timing.when.is_calendar
    return timing.since.month if is_fiscal and timing.is_span and not timing.when.day else 0


def fiscal_to_calendar(when: When, start: int) -> When:
    """A month, quarter or half of a fiscal year as the calendar names it, where it has a name."""
    first_year = when.year - (start > 1)
    if when.month:
        return replace(when, year=first_year + (when.month < start), kind=YearKind.CALENDAR)
    length = MONTHS_IN.get(when.frequency, 12)
    if length == 12 or (start - 1) % length:
        return when
    years, month = divmod(start + when.last_month - 2, 12)
    part = When(quarter=month // 3 + 1) if when.quarter else When(half=month // 6 + 1)
    return When(first_year + years) | part
