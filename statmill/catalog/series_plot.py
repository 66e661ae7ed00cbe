"""A series as a plot: its current values, and around them what other editions said."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date

from markupsafe import Markup

from statmill.catalog.series import Series
from statmill.catalog.wording import STATUSES, grouped, unit_in_words
from statmill.plots import Line, Look, Point, lines
from statmill.readings.periods.canonical import period_from_text
from statmill.resources.warehouse import Record

SIZE = (720, 330)
MOST_TICKS = 7
MOST_NAMED_PERIODS = 40
"""A longer series is easier to read against round dates than against its own periods."""


def plot_series(series: Series, link: Callable[[str], str]) -> Markup:
    """`link` gives the address of a value's source."""
    days = {period: _day(period) for period in series.periods}

    def dot(value: Record, remark: str = "", look: Look | None = None) -> Point:
        status = STATUSES.get(value.get("obs_status", ""))
        remarks = ", ".join(filter(None, (remark, status)))
        tip = f"{value['period']}: {grouped(value['value'])}" + f" ({remarks})" * bool(remarks)
        address = link(value["value_id"]) if value["value_id"] else ""
        return Point(days[value["period"]], value["value"], tip, address, look)

    others = [other for period in series.periods for other in series.others(period)]
    revised = [other for other in others if other["state"] != "flagged"]
    current = []
    for value in series.observations:
        if value["obs_status"] == "B":
            current.append(Point(days[value["period"]], None))
        is_corrected = value["state"] == "corrected"
        current.append(dot(value, "corrected", Look.PERSON) if is_corrected else dot(value))
    earlier = [dot(value, f"in {value['file_name']}") for value in revised]
    waiting = [dot(value, "waits for review") for value in others if value["state"] == "flagged"]
    drawn = [
        Line(_earlier_editions(series, revised, days), look=Look.FAINT, dashed=True),
        Line(earlier, look=Look.FAINT, joined=False, hollow=True),
        Line(waiting, look=Look.DOUBT, joined=False, hollow=True),
        Line(current),
    ]
    unit = unit_in_words(series.record["unit"], series.record["unit_mult"])
    return lines(series.record["name"], drawn, y_label=unit, x_ticks=_ticks(days), size=SIZE)


def _earlier_editions(
    series: Series, revised: Sequence[Record], days: dict[str, date]
) -> list[Point]:
    """The course of each edition that has since been revised, with a gap after each."""
    documents = {vintage["document_id"] for vintage in revised}
    courses = defaultdict(list)
    for vintage in series.vintages:
        if vintage["document_id"] in documents and vintage["state"] != "flagged":
            courses[vintage["document_id"]].append(Point(days[vintage["period"]], vintage["value"]))
    return [point for course in courses.values() for point in (*course, Point(course[-1].x, None))]


def _day(period: str) -> date:
    """A fiscal year whose start is unknown still has its place among the others."""
    return period_from_text(period).start or date(int(re.findall(r"\d{4}", period)[0]), 1, 1)


def _ticks(days: dict[str, date]) -> dict[date, str] | None:
    """Periods by name, from the last one back, as close together as their labels allow."""
    if not days or (len(days) > MOST_NAMED_PERIODS and period_from_text(min(days)).start):
        return None
    room = math.ceil((max(days.values()) - min(days.values())).days / (MOST_TICKS + 1))
    ticks: dict[date, str] = {}
    last = None
    for period, day in reversed(days.items()):
        if last is None or (last - day).days >= room:
            ticks[last := day] = period
    return ticks
