"""How the rows of a table nest, by their headings, indents and weight."""

from typing import NamedTuple

from statmill.model.layout import Cell
from statmill.tables.kinds import Kind, kind_of
from statmill.tables.wording import is_total

_STEP = 0.3
"""Ems. The smallest indent that is meant as one: a single space."""


class _Row(NamedTuple):
    number: int
    label: Cell
    heading: bool
    """Whether it has no values of its own."""
    banner: bool
    """Whether it stands over the values, and not in the stub."""


def find_row_parents(body: list[list[Cell]], stub_cols: int) -> tuple[int | None, ...]:
    """For each row of the table, the row that it stands under; nothing if the table is flat."""
    rows = [row for cells in body if (row := _describe(cells, stub_cols))]
    if not rows:
        return ()
    parents: list[int | None] = [None] * (body[-1][0].row + 1)
    valued = [row for row in rows if not row.heading]
    # Where bold rows close their groups as subtotals, weight says nothing about the next rows.
    bold_leads = bool(valued) and valued[0].label.bold and sum(r.label.bold for r in valued) > 1
    open_: list[int] = []
    for index, row in enumerate(rows):
        while open_ and not _stands_under(row, rows[open_[-1]], rows[open_[-1] + 1], bold_leads):
            open_.pop()
        if open_:
            parents[row.number] = rows[open_[-1]].number
        open_.append(index)
    return tuple(parents) if any(parent is not None for parent in parents) else ()


def _describe(cells: list[Cell], stub_cols: int) -> _Row | None:
    first = cells[0]
    if first.col >= stub_cols:
        is_banner = len(cells) == 1 and kind_of(first.text) in (Kind.TEXT, Kind.PERIOD)
        return _Row(first.row, first, True, True) if is_banner else None
    label = max((cell for cell in cells if cell.col < stub_cols), key=lambda cell: cell.col)
    return _Row(first.row, label, cells[-1].col < stub_cols, False)


def _stands_under(row: _Row, above: _Row, eldest: _Row, bold_leads: bool) -> bool:
    """`eldest` is the row that comes right after the one `above`."""
    follows = row is eldest
    if above.banner or row.banner:
        return above.banner and (follows or not row.banner)
    if row.label.col != above.label.col:
        return above.heading and row.label.col > above.label.col
    deeper = row.label.indent - above.label.indent
    lighter = above.label.bold - row.label.bold
    if deeper >= _STEP:
        return above.heading or (lighter >= 0 and not is_total(row.label.text))
    if not above.heading:
        leads = bold_leads and not row.heading and not is_total(above.label.text)
        return leads and deeper > -_STEP and lighter > 0
    if row.heading:
        return lighter > 0 or (follows and lighter == 0)
    # A heading holds the rows that are set like its first one, and their total.
    steps_out = row.label.indent <= eldest.label.indent - _STEP
    heavier = row.label.bold > eldest.label.bold and not is_total(row.label.text)
    return lighter > 0 or not (steps_out or heavier)
