"""A region's rows to a table: the grid that a reader sees, not the one that the typist used."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from statmill.lexicon import load_lexicon
from statmill.model.layout import Cell, Table
from statmill.tables.kinds import counts_columns
from statmill.tables.sheets.records import labels_first, with_serial_dates, without_empty_parents
from statmill.tables.sheets.rows import Region, is_figure, is_numeral, is_unit_row, is_year
from statmill.tables.sheets.spreading import spread_groups, spread_units
from statmill.tables.structure import cells_to_table

Grid = list[list[Cell]]
"""Rows of cells. A cell's own `row` is not kept up to date until `_numbered`."""

STEP_INDENT = 2.0
"""In multiples of the type size: what a label's move to the next column counts as."""
SAMPLE_ROWS = 500
"""About how many rows of a long table are looked at to tell labels from values."""
STACKED_DOUBT = "several figures are stacked in one cell, and their labels do not match"

_MARK = re.compile(r"[\[(]?([^\W\d_]{1,2}|[*†‡§#]{1,3})[\])]?|[\[(]?\d{1,2}[)/\]]|\[\w+ \d+\]")


def region_to_table(region: Region) -> Table:
    depth = len(region.header)
    grid = _close_up_rows([list(row.cells) for row in (*region.header, *region.body)])
    grid = _attach_marks(grid, depth)
    values = _value_columns(grid[depth:])
    grid = _fold_staircase(grid, depth, min(values, default=0))
    grid = _close_up_columns(grid, depth, min(values, default=0))
    values = _value_columns(grid[depth:])
    depth -= _opens_units(grid, depth, values)
    header = spread_groups(grid[:depth], values)
    body = [spread_units(_unindented_banner(row, values), values) for row in grid[depth:]]
    body = [part for row in body for part in _unstack(row)]
    grid, stub_cols = labels_first(header, with_serial_dates(header, body))
    # Under a group's heading, a row of figures may be a header too: ages, or the columns' numbers.
    is_sure = bool(header) and all(cell.col_span == 1 for cell in header[-1][1:])
    is_sure = is_sure and not counts_columns([cell.text for cell in body[0]])
    header_rows = depth if is_sure else None
    table = cells_to_table(_numbered(grid), header_rows=header_rows, stub_cols=stub_cols)
    return without_empty_parents(table, region.body)


def _value_columns(body: Grid) -> list[int]:
    """Those that hold mostly figures, from the first after a column of labels."""
    filled: Counter[int] = Counter()
    figures: Counter[int] = Counter()
    for row in body[:: len(body) // SAMPLE_ROWS + 1]:
        for cell in row:
            figures[cell.col] += is_figure(cell)
            filled[cell.col] += len(row) > 1 and (cell is row[0] or not is_numeral(cell))
    numeric = sorted(col for col in figures if 2 * figures[col] > filled[col])
    first_label = min((+filled).keys() - set(numeric), default=-1)
    return [col for col in numeric if col > first_label] or numeric


def _close_up_rows(grid: Grid) -> Grid:
    """Count each `row_span` in rows that hold something."""
    indexes = [row[0].row for row in grid]
    return [
        [
            replace(cell, row_span=bisect_left(indexes, cell.row + cell.row_span) - at)
            if cell.row_span > 1
            else cell
            for cell in row
        ]
        for at, row in enumerate(grid)
    ]


def _attach_marks(grid: Grid, depth: int) -> Grid:
    """Give the note marks that have a column to themselves to the cells on their left."""
    headed = {cell.col for row in grid[:depth] for cell in row if cell.text}
    first = min(headed, default=0)
    below: dict[int, list[bool]] = defaultdict(list)
    for row in grid[depth:]:
        for left, cell in zip([None, *row], row, strict=False):
            if cell.col not in headed:
                is_mark = bool(
                    left and left.col >= first and is_figure(left) and _MARK.fullmatch(cell.text)
                )
                below[cell.col].append(is_mark or not cell.text)
    mark_cols = {col for col, marks in below.items() if depth and all(marks)}

    def attached(row: list[Cell]) -> list[Cell]:
        kept: list[Cell] = []
        for cell in row:
            if cell.text and cell.col not in mark_cols:
                kept.append(cell)
            elif kept:
                marks = (cell.text,) if cell.text else cell.marks
                kept[-1] = replace(kept[-1], marks=kept[-1].marks + marks)
        return kept

    return list(map(attached, grid))


def _fold_staircase(grid: Grid, depth: int, first_value: int) -> Grid:
    """Labels that step through several columns, one to a row, are one column with indents."""
    stubs = [[cell for cell in row if cell.col < first_value] for row in grid[depth:]]
    columns = sorted({cell.col for stub in stubs for cell in stub})
    paired = {
        (left.col, right.col)
        for stub in stubs
        for left, right in pairwise(stub)
        if not _leads_in(left.text)
    }
    tall = {cell.col for stub in stubs for cell in stub if cell.row_span > 1}
    steps = [col for col in columns if not any(col <= left for left, _ in paired)]
    if len(steps) < 2 or tall.intersection(steps[:-1]):
        return grid

    def folded(row: list[Cell]) -> list[Cell]:
        on_steps = [cell for cell in row if steps[0] <= cell.col <= steps[-1]]
        if not on_steps:
            return row
        last = on_steps[-1]
        label = replace(
            last,
            col=steps[0],
            col_span=max(last.col + last.col_span, steps[-1] + 1) - steps[0],
            text=" ".join(cell.text for cell in on_steps if not _leads_in(cell.text)) or last.text,
            indent=last.indent + STEP_INDENT * bisect_left(steps, last.col),
        )
        return [label if cell is last else cell for cell in row if cell not in on_steps[:-1]]

    return list(map(folded, grid))


def _leads_in(text: str) -> bool:
    return load_lexicon()["of_which"].is_all_of(text) or not any(map(str.isalnum, text))


def _close_up_columns(grid: Grid, depth: int, first_value: int) -> Grid:
    """Keep the fewest columns that leave every cell one: no spacers, and no merged padding."""
    spans = {
        (cell.col + cell.col_span, cell.col)
        for at, row in enumerate(grid)
        for cell in row
        if at < depth or cell.col < first_value or any(map(is_figure, row)) or len(row) > 1
    }
    kept: list[int] = []
    for end, start in sorted(spans):
        if not kept or kept[-1] < start:
            kept.append(end - 1)

    def moved(cell: Cell) -> Cell:
        col = min(bisect_left(kept, cell.col), len(kept) - 1)
        span = max(bisect_left(kept, cell.col + cell.col_span) - col, 1)
        is_still = (col, span) == (cell.col, cell.col_span)
        return cell if is_still else replace(cell, col=col, col_span=span)

    return [list(map(moved, row)) for row in grid] if kept else grid


def _opens_units(grid: Grid, depth: int, values: Sequence[int]) -> bool:
    """Whether the header ends in the first of several rows of units, each for its own section."""

    def gives_units(row: list[Cell]) -> bool:
        cells = [cell for cell in row if cell.col in values]
        return not any(map(is_figure, cells)) and is_unit_row(cells)

    return depth > 1 and gives_units(grid[depth - 1]) and any(map(gives_units, grid[depth:]))


def _unindented_banner(row: list[Cell], values: Sequence[int]) -> list[Cell]:
    """Spaces before a heading across the table centre it, and say nothing of its rank."""
    is_banner = len(row) == 1 and row[0].col + row[0].col_span > min(values, default=0) > row[0].col
    return [replace(row[0], indent=0.0)] if is_banner else row


def _unstack(row: list[Cell]) -> Grid:
    """One row for each line, where a typist put several rows' figures in one row of cells."""
    parts = [
        [replace(cell, text=line) for line in cell.text.split("\n")]
        for cell in row
        if "\n" in cell.text
    ]
    stacked = {
        lines[0].col: lines
        for lines in parts
        if all(is_figure(line) or is_year(line) for line in lines)
        and not lines[0].text.endswith("-")
        and all(line.text[0] not in "([" for line in lines[1:])
    }
    if not stacked:
        return [row]
    depth = max(map(len, stacked.values()))
    if len(parts) < len(row) or any(len(lines) != depth for lines in parts):
        return [[_in_doubt(cell) if cell.col in stacked else cell for cell in row]]
    return [
        [replace(line, ref=f"{line.ref}, line {at}") for line in lines]
        for at, lines in enumerate(zip(*parts, strict=True), 1)
    ]


def _in_doubt(cell: Cell) -> Cell:
    return replace(cell, text=cell.text.replace("\n", "; "), doubt=STACKED_DOUBT)


def _numbered(grid: Sequence[Sequence[Cell]]) -> list[Cell]:
    """The cells with their rows' numbers, on one line each, indented from their column's edge."""
    edges: dict[int, float] = {}
    for cell in (cell for row in grid for cell in row):
        edges[cell.col] = min(cell.indent, edges.get(cell.col, cell.indent))
    return [
        replace(
            cell, row=at, text=cell.text.replace("\n", " "), indent=cell.indent - edges[cell.col]
        )
        for at, row in enumerate(grid)
        for cell in row
    ]
