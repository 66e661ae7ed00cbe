"""A long list that is printed in blocks side by side, each under the same heads."""

from collections import defaultdict
from itertools import pairwise

from msgspec.structs import replace

from statmill.model.layout import Cell, Table
from statmill.tables.structure import cells_to_table


def unfold(table: Table) -> list[Table]:
    """One table for each block that starts with the heading of the stub again."""
    heads: dict[int, list[str]] = defaultdict(list)
    for cell in table.cells:
        if cell.row < table.header_rows:
            for col in range(cell.col, cell.col + cell.col_span):
                heads[col].append(cell.text)
    width = max(heads, default=0) + 1
    starts = [col for col in range(width) if heads[col][-1:] == heads[0][-1:] and heads[col]]
    blocks = list(pairwise([*starts, width]))
    if len(blocks) < 2 or any(stop - start <= table.stub_cols for start, stop in blocks):
        return [table]
    return [_block(table, start, stop) for start, stop in blocks]


def _block(table: Table, start: int, stop: int) -> Table:
    cells: list[Cell] = [
        replace(cell, col=cell.col - start, col_span=min(cell.col_span, stop - cell.col))
        for cell in table.cells
        if start <= cell.col < stop
    ]
    return cells_to_table(
        cells,
        header_rows=table.header_rows,
        title=table.title,
        unit_line=table.unit_line,
        notes=table.notes,
    )
