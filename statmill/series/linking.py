"""Link the readings of a collection's editions into series."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from statmill.model.options import LinkOptions
from statmill.model.reading import Extraction, State
from statmill.model.series import Edition, Linking, Point, Series, SeriesDecision


def link_editions(
    editions: Iterable[tuple[Edition, Extraction]],
    options: LinkOptions,
    decisions: Sequence[SeriesDecision] = (),
) -> Linking:
    points: dict[tuple[str, str, str, str, str, int, str], list[Point]] = defaultdict(list)
    for edition, extraction in editions:
        for table in extraction.tables:
            for r in table.readings:
                if r.period and r.state is not State.REJECTED:
                    labels = table.series_title, r.series_row, r.series_column, r.measure
                    value = None if r.value is None else float(r.value)
                    points[*labels, r.unit, r.unit_mult, r.period.frequency].append(
                        Point(r.value_id, edition, r.period, value, r.state)
                    )
    return Linking(
        tuple(
            Series(
                ": ".join(filter(None, (title, row, column, measure))),
                *(title, row, column, unit, mult, frequency, tuple(members)),
            )
            for (title, row, column, measure, unit, mult, frequency), members in points.items()
        )
    )
