"""Lines and tables in reading order to blocks, each table with its title, unit and notes."""

import re
from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from statmill.lexicon import load_lexicon
from statmill.model.layout import Block, BlockKind, Cell, Table
from statmill.tables.folds import unfold
from statmill.tables.kinds import Kind, kind_of
from statmill.tables.sheets.lines import Line, is_note, is_only_unit, is_prose
from statmill.tables.sheets.regions import cells_to_regions
from statmill.tables.sheets.rows import Region
from statmill.tables.sheets.tidying import region_to_table
from statmill.tables.wording import opens_caption, opens_note

TITLE_LINES = 10
"""The most lines that a title takes, with the settings that a database prints under it."""

_BULLET = re.compile(r"([-•·▪–]|\d{1,2}[.)]) ")
_SETTING = re.compile(r"[^:]{1,40}: ")
_TEXT_KINDS = (BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.CAPTION, BlockKind.LIST)


def cells_to_items(cells: Sequence[Cell]) -> list[Line | Table]:
    """A sheet's cells, or those of a Word table, as the lines and tables that they hold."""
    items: list[Line | Table] = []
    for item in cells_to_regions(cells):
        if isinstance(item, Region):
            table = region_to_table(item)
            items += unfold(table) if table.stub_cols else [table]
        else:
            items.append(item)
    return items


def items_to_blocks(items: Sequence[Line | Table], page: int) -> tuple[Block, ...]:
    items = _with_notes_marked(items)
    places = [at for at, item in enumerate(items) if isinstance(item, Table)]
    tables: list[Table] = []
    for at in places:
        above = _lines_from(items, range(at - 1, -1, -1))
        chosen = _title_lines(above)
        for distance in chosen:
            items[at - 1 - distance] = replace(above[distance], kind=BlockKind.CAPTION)
        continues = bool(tables) and all(map(_is_footnote, above))
        table = _captioned(items, at, [above[distance].text for distance in sorted(chosen)[::-1]])
        if continues:
            table = replace(table, title=tables[-1].title, unit_line=tables[-1].unit_line)
        tables.append(table)
    for at, table in zip(places, _as_panels(tables), strict=True):
        items[at] = table
    return tuple(_item_to_block(item, page, order) for order, item in enumerate(items))


def _with_notes_marked(items: Sequence[Line | Table]) -> list[Line | Table]:
    """Notes follow a table or each other. In a sheet, one may run on over several rows."""
    marked: list[Line | Table] = []
    for item in items:
        last = marked[-1] if marked else None
        in_notes = isinstance(last, Line) and last.kind is BlockKind.FOOTNOTE
        if isinstance(item, Line) and item.kind in (BlockKind.PARAGRAPH, BlockKind.LIST):
            runs_on = in_notes and not (item.apart or item.bold or opens_caption(item.text))
            if runs_on or ((in_notes or isinstance(last, Table)) and is_note(item.text)):
                item = replace(item, kind=BlockKind.FOOTNOTE)
        marked.append(item)
    return marked


def _is_footnote(line: Line) -> bool:
    return line.kind is BlockKind.FOOTNOTE


def _lines_from(items: Sequence[Line | Table], places: range) -> list[Line]:
    """The lines at these places, up to the first table."""
    run = takewhile(lambda item: isinstance(item, Line), (items[at] for at in places))
    return [item for item in run if isinstance(item, Line)]


def _title_lines(above: Sequence[Line]) -> list[int]:
    """Which of the lines above a table, counted from the nearest, give its title and unit."""
    near = [
        (distance, line)
        for distance, line in enumerate(takewhile(lambda one: one.kind in _TEXT_KINDS, above))
        if distance < TITLE_LINES and not _is_remark(line)
    ]
    for count, (_, line) in enumerate(near, 1):
        if line.kind is BlockKind.CAPTION or opens_caption(line.text):
            return [distance for distance, _ in near[:count]]
        if line.kind is BlockKind.HEADING:
            break
    chosen, has_name = [], False
    for distance, line in near:
        chosen.append(distance)
        is_addition = is_only_unit(line.text) or line.text[0] == "(" or _SETTING.match(line.text)
        has_name = has_name or not is_addition or line.kind is BlockKind.HEADING
        if has_name and line.apart:
            break
    return chosen


def _is_remark(line: Line) -> bool:
    if line.kind is not BlockKind.PARAGRAPH or opens_caption(line.text):
        return line.kind is BlockKind.LIST
    lexicon = load_lexicon()
    dates_file = any(lexicon[kind].begins(line.text) for kind in ("exported", "published"))
    return dates_file or is_prose(line.text) or opens_note(line.text)


def _captioned(items: Sequence[Line | Table], at: int, caption: Sequence[str]) -> Table:
    table = items[at]
    assert isinstance(table, Table)
    below = _lines_from(items, range(at + 1, len(items)))
    notes = [line.text for line in takewhile(_is_footnote, below)]
    # A Word document keeps its footnotes at the end, far from the table that refers to them.
    marks = {mark for cell in table.cells for mark in cell.marks}
    last = takewhile(_is_footnote, _lines_from(items, range(len(items) - 1, at, -1)))
    notes += reversed([one.text for one in last if one.text.split()[0] in marks])
    return replace(
        table,
        title=" ".join(text for text in caption if not is_only_unit(text)),
        unit_line=" ".join(filter(is_only_unit, caption)),
        notes=tuple(dict.fromkeys(notes)),
    )


def _as_panels(tables: Sequence[Table]) -> list[Table]:
    """Tables under one title share the notes below the last, and their corners tell them apart."""
    corners: dict[str, set[str]] = {}
    for table in tables:
        corners.setdefault(table.title, set()).add(_corner(table))
    panels: list[Table] = []
    for table, after in reversed(list(zip(tables, [*tables[1:], None], strict=False))):
        shares_notes = after is not None and after.title == table.title and not table.notes
        name = _corner(table) if len(corners[table.title]) > 1 else ""
        title = ": ".join(filter(None, (table.title, name)))
        panels.append(
            replace(table, title=title, notes=panels[-1].notes if shares_notes else table.notes)
        )
    return panels[::-1]


def _corner(table: Table) -> str:
    """The stub's heading, unless it is a period, which dates the panel and does not name it."""
    header = takewhile(lambda cell: cell.row < table.header_rows, table.cells)
    text = " ".join(cell.text for cell in header if cell.col < table.stub_cols)
    return "" if kind_of(text[:4]) is Kind.PERIOD else text


def _item_to_block(item: Line | Table, page: int, order: int) -> Block:
    if isinstance(item, Table):
        return Block(page, BlockKind.TABLE, item.title, order=order, table=item)
    kind = item.kind
    if kind is BlockKind.PARAGRAPH and _BULLET.match(item.text) and not item.bold:
        kind = BlockKind.LIST
    elif kind is BlockKind.PARAGRAPH and item.bold and not is_prose(item.text):
        kind = BlockKind.HEADING
    return Block(page, kind, item.text, order=order)
