"""Which columns a head spans where no rule shows it, from its position and the heads beneath."""

from collections import Counter

from statmill.tables.grid.columns import Columns
from statmill.tables.grid.phrases import Line, Phrase
from statmill.tables.kinds import Kind, kind_of

# Costs are in column widths by which a head misses its place.
_FLUSH_LEFT = 0.3
"""Heads are centred more often than they are set flush left."""
_FLUSH_RIGHT = 0.6
_ORPHAN = 0.25
"""For each column that is left without an upper head."""
_AMBIGUOUS = 1.0
"""For each column that is left with the same heads as another."""


def widen(
    line: Line, spans: list[range], sure: list[bool], columns: Columns, heads: dict[int, str]
) -> list[range]:
    """The cheapest spans for a line's phrases. `heads` has the text under each free column."""
    repeats = Counter(heads.values())
    orphan = [
        0.0 if col not in heads else _AMBIGUOUS if repeats[heads[col]] > 1 else _ORPHAN
        for col in range(len(columns))
    ]
    # The cheapest way to place the phrases so far, by the column at which the last one stops.
    best: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}
    for index, (phrase, span) in enumerate(zip(line, spans, strict=True)):
        low = spans[index - 1].stop if index else 0
        high = spans[index + 1].start if index + 1 < len(spans) else len(columns)
        options = [(span, 0.0)]
        if not sure[index] and _may_span(phrase, span, line, columns, heads, repeats):
            options = [
                (wider, _misfit(phrase, wider, columns, heads))
                for wider in _around(span, low, high, columns, heads)
            ]
        reached: dict[int, tuple[float, list[range]]] = {}
        for option, misfit in options:
            for stop, (cost, chosen) in best.items():
                total = cost + misfit + sum(orphan[stop : option.start])
                if stop <= option.start and total < reached.get(option.stop, (1e9,))[0]:
                    reached[option.stop] = total, [*chosen, option]
        if not reached:
            return spans
        best = reached
    return min(best.items(), key=lambda item: item[1][0] + sum(orphan[item[0] :]))[1][1]


def _may_span(
    phrase: Phrase,
    span: range,
    line: Line,
    columns: Columns,
    heads: dict[int, str],
    repeats: Counter[str],
) -> bool:
    """The alternative is that it is the first line of its column's own head."""
    if not all(col in heads for col in span):
        return False
    column, below = columns[span.start], heads[span.start]
    if len(span) > 1 or phrase.overlap(column.x0, column.x1) <= 0:
        return True
    if not column.holds_figures:
        return False
    beside = [heads[col] for col in (span.start - 1, span.stop) if col in heads]
    if repeats[below] > 1 and any(repeats[text] > 1 for text in beside):
        return True
    dates = phrase.kind is Kind.PERIOD or kind_of(below) is not Kind.TEXT
    return dates and 2 * len(line) <= len(heads)


def _around(
    span: range, low: int, high: int, columns: Columns, heads: dict[int, str]
) -> list[range]:
    start, stop = span.start, span.stop
    while start > max(low, 1) and start - 1 in heads and columns[start - 1].holds_figures:
        start -= 1
    while stop < high and stop in heads:
        stop += 1
    return [range(a, b) for a in range(start, span.start + 1) for b in range(span.stop, stop + 1)]


def _misfit(phrase: Phrase, span: range, columns: Columns, heads: dict[int, str]) -> float:
    first, last = columns[span.start], columns[span.stop - 1]
    before = columns[max(span.start - 1, 0)]
    # Figures are flush right, so a column begins somewhere in the gutter before its text.
    left = max(before.x1, first.x0 - (first.x1 - first.x0)) if span.start else first.x0
    left = (left + first.x0) / 2
    width = (last.x1 - left) / len(span)
    twins = len(span) - len({heads[col] for col in span})
    return twins * _AMBIGUOUS + min(
        abs(phrase.x - (left + last.x1) / 2) / width,
        abs(phrase.x0 - left) / width + _FLUSH_LEFT,
        abs(phrase.x1 - last.x1) / width + _FLUSH_RIGHT,
    )
