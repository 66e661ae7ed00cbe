"""Cut a sheet into lines of text and the rows of its tables."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, takewhile

from msgspec.structs import replace

from statmill.lexicon import load_lexicon
from statmill.model.layout import BlockKind, Cell
from statmill.tables.sheets.lines import Line, is_note, is_prose
from statmill.tables.sheets.rows import (
    AXIS_LENGTH,
    Region,
    Row,
    cells_to_rows,
    is_axis,
    is_figure,
    is_text_line,
    is_unit_row,
    is_year,
    row_to_lines,
)
from statmill.tables.sheets.series_details import without_series_details
from statmill.tables.wording import opens_caption

LOOK_AHEAD = 8
"""How many rows of figures show which columns a header has to stand over."""
LABEL_SHARE = 0.8
"""A column with at least this share of words is the stub of a table of its own."""
LIST_ROWS = 3
"""Fewer names with one number each, under no header, are details such as a row count."""


def cells_to_regions(cells: Sequence[Cell]) -> list[Line | Region]:
    """In reading order: down the sheet, and from left to right where tables stand side by side."""
    rows = cells_to_rows(cells)
    if halves := _side_by_side(rows):
        return [item for half in halves for item in cells_to_regions(half)]
    regions, below = _stacked(rows)
    if not regions and len(rows) > 1 and 2 * sum(len(row.cells) > 1 for row in rows) > len(rows):
        return [Region(body=rows)]
    items: list[Line | Region] = []
    for region in map(without_series_details, regions):
        own_rows = [*region.above, *region.header, *region.body]
        if len(regions) > 1 and (halves := _side_by_side(own_rows)):
            items += (item for half in halves for item in cells_to_regions(half))
        elif _is_details(region):
            items += _lines(own_rows)
        else:
            items += [*_lines(region.above), region]
        items += _lines(region.notes, BlockKind.FOOTNOTE)
    follows_table = any(isinstance(item, Region) for item in items)
    return items + _lines(below, BlockKind.FOOTNOTE if follows_table else BlockKind.PARAGRAPH)


def _lines(rows: Sequence[Row], kind: BlockKind = BlockKind.PARAGRAPH) -> list[Line]:
    return [line for row in rows for line in row_to_lines(row, kind)]


def _is_details(region: Region) -> bool:
    rows = region.body
    return not region.header and len(rows) < LIST_ROWS and all(len(r.cells) <= 2 for r in rows)


def _stacked(rows: Sequence[Row]) -> tuple[list[Region], list[Row]]:
    """The tables from top to bottom, and the rows below the last."""
    regions: list[Region] = []
    gap: list[Row] = []
    for index, row in enumerate(rows):
        follows_data = bool(regions) and not gap
        ahead = rows[index + 1 : index + LOOK_AHEAD]
        if follows_data and _only_looks_like_years(row, regions[-1].body[-1]):
            regions[-1].body.append(replace(row, figures=regions[-1].body[-1].figures))
        elif not _holds_data(row, ahead, follows_data) or _numbers_columns(row, gap, index):
            gap.append(row)
        elif follows_data and not (row.apart and _leaves_columns(regions[-1], row)):
            regions[-1].body.append(row)
        else:
            run = takewhile(lambda below: below.figures, ahead)
            columns = row.figures.union(*(below.figures for below in run))
            _close_gap(regions, gap, row, _value_columns(columns, row))
            gap = []
    if regions:
        gap = _take_last_rows(regions[-1], gap)
    return regions, gap


def _only_looks_like_years(row: Row, above: Row) -> bool:
    if row.figures or row.apart or len(row.cells) != len(above.cells):
        return False
    cells = [cell for cell in row.cells if cell.col in above.figures]
    return bool(cells) and all(map(is_year, cells)) and not is_axis(cells)


def _holds_data(row: Row, ahead: Sequence[Row], follows_data: bool) -> bool:
    if not row.figures or (is_text_line(row) and (row.apart or not follows_data)):
        return False
    if follows_data and not row.apart:
        return True
    # A header may have a few numbers among its words, as `0 | 1-4 | 5-9` has.
    below = next((other.figures for other in ahead if other.figures), frozenset())
    words = {cell.text for cell in row.cells if cell.col in below - row.figures}
    return len(words) <= len(row.figures)


def _numbers_columns(row: Row, gap: Sequence[Row], index: int) -> bool:
    """Whether a first row of figures counts up, as ages or deciles do, under no other header."""
    numbers = [int(cell.text) for cell in row.cells if cell.text.isdecimal()]
    is_first = (bool(gap) or index == 0) and all(len(one.cells) < len(numbers) for one in gap)
    steps = {second - first for first, second in pairwise(numbers)}
    return is_first and len(numbers) == len(row.figures) >= AXIS_LENGTH and steps == {1}


def _value_columns(columns: frozenset[int], row: Row) -> frozenset[int]:
    """Without the codes that stand left of the row's label."""
    label = next((cell.col for cell in row.cells if cell.col not in columns), 0)
    return frozenset(col for col in columns if col > label) or columns


def _leaves_columns(region: Region, row: Row) -> bool:
    known = {
        col
        for other in (*region.header, *region.body[-LOOK_AHEAD:])
        for cell in other.cells
        for col in range(cell.col, cell.col + cell.col_span)
    }
    return known.isdisjoint(row.figures)


def _close_gap(regions: list[Region], gap: list[Row], row: Row, columns: frozenset[int]) -> None:
    """Decide whether `row`, the first with figures after `gap`, starts a table or continues one."""
    start = _header_start(gap, columns)
    if regions and not _ends_table(regions[-1], gap, start, row, columns):
        _extend(regions[-1], [*gap, row])
        return
    above = _take_last_rows(regions[-1], gap[:start]) if regions else gap[:start]
    depth = _header_depth(gap[start:], columns)
    regions.append(Region(above, gap[start : start + depth]))
    _extend(regions[-1], [*gap[start + depth :], row])


def _extend(region: Region, rows: Sequence[Row]) -> None:
    for row in rows:
        (region.notes if _is_aside(row) else region.body).append(row)


def _is_aside(row: Row) -> bool:
    """Whether a text among a table's rows is a footnote or a remark, and no section's heading."""
    text, is_over_values = row.cells[0].text, row.cells[0].col > 0
    if len(row.cells) > 1 or row.figures:
        return False
    is_remark = is_prose(text) or load_lexicon()["note"].occurs_in(text)
    return is_note(text, among_rows=True) or (is_over_values and is_remark)


def _header_depth(rows: Sequence[Row], columns: frozenset[int]) -> int:
    """Below the last row that names columns come the first section's heading and unit."""
    for depth in range(len(rows), 1, -1):
        labels = rows[depth - 1].over(columns)
        is_partial = len(labels) < len(columns)
        is_first_row = len(labels) < len(rows[depth - 1].cells) and all(map(is_year, labels))
        if is_first_row and len(rows[depth - 2].over(columns)) >= len(labels):
            continue
        if labels and not (is_partial and (is_unit_row(labels) or _is_banner(labels, columns))):
            return depth
    return min(len(rows), 1)


def _is_banner(labels: Sequence[Cell], columns: frozenset[int]) -> bool:
    return len(labels) == 1 and labels[0].col_span > 1 and labels[0].col <= min(columns)


def _header_start(gap: Sequence[Row], columns: frozenset[int]) -> int:
    """The place in `gap` of the header's first row, or its length if it holds no header."""
    start = len(gap)
    for index in reversed(range(len(gap))):
        row, labels = gap[index], gap[index].over(columns)
        if labels and labels[0].col > max(columns) and is_prose(labels[0].text):
            continue
        below = gap[start] if start < len(gap) else None
        if opens_caption(row.cells[0].text) or (below and not labels):
            break
        if labels and _joins_header(row, labels, below, columns):
            start = index
        elif below:
            break
    return start


def _joins_header(
    row: Row, labels: Sequence[Cell], below: Row | None, columns: frozenset[int]
) -> bool:
    first = labels[0]
    if is_prose(first.text) or (len(row.cells) == 2 and row.cells[0].text.endswith(":")):
        return False
    if len(labels) > 1:
        return True
    if below is None:
        return len(columns) == 1 or first.col_span == 1 or len(row.cells) > 1
    if is_unit_row(below.over(columns)) and len(below.over(columns)) == 1:
        return not below.apart
    # One text above a header is a title, a unit or a setting, unless it is placed as a group is.
    is_setting = len(row.cells) > 1 and len(below.cells) > len(below.over(columns))
    is_placed = first.col_span > 1 or first.col > min(columns) or len(row.cells) > 1
    return not (below.apart or is_unit_row(labels) or (is_setting and first.col_span == 1)) and (
        is_placed or is_year(first)
    )


def _ends_table(
    region: Region, gap: Sequence[Row], start: int, row: Row, columns: frozenset[int]
) -> bool:
    if _leaves_columns(region, row) or any(opens_caption(one.cells[0].text) for one in gap):
        return True
    has_notes = any(is_note(one.cells[0].text, True) for one in gap)
    if has_notes and 2 * len(row.figures) < len(region.body[-1].figures):
        return True
    known = {cell.text for one in region.header for cell in one.over(columns)}
    return any(
        _heads_table(gap[index], columns, known, set_off=index > 0 or gap[index].apart)
        for index in range(start, len(gap))
    )


def _heads_table(row: Row, columns: frozenset[int], known: Collection[str], set_off: bool) -> bool:
    """Whether a row amid figures heads columns, and is no unit, section or row of remarks."""
    labels = row.over(columns)
    texts = {cell.text for cell in labels}
    if len(texts) < min(2, len(columns)):
        return False
    if texts.issubset(known):
        return not is_unit_row(labels) or len(known) == len(texts)
    if all(map(is_year, labels)) and len(row.cells) > len(labels):
        return is_axis(labels)
    is_styled = len(row.cells) == len(labels) or all(cell.bold for cell in labels)
    return (set_off or is_styled or is_axis(labels)) and not is_unit_row(labels)


def _take_last_rows(region: Region, gap: list[Row]) -> list[Row]:
    """Give a table the rows under it that have words, or nothing, for figures. Returns the rest."""
    columns = {cell.col for cell in region.body[-1].cells}

    def belongs(row: Row) -> bool:
        is_text = is_text_line(row) or is_note(row.cells[0].text, among_rows=True)
        return not (row.apart or is_text) and sum(cell.col in columns for cell in row.cells) > 1

    taken = list(takewhile(belongs, gap))
    region.body += taken
    return gap[len(taken) :]


def _side_by_side(rows: Sequence[Row]) -> tuple[list[Cell], list[Cell]] | None:
    """The cells on each side of the first empty column that parts two things."""
    columns: dict[int, list[Cell]] = defaultdict(list)
    for row in rows:
        for cell in row.cells if len(row.cells) > 1 else ():
            columns[cell.col].append(cell)
    for col in _after_gutters(columns):
        if _stands_alone(col, columns[col], rows):
            cells = [cell for row in rows for cell in row.cells]
            return [c for c in cells if c.col < col], [c for c in cells if c.col >= col]
    return None


def _after_gutters(columns: dict[int, list[Cell]]) -> Iterator[int]:
    end = None
    for col in sorted(columns):
        if end is not None and col > end:
            yield col
        end = max(end or 0, col + max(cell.col_span for cell in columns[col]))


def _stands_alone(col: int, cells: Sequence[Cell], rows: Sequence[Row]) -> bool:
    """Whether the column opens a table with a stub of its own, or a text beside the table."""
    labels = {cell.text for cell in cells if not is_figure(cell) and len(cell.text) > 1}
    if sum(not is_figure(cell) for cell in cells) < LABEL_SHARE * len(cells):
        return False
    on_left = sum(any(row.cells[0].col < one < col for one in row.figures) for row in rows)
    on_right = sum(any(one > col for one in row.figures) for row in rows)
    if on_right:
        beside = sum(any(one > col for one in row.figures) and _has(row, col) for row in rows)
        return on_left > 1 and len(labels) > 1 and 2 * len(labels) > beside > 0
    return on_left > 1 and (2 * len(cells) < on_left or any(map(is_prose, labels)))


def _has(row: Row, col: int) -> bool:
    return any(cell.col == col for cell in row.cells)
