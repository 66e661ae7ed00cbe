"""Where the tables of a page are: each grows from a row of figures, or fills a frame of rules."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby

from statmill.model.geometry import Box, enclose
from statmill.tables.grid.columns import Columns, lines_to_columns
from statmill.tables.grid.phrases import Line, Phrase, extent, phrases_to_lines, phrases_within
from statmill.tables.grid.rules import Ruling
from statmill.tables.grid.tolerances import TOLERANCES
from statmill.tables.kinds import Kind, are_values
from statmill.tables.wording import carries_on, is_unit_line, opens_caption, opens_note


class _Role(Enum):
    ROW = auto()
    LABEL = auto()
    """A wrapped label, or a heading between rows."""
    HEADS = auto()
    OTHER = auto()


def find_seeds(lines: list[Line]) -> list[Line]:
    """Each label with the figures that follow it, the fullest first."""
    seeds = []
    for line in lines:
        label: Line = []
        for is_text, group in groupby(line, key=lambda phrase: phrase.kind is Kind.TEXT):
            run = list(group)
            if is_text:
                label = [] if run[-1].prose else run[-1:]
            elif len(seed := label + run) > 1 and are_values([p.kind for p in seed[1:]]):
                seeds.append(seed)
    return sorted(seeds, key=lambda seed: (-len(seed), seed[0].y))


def grow_region(seed: Line, lines: list[Line], lattices: list[Box], ruling: Ruling) -> Box:
    """The extent of the table that a row belongs to, among the lines that are still free."""
    home = next((box for box in lattices if box.contains(seed[-1].x, seed[-1].y)), None)
    body = _Body(phrases_within(lines, home) if home else seed, seed[-1].size)
    elsewhere = [box for box in lattices if box is not home]
    while True:
        for step in (1, -1):
            body.add_rows(lines, step, ruling)
        if not body.widen(lines, ruling, elsewhere):
            break
    body.add_last_label(lines, ruling)
    box = enclose([body.box, home]) if home else body.box
    return _with_header(box, body, lines, lattices, ruling)


def _lines_beyond(box: Box, lines: list[Line], step: int, em: float) -> Iterator[Line]:
    """The lines below a box (step 1) or above it (-1), nearest first, as far as they face it."""
    slack = TOLERANCES.overhang * em
    for line in lines[::step]:
        if (line[0].y > box.y1 - em) if step > 0 else (line[0].y < box.y0 + em):
            facing = [
                phrase
                for phrase in line
                if not box.y0 <= phrase.y <= box.y1
                and (
                    phrase.overlap(box.x0, box.x1) > 0
                    or (phrase.x0 > box.x0 - slack and phrase.x1 < box.x1 + slack)
                )
            ]
            if facing:
                yield facing


class _Body:
    """The rows of a table, while they are being gathered."""

    def __init__(self, phrases: list[Phrase], em: float) -> None:
        self.em = em
        self.box = extent(phrases)
        self.rows = phrases_to_lines(phrases)
        self.values = value_columns(self.rows)

    def role_of(self, line: Line) -> _Role:
        start = self.values[0].x0
        over = [phrase for phrase in line if phrase.x1 > start]
        if opens_caption(line[0].text) or opens_note(line[0].text):
            return _Role.OTHER
        if not over:
            return _Role.LABEL
        spans = [self.values.touched(phrase.x0, phrase.x1) for phrase in over]
        kinds = [phrase.kind for phrase, span in zip(over, spans, strict=True) if span]
        fitting = sum(len(span) == 1 for span in spans)
        if are_values(kinds) and 2 * fitting >= len(kinds) and not any(p.prose for p in over):
            return _Role.ROW
        if kinds == [Kind.PERIOD] and len(line) > 1 == len(self.values) and not over[0].bold:
            return _Role.ROW
        if any(phrase.prose for phrase in over if phrase.x0 < start):
            return _Role.OTHER
        return _Role.HEADS if len(kinds) > 1 or (kinds and len(line) > 1) else _Role.LABEL

    def add_rows(self, lines: list[Line], step: int, ruling: Ruling) -> None:
        pending: list[Line] = []
        last = self.box.y1 - self.em / 2 if step > 0 else self.box.y0 + self.em / 2
        for line in _lines_beyond(self.box, lines, step, self.em):
            role, pitch = self.role_of(line), abs(line[0].y - last) / self.em
            alone = len(line) == 1 and (bool(pending) or pitch > TOLERANCES.leading * 1.5)
            if pitch > TOLERANCES.row_pitch or role in (_Role.HEADS, _Role.OTHER):
                return
            pending.append(line)
            if role is _Role.ROW and not alone:
                self._add([phrase for waiting in pending for phrase in waiting], line)
                pending = []
            elif len(pending) > TOLERANCES.lines_between_rows:
                return
            last = line[0].y

    def _add(self, phrases: list[Phrase], row: Line) -> None:
        self.box = enclose([self.box, extent(phrases)])
        self.rows.append(row)
        # Looking again each time that the rows double keeps the work linear.
        if len(self.rows).bit_count() == 1:
            self.values = value_columns(self.rows)

    def widen(self, lines: list[Line], ruling: Ruling, elsewhere: list[Box]) -> bool:
        """Takes in the columns to either side that stand on the same lines."""
        before = self.box
        level = phrases_within(lines, Box(-1e6, before.y0, 1e6, before.y1))
        inside = [phrase for phrase in level if phrase.overlap(before.x0, before.x1) > 0]
        outside = [phrase for phrase in level if phrase.overlap(before.x0, before.x1) <= 0]
        piles = lines_to_columns(phrases_to_lines(outside))
        left = [pile for pile in reversed(piles) if pile.x1 <= before.x0]
        for side in (left, [pile for pile in piles if pile.x0 >= before.x1]):
            for pile in side:
                members = [phrase for phrase in outside if pile.x0 <= phrase.x <= pile.x1]
                if not self._lines_up(members, inside, ruling) or any(
                    box.contains(members[0].x, members[0].y) for box in elsewhere
                ):
                    break
                self.box = enclose([self.box, extent(members)])
        if self.box != before:
            self.rows = phrases_to_lines(phrases_within(lines, self.box))
            self.values = value_columns(self.rows)
        return self.box != before

    def _lines_up(self, pile: list[Phrase], inside: list[Phrase], ruling: Ruling) -> bool:
        if 2 * sum(phrase.prose for phrase in pile) > len(pile):
            return False
        box, side, reach = self.box, extent(pile), TOLERANCES.row_pitch * self.em
        near = ruling.level.between(box.y0 - reach, box.y1 + reach)
        own = [
            rule for rule in near if rule.share_of(self.values[0].x0, box.x1) > TOLERANCES.full_rule
        ]
        if any(rule.share_of(side.x0, side.x1) > 0.5 for rule in own):
            return True
        has_stub = box.x0 < self.values[0].x0 - self.em and any(p.kind is Kind.TEXT for p in inside)
        if len(own) > 1 and (has_stub or side.x0 > box.x0):
            return False
        heights = {line[0].y for line in phrases_to_lines(inside)}
        level = sum(
            any(abs(p.y - y) <= TOLERANCES.aligned * self.em / 2 for y in heights) for p in pile
        )
        return level >= (0.8 if has_stub else 0.3) * len(pile)

    def add_last_label(self, lines: list[Line], ruling: Ruling) -> None:
        """Takes in the lines over which the label of the last row wraps."""
        last = max(self.rows, key=lambda row: row[0].y)[0]
        for line in _lines_beyond(self.box, lines, 1, self.em):
            first, box = line[0], self.box
            closed = ruling.goes_across(first.y, first.y + 2 * self.em, box.x0, box.x1)
            if (
                first.y - last.y > TOLERANCES.leading * self.em
                or line[-1].x1 > self.values[0].x0
                or self.role_of(line) is not _Role.LABEL
                or ruling.goes_across(last.y, first.y, box.x0, box.x1)
                or not (
                    closed or carries_on(last.text, first.text) or first.y - last.y < 0.8 * self.em
                )
            ):
                return
            self.box, last = enclose([box, extent(line)]), first


def value_columns(lines: list[Line]) -> Columns:
    """The columns of figures. Where there are none, all columns but the first."""
    rows = [line for line in lines if are_values([phrase.kind for phrase in line[1:]])]
    columns = lines_to_columns(rows or [line for line in lines if len(line) > 1] or lines)
    return Columns(
        [column for column in columns[1:] if column.holds_figures] or columns[1:] or columns
    )


def _with_header(
    box: Box, body: _Body, lines: list[Line], lattices: list[Box], ruling: Ruling
) -> Box:
    top = box
    inside = phrases_to_lines(phrases_within(lines, box))
    headed = any(body.role_of(line) is _Role.HEADS for line in inside[: TOLERANCES.header_lines])
    above = list(_lines_above(box, body, lines))
    last = inside[0][0].y
    for index, line in enumerate(above):
        first, last_above = line[0], above[-1][0].y - 2 * body.em
        if first.y >= top.y0:
            last = min(last, first.y)
            continue
        frame = next((b for b in lattices if b.contains(line[-1].x, line[-1].y)), None)
        ruled_below = ruling.goes_across(first.y, last, box.x0, box.x1)
        ruled_above = ruling.goes_across(last_above, first.y, box.x0, box.x1)
        role = body.role_of(line)
        if frame and not headed:
            top, headed = enclose([top, frame]), True
        elif not headed:
            if role is _Role.HEADS or _is_sole_head(line, body):
                top, headed = enclose([top, extent(line)]), True
            elif index >= TOLERANCES.lines_between_rows:
                break
        elif _goes_on_upwards(line, box, body, last - first.y, ruled_below, ruled_above):
            top = enclose([top, extent(line)])
        else:
            break
        last = first.y
    return top


def _lines_above(box: Box, body: _Body, lines: list[Line]) -> Iterator[Line]:
    """The lines that could still be the table's, up to a caption, a paragraph or a wide gap."""
    last = box.y0 + body.em / 2
    for count, line in enumerate(_lines_beyond(box, lines, -1, body.em)):
        reach = TOLERANCES.row_pitch * body.em * (2 if line[-1].turned else 1)
        if (
            count >= TOLERANCES.header_lines
            or last - line[0].y > reach
            or body.role_of(line) is _Role.OTHER
            or (len(line) == 1 and line[0].size > TOLERANCES.title_size * body.em)
        ):
            return
        yield line
        last = line[0].y


def _is_sole_head(line: Line, body: _Body) -> bool:
    return len(body.values) == 1 and line[0].x > body.values[0].x0 - body.em


def _goes_on_upwards(
    line: Line, box: Box, body: _Body, pitch: float, ruled_below: bool, ruled_above: bool
) -> bool:
    """Whether the line above a header is more of it, and not the title or a unit line."""
    first, start = line[0], body.values[0].x0
    starts_in_stub = first.x0 < (box.x0 + start) / 2
    if (starts_in_stub and first.x1 > body.values[0].x1) or body.role_of(line) is _Role.ROW:
        return False
    if ruled_below:
        return (ruled_above and not starts_in_stub) or (ruled_above and len(line) > 2)
    if pitch > (TOLERANCES.row_pitch if ruled_above else 1.5 * TOLERANCES.leading) * body.em:
        return False
    if len(line) > 1:
        return True
    if pitch < body.em or (ruled_above and not starts_in_stub):
        return True
    if starts_in_stub:
        return ruled_above and first.x1 < start
    off_table = abs(first.x - box.centre[0])
    return off_table > abs(first.x - (start + box.x1) / 2) / 2 + body.em and not is_unit_line(
        first.text
    )
