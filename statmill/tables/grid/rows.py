"""The rows of a table's body: which lines are one row, and which cells span several."""

from collections.abc import Callable
from itertools import pairwise
from statistics import median

from msgspec import Struct

from statmill.tables.grid.columns import Columns, split_at_gutters
from statmill.tables.grid.phrases import Line, Phrase
from statmill.tables.grid.rules import Ruling
from statmill.tables.grid.slots import Slot
from statmill.tables.grid.tolerances import TOLERANCES
from statmill.tables.kinds import Kind
from statmill.tables.wording import carries_on


class _Tier(Struct, gc=False, eq=False):
    """One printed line, divided among the columns."""

    y: float
    slots: dict[int, Slot]
    anchors: bool
    """Whether it has figures, so that no other line with figures can share its row."""


def body_to_slots(
    lines: list[Line], columns: Columns, ruling: Ruling, first_row: int
) -> list[Slot]:
    em = median(line[-1].size for line in lines)
    tiers = [_line_to_tier(line, columns) for line in lines]
    rows = _tiers_to_rows(tiers, columns, ruling, em)
    slots = [_merge(row, number) for number, row in enumerate(rows, first_row)]
    for col, column in enumerate(columns.all):
        if not column.holds_figures or col == 0:
            _span_rows(col, rows, slots, columns, ruling, first_row)
            _set_indents([row[col] for row in slots if col in row], em)
    return [slot for row in slots for slot in row.values()]


def _line_to_tier(line: Line, columns: Columns) -> _Tier:
    slots: dict[int, Slot] = {}
    anchors, stop, last = False, 0, None
    for whole in line:
        span = columns.touched(whole.x0, whole.x1)
        pieces = [whole] if len(span) == 1 else _pieces(whole, line, columns)
        for phrase in pieces:
            span = span if len(span) == 1 and phrase is whole else columns.under(phrase)
            if last and span.start < stop and span.start > last.cols.start:
                last.cols = range(last.cols.start, span.start)
            elif last and span.start < stop:
                if span.stop <= stop:
                    last.phrases.append(phrase)
                    continue
                span = range(stop, span.stop)
            last = slots[span.start] = Slot([phrase], range(0), span)
            stop = span.stop
            if phrase.kind is not Kind.TEXT and span.start and columns[span.start].holds_figures:
                anchors = True
                if len(span) > 1:
                    last.doubt = "It stands under more than one column."
    return _Tier(line[-1].y, slots, anchors)


def _pieces(phrase: Phrase, line: Line, columns: Columns) -> list[Phrase]:
    """A heading may run across the gutters, but a label that runs into a figure is parted."""
    pieces = split_at_gutters(phrase, columns, TOLERANCES.touch)
    if len(line) > 1 and all(piece.kind is not Kind.TEXT for piece in pieces[1:]):
        return pieces
    return split_at_gutters(phrase, columns, TOLERANCES.space) if len(line) > 1 else [phrase]


def _tiers_to_rows(
    tiers: list[_Tier], columns: Columns, ruling: Ruling, em: float
) -> list[list[_Tier]]:
    x0, x1 = columns[min(1, len(columns) - 1)].x0, columns[-1].x1
    x0 = max(x0, columns[-1].x0) if any(tier.anchors for tier in tiers) else x0
    pitches = [lower.y - upper.y for upper, lower in pairwise(tiers)]
    tight = min((pitch for pitch in pitches if pitch > 0.8 * em), default=em)

    def ruled(upper: _Tier, lower: _Tier) -> bool:
        return ruling.level.cover(upper.y, lower.y, x0, x1) > 0.5

    def shaded(upper: _Tier, lower: _Tier) -> bool:
        return ruled(upper, lower) or ruling.shade_edges.cover(upper.y, lower.y, x0, x1) > 0.5

    def spaced(upper: _Tier, lower: _Tier) -> bool:
        return ruled(upper, lower) or lower.y - upper.y > min(
            tight * TOLERANCES.extra_leading, TOLERANCES.leading * em
        )

    for parts in (ruled, shaded, spaced):
        bands = _bands(tiers, parts)
        if _are_rows(bands):
            return [
                row
                for band in bands
                for row in _band_to_rows(band, columns, em, parts is not spaced)
            ]
    return [row for band in _bands(tiers, ruled) for row in _wrap(band, columns, em)]


def _bands(tiers: list[_Tier], parts: Callable[[_Tier, _Tier], bool]) -> list[list[_Tier]]:
    bands = [[tiers[0]]]
    for upper, lower in pairwise(tiers):
        if parts(upper, lower):
            bands.append([])
        bands[-1].append(lower)
    return bands


def _anchors(band: list[_Tier]) -> int:
    """The most lines with figures that one column has: cells may be set at different heights."""
    cols = [
        col
        for tier in band
        if tier.anchors
        for col, slot in tier.slots.items()
        if col and slot.phrases[0].kind is not Kind.TEXT
    ]
    return max(map(cols.count, set(cols)), default=0) if len(band) > 1 else int(bool(cols))


def _are_rows(bands: list[list[_Tier]]) -> bool:
    counts = [_anchors(band) for band in bands]
    return len(bands) > 1 and counts.count(1) >= 0.6 * sum(counts)


def _band_to_rows(band: list[_Tier], columns: Columns, em: float, drawn: bool) -> list[list[_Tier]]:
    if len(band) == 1:
        return [band]
    if _anchors(band) > 1:
        return _wrap(band, columns, em)
    upper, lower = band[0].slots.get(0), band[1].slots.get(0)
    if (
        upper
        and lower
        and len(band[0].slots) == 1
        and _is_heading(upper.phrases[0], lower.phrases[0], drawn)
    ):
        return [band[:1], band[1:]]
    return [band]


def _is_heading(upper: Phrase, lower: Phrase, drawn: bool) -> bool:
    if carries_on(upper.text, lower.text):
        return False
    indented = lower.x0 - upper.x0 > TOLERANCES.aligned * lower.size
    return upper.text.endswith(":") or (not drawn and (indented or upper.bold > lower.bold))


def _wrap(band: list[_Tier], columns: Columns, em: float) -> list[list[_Tier]]:
    """Rows where nothing but the text itself shows which lines belong together."""
    if not any(column.holds_figures for column in columns.all[1:]):
        for tier in band:
            tier.anchors = (
                0 in tier.slots and len(tier.slots) > 1 and not tier.slots[0].text[0].islower()
            )
    groups = [[band[0]]]
    for upper, lower in pairwise(band):
        if lower.y - upper.y < 0.8 * em and not upper.slots.keys() & lower.slots.keys():
            groups[-1].append(lower)
        else:
            groups.append([lower])
    rows = groups[:1]
    for index, group in enumerate(groups[1:], 1):
        following = groups[index + 1][0] if index + 1 < len(groups) else None
        if _continues(rows[-1], group, following, columns, em):
            rows[-1] += group
        else:
            rows.append(group)
    return rows


def _continues(
    row: list[_Tier], group: list[_Tier], following: _Tier | None, columns: Columns, em: float
) -> bool:
    has_figures, brings_figures = any(t.anchors for t in row), any(t.anchors for t in group)
    pitch = group[0].y - row[-1].y
    if (has_figures and brings_figures) or pitch > TOLERANCES.leading * em:
        return False
    col = min(group[0].slots)
    above = next((tier.slots[col] for tier in reversed(row) if col in tier.slots), None)
    if above is None:
        return (
            brings_figures and len(row[0].slots) == 1 and all(0 not in t.slots for t in group)
        ) or (
            has_figures
            and len(group[0].slots[col].cols) == 1
            and not columns[col].holds_figures
            and col > 0
        )
    upper, lower = above.phrases[-1], group[0].slots[col].phrases[0]
    if has_figures and col > 0:
        return len(group[0].slots[col].cols) == 1 and (
            not columns[col].holds_figures or upper.kind is Kind.TEXT
        )
    if carries_on(upper.text, lower.text) and upper.bold <= lower.bold:
        return True
    if upper.bold != lower.bold or upper.text.endswith(":") or lower.text.endswith(":"):
        return False
    first_word = (lower.parts or (lower,))[0]
    was_full = upper.x1 + first_word.x1 - first_word.x0 > columns[col].x1 and len(upper.parts) > 1
    indent = (lower.x0 - upper.x0) / em
    if indent < -TOLERANCES.aligned and abs(lower.x - upper.x) > em:
        return False
    next_label = following.slots[col].phrases[0] if following and col in following.slots else None
    if has_figures:
        heads_next = next_label is not None and next_label.x0 - lower.x0 > TOLERANCES.aligned * em
        nearer = following is None or pitch * TOLERANCES.extra_leading < following.y - group[-1].y
        hangs = (
            indent > TOLERANCES.aligned
            and next_label is not None
            and next_label.x0 < lower.x0 - TOLERANCES.aligned * em
        )
        return not heads_next and (nearer or hangs or (was_full and lower.text[0] == "("))
    has_sibling = (
        indent > TOLERANCES.aligned
        and next_label is not None
        and abs(next_label.x0 - lower.x0) < TOLERANCES.aligned * em
    )
    return (was_full or lower.text[0] == "(") and not has_sibling and len(above.cols) == 1


def _merge(row: list[_Tier], number: int) -> dict[int, Slot]:
    slots = row[0].slots
    for tier in row[1:]:
        for col, slot in tier.slots.items():
            home = next(
                (s for s in slots.values() if s.cols.start < slot.cols.stop and col < s.cols.stop),
                None,
            )
            if home:
                home.phrases += slot.phrases
            else:
                slots[col] = slot
    rows = range(number, number + 1)
    for slot in slots.values():
        slot.rows = rows
    return slots


def _span_rows(
    col: int,
    rows: list[list[_Tier]],
    slots: list[dict[int, Slot]],
    columns: Columns,
    ruling: Ruling,
    first_row: int,
) -> None:
    """Joins the text of a column's ruled cell that holds several rows, and makes it span them."""
    x = (columns[col].x0 + columns[col].x1) / 2
    cuts = [i for i in range(1, len(rows)) if ruling.level.part(rows[i - 1][-1].y, rows[i][0].y, x)]
    if not cuts:
        return
    for start, stop in pairwise([0, *cuts, len(rows)]):
        held = [slots[i][col] for i in range(start, stop) if col in slots[i]]
        if stop - start < 2 or not held or any(len(slot.cols) > 1 for slot in held):
            continue
        labelled = (
            all(col + 1 in slots[i] for i in range(start, stop))
            and col + 1 < len(columns)
            and not columns[col + 1].holds_figures
        )
        inner = all(
            ruling.level.part(rows[i - 1][-1].y, rows[i][0].y, columns[-1].x1 - 1)
            for i in range(start + 1, stop)
        )
        phrases = [phrase for slot in held for phrase in slot.phrases]
        one_block = all(b.y - a.y <= TOLERANCES.leading * b.size for a, b in pairwise(phrases))
        if (labelled and len(held) == 1) or (inner and one_block and (labelled or len(held) == 1)):
            for i in range(start, stop):
                slots[i].pop(col, None)
            slots[start][col] = Slot(
                phrases, range(first_row + start, first_row + stop), held[0].cols
            )


def _set_indents(slots: list[Slot], em: float) -> None:
    """Only where labels are flush left: in a centred column, the left edge says nothing."""
    firsts = [slot.phrases[0] for slot in slots]

    def flush(edge: Callable[[Phrase], float]) -> int:
        return sum(
            abs(edge(a) - edge(b)) < TOLERANCES.aligned * em / 2 for a, b in pairwise(firsts)
        )

    if firsts and flush(lambda p: p.x0) >= max(flush(lambda p: p.x), flush(lambda p: p.x1)):
        margin = min(phrase.x0 for phrase in firsts)
        for slot, phrase in zip(slots, firsts, strict=True):
            slot.indent = round((phrase.x0 - margin) / em, 2)
