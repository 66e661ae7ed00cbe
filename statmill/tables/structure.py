"""Cells to a table: which rows are its header, which columns its stub, and how its rows nest."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from statmill.model.geometry import enclose
from statmill.model.layout import Cell, Table
from statmill.tables.hierarchy import find_row_parents
from statmill.tables.kinds import Kind, are_values, counts_columns, kind_of


def cells_to_table(
    cells: Iterable[Cell],
    *,
    header_rows: int | None = None,
    title: str = "",
    unit_line: str = "",
    notes: Sequence[str] = (),
) -> Table:
    """Give `header_rows` only where the format or the page's rules state it."""
    ordered = sorted(cells, key=lambda cell: (cell.row, cell.col))
    rows: dict[int, list[Cell]] = defaultdict(list)
    for cell in ordered:
        rows[cell.row].append(cell)
    if header_rows is None:
        header_rows = _count_header_rows(rows)
    body = [row for number, row in rows.items() if number >= header_rows]
    stub_cols = _count_stub_cols(body)
    boxes = [cell.box for cell in ordered if cell.box]
    return Table(
        cells=tuple(ordered),
        box=enclose(boxes) if boxes else None,
        header_rows=header_rows,
        stub_cols=stub_cols,
        row_parents=find_row_parents(body, stub_cols),
        title=title,
        unit_line=unit_line,
        notes=tuple(notes),
    )


def _count_header_rows(rows: dict[int, list[Cell]]) -> int:
    lower = list(rows.values())[len(rows) // 3 :]
    stub_cols = _count_stub_cols(lower)
    end = 0
    for number, row in rows.items():
        cells = [cell for cell in row if cell.col + cell.col_span > stub_cols]
        kinds = [kind_of(cell.text) for cell in cells]
        if number >= end and are_values(kinds) and not _heads_with_figures(row, cells, rows, end):
            return end
        is_section = len(row) == 1 and end > 0 and _names_columns(rows.get(end - 1, []))
        if cells and not is_section:
            end = max(end, *(cell.row + cell.row_span for cell in row))
    first = next(iter(rows.values()), [])
    return max((cell.row + cell.row_span for cell in first), default=0) if len(rows) > 1 else 0


def _names_columns(row: list[Cell]) -> bool:
    return len(row) > 1 and all(cell.col_span == 1 for cell in row[1:])


def _heads_with_figures(
    row: list[Cell], cells: list[Cell], rows: dict[int, list[Cell]], end: int
) -> bool:
    """Heads may be figures too, such as age groups or the numbers of the columns."""
    if counts_columns([cell.text for cell in row]):
        return True
    named = sum(len(above) for number, above in rows.items() if number < end)
    if 2 * named > len(row) + 1 or row[0].row + 1 not in rows:
        return False
    following = rows[row[0].row + 1]
    return (
        (end > 0 and any(c.col_span > 1 for c in rows.get(end - 1, [])))
        or len(cells) == len(row) < len(following)
        or (cells[-1].bold and not following[-1].bold)
    )


def _count_stub_cols(body: list[list[Cell]]) -> int:
    """The columns before the first that holds data. The first is a stub even if it is figures."""
    columns: dict[int, list[Cell]] = defaultdict(list)
    for row in body:
        if len(row) > 1:
            for cell in row:
                columns[cell.col].append(cell)
    order = sorted(columns)
    for place, col in enumerate(order[1:], 1):
        if _holds_data(columns[col]) and not _subdivides(columns[order[place - 1]], columns[col]):
            return order[place - 1] + 1
    return order[0] + 1 if len(order) > 1 else 0


def _holds_data(column: list[Cell]) -> bool:
    kinds = [kind_of(cell.text) for cell in column]
    labels = kinds.count(Kind.TEXT) + kinds.count(Kind.PERIOD) * (len(kinds) > 1)
    return 2 * labels <= len(kinds)


def _subdivides(outer: list[Cell], inner: list[Cell]) -> bool:
    """Numbers of months or quarters that count up beside their year."""
    if not all(kind_of(cell.text) is Kind.PERIOD for cell in outer):
        return False
    numbers = [int(cell.text) for cell in inner if cell.text.isdecimal()]
    steps = sum(b in (a + 1, 1) for a, b in pairwise(numbers))
    return (
        len(numbers) == len(inner) > 2
        and steps == len(numbers) - 1
        and len({c.text for c in outer}) < len(inner)
    )
