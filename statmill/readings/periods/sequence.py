"""What follows from the order of an axis: years printed once, quarters as spans, forecast rounds."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from statmill.readings.periods.axis import Timing
from statmill.readings.periods.when import NEVER, When, YearKind

EARLIER_ROUND = "earlier forecast round"


def spans_to_parts(timings: Sequence[Timing]) -> list[Timing]:
    """`Jan-Mar` is a quarter beside `Apr-Jun`, a year to date beside `Jan-Feb` or alone."""
    spans = {(t.since.month, t.when.month) for t in timings if _is_span_of_months(t)}
    running = {(first, last) for first, last in spans if not _span_to_part(first, last)}
    has_parts = any(first > 1 for first, _ in spans - running) or any(
        t.when.quarter for t in timings
    )
    is_rolling = any((last - first) % 12 == 2 and first > 1 for first, last in running)

    def convert(timing: Timing) -> Timing:
        span = timing.since.month, timing.when.month
        if not _is_span_of_months(timing) or timing.measure or timing.is_change:
            return timing
        if span == (1, 12) and not any(first == 1 for first, _ in running):
            return replace(
                timing, when=timing.when.year_alone, since=NEVER, is_span=False, names_year=True
            )
        if has_parts and not is_rolling and (part := _span_to_part(*span)):
            return replace(timing, when=timing.when.year_alone | part, since=NEVER, is_span=False)
        if is_rolling and (span[1] - span[0]) % 12 == 2:
            return replace(timing, measure="3 months ending")
        return timing

    return [convert(timing) for timing in timings] if spans else list(timings)


def _is_span_of_months(timing: Timing) -> bool:
    same_year = not timing.since.year or timing.when.year - timing.since.year in (0, 1)
    return timing.is_span and same_year and timing.when.frequency == timing.since.frequency == "M"


def _span_to_part(first: int, last: int) -> When:
    if last % 3 == 0 and last - first == 2:
        return When(quarter=last // 3)
    return When(half=last // 6) if last % 6 == 0 and last - first == 5 else NEVER


def carry_years(timings: Sequence[Timing], labels: Sequence[object], latest: When) -> list[Timing]:
    """Gives a year to each month or quarter without one, from its neighbours or from `latest`.

    Each frequency is a sequence of its own, and the year turns where that sequence starts again.
    """
    result = list(timings)
    for frequency in {t.when.frequency for t in timings if t.when.within_year and not t.when.year}:
        members = [
            i for i, t in enumerate(timings) if t.when.frequency == frequency and t.when.within_year
        ]
        turns = _count_turns([timings[i].when for i in members], [labels[i] for i in members])
        anchor = _first_anchor(timings, members, turns, latest)
        for index, turn in zip(members, turns, strict=True):
            when = timings[index].when
            if when.year:
                anchor = (when, turn)
            elif printed := _year_above(timings, index):
                anchor = (printed, turn)
            if not when.year and anchor:
                year, kind = anchor[0].year, anchor[0].kind
                year += (turn - anchor[1]) * (kind is YearKind.CALENDAR)
                result[index] = replace(timings[index], when=when | When(year, kind=kind))
    return result


def _count_turns(whens: Sequence[When], labels: Sequence[object]) -> list[int]:
    """For each period, how many years after the first it lies."""
    places = [when.within_year.order for when in whens]
    steps = [(b > a) - (b < a) for a, b in pairwise(places)]
    direction = -1 if steps.count(-1) > steps.count(1) else 1
    turns = [0]
    for step, (before, label) in zip(steps, pairwise(labels), strict=True):
        # Under another label the months start again in the same year as they did before.
        turns.append(
            turns[-1] + direction * (step == -direction)
            if before == label
            else _restart(turns, labels, label)
        )
    return turns


def _restart(turns: Sequence[int], labels: Sequence[object], label: object) -> int:
    return 0


def _first_anchor(
    timings: Sequence[Timing], members: Sequence[int], turns: Sequence[int], latest: When
) -> tuple[When, int] | None:
    """A year, and the turn that it belongs to."""
    for index, turn in zip(members, turns, strict=True):
        if year := (
            timings[index].when if timings[index].when.year else _year_above(timings, index)
        ):
            return year, turn
    if not latest.year:
        return None
    last_turn, last = max(zip(turns, (timings[i].when.last_month for i in members), strict=True))
    is_ahead = (
        latest.kind is YearKind.CALENDAR and last > latest.last_month and last_turn != min(turns)
    ) or (latest.kind is YearKind.CALENDAR and last - latest.last_month > 6 and len(members) < 12)
    return replace(latest.year_alone, year=latest.year - is_ahead), last_turn


def _year_above(timings: Sequence[Timing], index: int) -> When:
    """A year's own row, just above the first of its months."""
    above = timings[index - 1].when if index else NEVER
    is_first = timings[index].when.last_month <= {"Q": 3, "S": 6}.get(
        timings[index].when.frequency, 1
    )
    return above if above.year and not above.within_year and is_first else NEVER


def mark_rounds(timings: Sequence[Timing], across: Sequence[Timing], edition: When) -> list[Timing]:
    """`2024/25 Proj.` over `Jan` and `Feb` in February: the months name forecasts, not periods."""
    is_forecast_across = any(t.status == "F" or t.when.kind is YearKind.SPLIT for t in across)

    def is_round(timing: Timing) -> bool:
        is_forecast = timing.status == "F" or timing.when.kind is YearKind.SPLIT
        is_month = timing.when.month and not timing.when.day and not timing.is_span
        return bool(is_month and (is_forecast or (is_forecast_across and not timing.when.year)))

    months = {timing.when.month for timing in timings if is_round(timing)}
    if edition.month not in months or not months <= {edition.month, (edition.month - 2) % 12 + 1}:
        return list(timings)
    return [
        replace(
            t,
            when=replace(t.when, month=0),
            measure=EARLIER_ROUND * (t.when.month != edition.month),
        )
        if is_round(t)
        else t
        for t in timings
    ]


def first_month_of_year(timings: Sequence[Timing]) -> int:
    """The month that opens a fiscal year, where an axis lists that year's months in order."""
    months = [t.when.month for t in timings if t.when.frequency == "M" and not t.is_span]
    if len(months) < 2 or any(b != a % 12 + 1 for a, b in pairwise(months[:12])):
        return 0
    return months[0] if len(months) >= 12 or 1 in months[1:] else 0
