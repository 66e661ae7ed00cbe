"""Compare what the editions say of each period of a series."""

from collections import defaultdict

from statmill.model.reading import State
from statmill.model.series import Point, Series, Verdict


def compare_editions(series: Series) -> list[Verdict]:
    by_value: dict[tuple[str, float | None], list[Point]] = defaultdict(list)
    for point in series.points:
        by_value[point.period.text, point.value].append(point)
    return [
        Verdict(point.value_id, State.CONFIRMED, "another edition prints the same value")
        for points in by_value.values()
        if len({point.edition.date for point in points}) > 1
        for point in points
        if point.state is State.UNCONFIRMED
    ]
