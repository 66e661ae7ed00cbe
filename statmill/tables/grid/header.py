"""Where a table's header ends, and its cells: which lines wrap, and which columns each spans."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from math import inf

from statmill.tables.grid.columns import Columns, split_at_gutters
from statmill.tables.grid.phrases import Line, Phrase, extent, join
from statmill.tables.grid.regions import value_columns
from statmill.tables.grid.rules import Rule, Ruling
from statmill.tables.grid.slots import Slot
from statmill.tables.grid.spans import widen
from statmill.tables.grid.tolerances import TOLERANCES
from statmill.tables.kinds import Kind, are_values, counts_columns


def count_header_lines(lines: list[Line], ruling: Ruling) -> int:
    values, box = value_columns(lines), extent([p for line in lines for p in (line[0], line[-1])])
    top = lines[: 2 * TOLERANCES.header_lines]
    ruled = [ruling.goes_across(a[0].y, b[0].y, values[0].x0, box.x1) for a, b in pairwise(top)]
    if not any(column.holds_figures for column in values.all):
        return ruled.index(True) + 1 if True in ruled[: TOLERANCES.header_lines] else 1
    over = [
        [p for p in line if p.x1 > values[0].x0 - p.size / 2 and p.x0 > box.x0 + p.size]
        for line in top
    ]
    is_data = [_is_data(line, cells, values) for line, cells in zip(top, over, strict=True)]
    end, rows_seen = 0, 0
    for index, cells in enumerate(over[:-1]):
        rows_seen += is_data[index]
        if rows_seen > 2:
            break
        names_columns = 2 * len(cells) >= len(values) and len(cells) >= min(2, len(values))
        if rows_seen:
            is_header = names_columns and len(cells) > 2
        else:
            closed = end > 0 and any(ruled[end - 1 : index])
            is_header = names_columns or len(cells) > (1 if closed else 0)
        if is_header and not is_data[index]:
            end, rows_seen = index + 1, 0
    return _to_closing_rule(end, top, over, is_data, ruled, len(values))


def _is_data(line: Line, cells: Line, values: Columns) -> bool:
    kinds = [phrase.kind for phrase in cells if values.touched(phrase.x0, phrase.x1)]
    return are_values(kinds) and not counts_columns([phrase.text for phrase in line])


def _to_closing_rule(
    end: int,
    lines: list[Line],
    over: list[Line],
    is_data: list[bool],
    ruled: list[bool],
    width: int,
) -> int:
    """Goes on to the rule under the header, past the stub's heading and heads such as `0-14`."""
    named = 2 * sum(map(len, over[:end])) > width
    for index in range(max(end - 1, 0), min(end + 3, len(ruled) - 1)):
        if index >= end and is_data[index]:
            stands_out = lines[index][-1].bold and not lines[index + 1][-1].bold
            unlabelled = len(over[index]) == len(lines[index])
            set_off = ruled[index] and not all(ruled[index + 1 : index + 3])
            if (named and not (unlabelled and ruled[index])) or not (
                set_off or unlabelled or (stands_out and not end)
            ):
                return end
            return index + 1
        if ruled[index] and named:
            return index + 1
    return end


def header_to_slots(lines: list[Line], columns: Columns, ruling: Ruling) -> list[Slot]:
    """Works upwards from the body, since the lowest heads are the ones that fit their columns."""
    slots: list[Slot] = []
    tops: dict[int, Slot] = {}
    for number in reversed(range(len(lines))):
        line = [piece for phrase in lines[number] for piece in _split(phrase, columns, tops)]
        free = _free_columns(line[0], lines[:number], columns, tops)
        marked = [_ruled_span(phrase, line, columns, free, ruling) for phrase in line]
        line, spans, sure = _place(line, marked, columns)
        spans = widen(line, spans, sure, columns, {col: slot.text for col, slot in free.items()})
        for phrase, span in zip(line, spans, strict=True):
            below = tops.get(span.start)
            if below and _wraps_into(phrase, span, below, ruling):
                below.phrases.insert(0, phrase)
                continue
            held = [span, *(tops[col].cols for col in span if col in tops)]
            cols = range(min(c.start for c in held), max(c.stop for c in held))
            slots.append(Slot([phrase], range(0), cols))
            tops.update(dict.fromkeys(cols, slots[-1]))
    _assign_rows(slots)
    return slots


def _free_columns(
    phrase: Phrase, higher: list[Line], columns: Columns, tops: dict[int, Slot]
) -> dict[int, Slot]:
    """The columns whose heads end beneath a phrase's line, so that it could span them."""
    reach = TOLERANCES.stagger * phrase.size
    beside = [other for line in higher for other in line if phrase.y - other.y < reach]
    blocked = {col for other in beside for col in columns.under(other)}
    return {
        col: slot
        for col, slot in tops.items()
        if col not in blocked and slot.phrases[0].y - phrase.y >= reach
    }


def _split(phrase: Phrase, columns: Columns, tops: dict[int, Slot]) -> list[Phrase]:
    """Heads that ran together. With nothing under it, a phrase is unlikely to span columns."""
    lowest = not any(col in tops for col in columns.touched(phrase.x0, phrase.x1))
    gaps = [after.x0 - before.x1 for before, after in pairwise(phrase.parts)]
    if lowest and len(gaps) > 1 and len(columns.under(phrase)) > 2:
        return split_at_gutters(phrase, columns, TOLERANCES.touch)
    usual = min(gaps) / phrase.size if len(gaps) > 1 else 0 if lowest else TOLERANCES.word_gap
    return split_at_gutters(phrase, columns, max(TOLERANCES.space, 1.3 * usual))


def _place(
    line: Line, marked: list[range], columns: Columns
) -> tuple[Line, list[range], list[bool]]:
    """Each phrase with columns of its own, and whether rules mark those out."""
    phrases: Line = []
    spans: list[range] = []
    sure = []
    for phrase, ruled in zip(line, marked, strict=True):
        span = ruled or columns.under(phrase)
        if spans and span.start < spans[-1].stop:
            if len(span) > 1 and span.stop > spans[-1].stop:
                span = range(spans[-1].stop, span.stop)
            elif spans[-1].start < span.start:
                spans[-1] = range(spans[-1].start, span.start)
            else:
                phrases[-1] = join([phrases[-1], phrase])
                continue
        phrases.append(phrase)
        spans.append(span)
        sure.append(bool(ruled))
    return phrases, spans, sure


def _ruled_span(
    phrase: Phrase, line: Line, columns: Columns, free: dict[int, Slot], ruling: Ruling
) -> range:
    """The columns over the rule that is drawn under a head, or else between its two walls."""
    walls = [-inf, *ruling.upright.crossing(phrase.y), inf]
    place = bisect_left(walls, phrase.x)
    x0, x1 = walls[place - 1], walls[place]
    span = columns.centred_in(x0, x1)
    if len(span) == 1:
        return span
    marked = 0 < len(span) < len(columns) - 2
    below = free.get(columns.nearest(phrase))
    for rule in _rules_under(phrase, below.phrases[0].y if below else phrase.y, ruling):
        x0, x1 = max(x0, rule.start), min(x1, rule.end)
        span = columns.centred_in(x0, x1)
        marked |= span.start > 0
    alone = sum(x0 <= other.x <= x1 for other in line) == 1
    return span if marked and alone and all(col in free for col in span) else range(0)


def _rules_under(phrase: Phrase, floor: float, ruling: Ruling) -> list[Rule]:
    """Those between a phrase and a lower line, other than its underlining."""
    return [
        rule
        for rule in ruling.level.between(phrase.y, floor)
        if rule.start <= phrase.x <= rule.end
        and rule.end - rule.start > phrase.x1 - phrase.x0 + phrase.size / 2
    ]


def _wraps_into(phrase: Phrase, span: range, below: Slot, ruling: Ruling) -> bool:
    lower = below.phrases[0]
    numbers_column = lower.kind is Kind.FIGURE and len(lower.text.strip("()")) <= 2
    return (
        below.cols.start <= span.start
        and span.stop <= below.cols.stop
        and not _rules_under(phrase, lower.y, ruling)
        and not numbers_column
    )


def _assign_rows(slots: list[Slot]) -> None:
    """A cell starts under the cells above it, and reaches down to the next one."""
    depth: Counter[int] = Counter()
    starts = []
    for slot in reversed(slots):
        starts.append(max(depth[col] for col in slot.cols))
        for col in slot.cols:
            depth[col] = starts[-1] + 1
    height = max(depth.values(), default=0)
    floor: dict[int, int] = {}
    for slot, start in zip(slots, reversed(starts), strict=True):
        slot.rows = range(start, min(floor.get(col, height) for col in slot.cols))
        floor.update(dict.fromkeys(slot.cols, start))
