"""Tables of records, as databases export them: labels and values in any order of columns."""

from collections.abc import Sequence
from datetime import date, timedelta
from enum import Enum, auto
from itertools import groupby, pairwise

from msgspec.structs import replace

from statmill.lexicon import load_lexicon
from statmill.model.layout import Cell, Table
from statmill.tables.kinds import Kind, kind_of
from statmill.tables.sheets.rows import Row, is_figure, is_range, is_year

FLAG_LENGTH = 3
"""In letters: the longest code that says a value is provisional, estimated or the like."""
SERIAL_EPOCH, SERIAL_DAYS = date(1899, 12, 30), range(10_000, 70_000)
"""From 1927 to 2091: the days whose serial numbers cannot be taken for years."""
RANGE_WEIGHT = 0.6
"""Age groups have a lone number or two among their ranges; forecasts have more than that."""


class Role(Enum):
    LABEL = auto()
    VALUE = auto()
    FLAG = auto()
    REMARK = auto()
    BOOKKEEPING = auto()
    """Row numbers and a database's own settings, which are left out."""


def labels_first(
    header: list[list[Cell]], body: list[list[Cell]]
) -> tuple[list[list[Cell]], int | None]:
    """The rows with their label columns first, and how many those are if the names tell."""
    rows = header + body
    if not header or any(cell.col_span > 1 for row in body for cell in row):
        return rows, None
    columns: dict[int, list[Cell]] = {}
    for cell in (cell for row in body for cell in row):
        columns.setdefault(cell.col, []).append(cell)
    names = _names(header)
    roles = _roles(names, dict(sorted(columns.items())), body)
    order = [col for role in (Role.LABEL, Role.VALUE, Role.REMARK) for col in _of(role, roles)]
    if not _of(Role.VALUE, roles):
        return rows, None
    if not _of(Role.LABEL, roles):
        # Ages and size classes are numbers too, but a period is never their heading.
        is_stubless = len(body) == 1 or kind_of(names.get(min(roles), "")[:4]) is Kind.PERIOD
        return rows, 0 if is_stubless else None
    if any(
        roles[col] is Role.LABEL and names.get(col) == names.get(min(roles), 0) for col in order[1:]
    ):
        return rows, None  # A list folded into blocks side by side, each with its own stub.
    if order == sorted(roles):
        return rows, max(_of(Role.LABEL, roles)) + 1
    places = {col: place for place, col in enumerate([*order, *sorted(names.keys() - roles)])}
    moved = [_reordered(row, places) for row in header]
    moved += (_reordered(_with_flags(row, roles), places) for row in body)
    return moved, len(_of(Role.LABEL, roles))


def with_serial_dates(header: list[list[Cell]], body: list[list[Cell]]) -> list[list[Cell]]:
    """A column of dates that lost its format holds the days since 1900. Write them as dates."""

    def is_serial(cell: Cell) -> bool:
        day = cell.text.removesuffix(".0")
        return day.isdecimal() and int(day) in SERIAL_DAYS

    def as_date(cell: Cell) -> Cell:
        day = SERIAL_EPOCH + timedelta(days=float(cell.text))
        return replace(cell, text=day.isoformat(), stored=None)

    cols = {
        col
        for col, name in _names(header).items()
        if load_lexicon()["period_heading"].is_all_of(name)
        and all(is_serial(c) for row in body for c in row if c.col == col and is_figure(c))
    }
    if not cols:
        return body
    return [[as_date(c) if c.col in cols and is_serial(c) else c for c in row] for row in body]


def _names(header: Sequence[Sequence[Cell]]) -> dict[int, str]:
    names: dict[int, str] = {}
    for cell in (cell for row in header for cell in row):
        names[cell.col] = f"{names.get(cell.col, '')} {cell.text.replace('_', ' ')}".strip()
    return names


def _of(role: Role, roles: dict[int, Role]) -> list[int]:
    return [col for col in roles if roles[col] is role]


def _roles(
    names: dict[int, str], columns: dict[int, list[Cell]], body: Sequence[Sequence[Cell]]
) -> dict[int, Role]:
    roles = {col: _role(names.get(col, ""), cells) for col, cells in columns.items()}
    # Whole numbers before the first words are their codes, if values follow those words.
    words = min(_of(Role.LABEL, roles), default=0)
    values = _of(Role.VALUE, roles)
    for col in (col for col in values if col < words < values[-1]):
        if _are_whole(columns[col]) and not _counts_rows(columns[col], name=""):
            roles[col] = Role.LABEL
    first = min(_of(Role.VALUE, roles), default=0)
    labels = [col for col in _of(Role.LABEL, roles) if col < first]
    records = sum(any(roles[cell.col] is Role.VALUE for cell in row) for row in body)
    for col in (col for col in _of(Role.LABEL, roles) if col >= first):
        name = names.get(col, "")
        is_dimension = len(columns[col]) >= records and not any(map(str.isdigit, name))
        if _names_period_or_unit(name) or (is_dimension and _tells_apart(col, labels, body)):
            labels.append(col)
        else:
            roles[col] = Role.REMARK
    if len(labels) > 1 and _counts_rows(columns[labels[0]], names.get(labels[0], "")):
        roles[labels[0]] = Role.BOOKKEEPING
    return roles


def _role(name: str, cells: Sequence[Cell]) -> Role:
    lexicon = load_lexicon()
    if lexicon["flag_heading"].is_all_of(name) and all(len(c.text) <= FLAG_LENGTH for c in cells):
        return Role.FLAG
    if lexicon["bookkeeping_heading"].is_all_of(name):
        return Role.BOOKKEEPING
    if (
        lexicon["unit_heading"].is_all_of(name)
        and len({cell.text for cell in cells}) < len(cells) / 2
    ):
        return Role.LABEL
    figures = sum(map(is_figure, cells))
    years = sum(map(is_year, cells))
    ranges = sum(map(is_range, cells))
    if 2 * (figures + years) <= len(cells) - RANGE_WEIGHT * ranges:
        return Role.LABEL
    if not figures:
        return Role.VALUE if any(map(str.isdigit, name)) else Role.LABEL
    is_key = _names_period_or_unit(name) or lexicon["key_heading"].occurs_in(name)
    return Role.LABEL if _counts_rows(cells, name) or (is_key and _are_whole(cells)) else Role.VALUE


def _are_whole(cells: Sequence[Cell]) -> bool:
    return all(cell.text.removesuffix(".0").isdecimal() for cell in cells if is_figure(cell))


def _names_period_or_unit(name: str) -> bool:
    lexicon = load_lexicon()
    return any(lexicon[kind].is_all_of(name) for kind in ("span", "period_heading", "unit_heading"))


def _counts_rows(cells: Sequence[Cell], name: str) -> bool:
    if len(cells) < 3 or (name and not load_lexicon()["identifier"].is_all_of(name)):
        return False
    start = 0 if cells[0].text == "0" else 1
    return all(cell.text.rstrip(".") == str(number) for number, cell in enumerate(cells, start))


def _tells_apart(col: int, labels: Sequence[int], body: Sequence[Sequence[Cell]]) -> bool:
    """Whether the column tells rows apart that the labels so far do not."""

    def distinct(cols: Sequence[int]) -> int:
        return len({tuple(cell.text for cell in row if cell.col in cols) for row in body})

    return not labels or distinct([*labels, col]) > distinct(labels)


def _with_flags(row: Sequence[Cell], roles: dict[int, Role]) -> list[Cell]:
    """A flag is a note mark on the value before it, or the sign in its place."""
    cells = {cell.col: cell for cell in row if roles[cell.col] is not Role.FLAG}
    for flag in (cell for cell in row if roles[cell.col] is Role.FLAG):
        values = _of(Role.VALUE, roles)
        col = max((col for col in values if col < flag.col), default=values[0])
        if value := cells.get(col):
            cells[col] = replace(value, marks=(*value.marks, flag.text))
        else:
            cells[col] = replace(flag, col=col)
    return list(cells.values())


def _reordered(row: Sequence[Cell], places: dict[int, int]) -> list[Cell]:
    moved = []
    for cell in row:
        spanned = [
            places[col] for col in range(cell.col, cell.col + cell.col_span) if col in places
        ]
        # A heading over columns that are parted stands over each run of them.
        for _, run in groupby(enumerate(sorted(spanned)), key=lambda pair: pair[1] - pair[0]):
            cols = [col for _, col in run]
            moved.append(replace(cell, col=cols[0], col_span=len(cols)))
    return sorted(moved, key=lambda cell: cell.col)


def without_empty_parents(table: Table, body: Sequence[Row]) -> Table:
    """A record that has no values heads no section, though nothing but its looks says so."""
    if not table.row_parents:
        return table
    opens_with_heading = not body[0].figures and len(body[0].cells) == 1
    empty = {
        row.cells[0].ref
        for row, below in pairwise(body)
        if not (opens_with_heading or _stands_out(row, below, table.stub_cols))
    }
    rows = {cell.row for cell in table.cells if cell.ref in empty}
    rows -= {cell.row for cell in table.cells if cell.col >= table.stub_cols}
    parents: list[int | None] = []
    for parent in table.row_parents:
        parents.append(parents[parent] if parent is not None and parent in rows else parent)
    return replace(table, row_parents=tuple(parents))


def _stands_out(row: Row, below: Row, stub_cols: int) -> bool:
    def looks(cell: Cell) -> tuple[object, ...]:
        ends = cell.text.endswith(":")
        return (
            cell.col,
            cell.col_span,
            cell.bold,
            cell.indent,
            cell.text.isupper(),
            is_year(cell),
            ends,
        )

    is_whole_record = len(row.cells) >= stub_cols > 1 and row.cells[0].col == below.cells[0].col
    return not is_whole_record and (
        row.apart or len(row.cells) != stub_cols or looks(row.cells[0]) != looks(below.cells[0])
    )
