"""Tables that go on over pages, or beside and below themselves, with or without their header."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from statmill.lexicon import load_lexicon
from statmill.model.layout import Cell, PageLayout, Table
from statmill.tables.wording import is_bare_caption, opens_caption


def continue_tables(layouts: Iterable[PageLayout]) -> Iterator[PageLayout]:
    """Gives a table that continues the one before it the header and title that it lacks."""
    previous: Table | None = None
    for layout in layouts:
        blocks = []
        for block in layout.blocks:
            if block.table:
                previous = _continued(block.table, previous) if previous else block.table
                block = replace(block, table=previous)
            blocks.append(block)
        if not layout.tables:
            previous = None
        yield replace(layout, blocks=tuple(blocks))


def _continued(table: Table, previous: Table) -> Table:
    header = _header(previous)
    says_so = _only_says_continued(table.title)
    if table.header_rows:
        repeats = [cell.text for cell in _header(table)] == [cell.text for cell in header]
        if not says_so and (table.title or not (repeats or _adjoins(table, previous))):
            return table
    elif (opens_caption(table.title) and not says_so) or _width(previous) != _width(table):
        return table
    return replace(
        table,
        title=previous.title or table.title,
        unit_line=table.unit_line or previous.unit_line,
        carried_header=() if table.header_rows else header,
    )


def _adjoins(table: Table, previous: Table) -> bool:
    """Whether a table stands right under another, as a second panel under one title does."""
    line = previous.cells[-1].box
    if not (table.box and previous.box and line):
        return False
    return 0 <= table.box.y0 - previous.box.y1 < 3 * line.height


def _only_says_continued(title: str) -> bool:
    continued = load_lexicon()["continued"]
    rest = continued.remove_from(title).strip(" ()[].,:-–—")
    return continued.occurs_in(title) and (not rest or is_bare_caption(rest))


def _header(table: Table) -> tuple[Cell, ...]:
    return table.carried_header or tuple(c for c in table.cells if c.row < table.header_rows)


def _width(table: Table) -> int:
    return max((cell.col + cell.col_span for cell in table.cells), default=0)
