"""A first view of a table's columns, and what a line looks like against them."""

from enum import Enum, auto

from statmill.tables.grid.columns import Columns
from statmill.tables.grid.phrases import Line
from statmill.tables.grid.piles import lines_to_piles
from statmill.tables.kinds import Kind, are_values, counts_columns
from statmill.tables.wording import stands_outside


class Role(Enum):
    ROW = auto()
    HEADS = auto()
    """The heads of several columns, or of the only one."""
    LABEL = auto()
    """A wrapped label, a heading between rows, or one head over many columns."""
    OTHER = auto()
    """A caption, a note or running text."""


class Outline:
    """Where the stub ends and the values stand, judged by the rows of figures among some lines."""

    def __init__(self, lines: list[Line]) -> None:
        rows = [line for line in lines if are_values([phrase.text for phrase in line[1:]])]
        columns = lines_to_piles(rows or [line for line in lines if len(line) > 1] or lines)
        figures = [column for column in columns[1:] if column.holds_figures]
        self.has_figures = bool(figures)
        self.values = Columns(figures or columns[1:] or columns)
        self._labels = Columns(column for column in columns if column not in self.values.all)
        self.start = self.values[0].x0
        """Where the first column of values begins."""
        self.stub_end = max((c.x1 for c in columns if c.x1 <= self.start), default=self.start)
        # Near the stub there may be more of a long label, unless the only head has to be there.
        self._gutter = (self.stub_end + self.start) / 2 if len(self.values) > 1 else self.stub_end

    def cells(self, line: Line) -> Line:
        """The phrases of a line that stand over the values, or in the gutters beside them."""
        return [
            phrase
            for phrase in line
            if (phrase.kind is not Kind.TEXT and phrase.x0 >= self.start)
            or (phrase.x1 > self.start and self.values.touched(phrase.x0, phrase.x1))
            or (
                phrase.x0 > self.stub_end
                and phrase.x > self._gutter
                and not self._labels.touched(phrase.x0, phrase.x1)
            )
        ]

    def role_of(self, line: Line) -> Role:
        cells = self.cells(line)
        if line[0].kind is Kind.TEXT and stands_outside(line[0].text):
            return Role.OTHER
        spans = [len(self.values.touched(phrase.x0, phrase.x1)) for phrase in cells]
        if any(
            p.prose and (p.x0 < self.stub_end or span > 1)
            for p, span in zip(cells, spans, strict=True)
        ):
            return Role.OTHER
        kinds = [phrase.kind for phrase in cells]
        # Without thousands separators, a lone figure may look like a year.
        like_a_year = (
            kinds == [Kind.PERIOD] and len(line) > 1 == len(self.values) and not line[-1].bold
        )
        if (are_values([phrase.text for phrase in cells]) or like_a_year) and 2 * spans.count(
            1
        ) >= len(cells):
            return Role.HEADS if counts_columns([phrase.text for phrase in line]) else Role.ROW
        own = [
            phrase for phrase in cells if phrase.x0 > self.stub_end - phrase.size or len(line) > 1
        ]
        is_heads = len(own) > 1 or (own and (len(line) > 1 or len(self.values) == 1))
        return Role.HEADS if is_heads else Role.LABEL
