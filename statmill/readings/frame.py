"""A grid as cells of data, each under the path of labels of its row and of its column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from statmill.lexicon import Lexicon
from statmill.model.layout import Cell, Table
from statmill.readings.numbers import Kind, Printed, text_to_printed
from statmill.readings.periods.tokens import YEARS
from statmill.readings.units import Unit, is_only_a_unit, text_to_unit

_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])[-\u00ad]\s+(?=[^\W\d_])")
_DITTO = {'"', "”", "„", "〃", "''", ",,", "»"}


class Level(NamedTuple):
    """One label of a path."""

    text: str
    marks: tuple[str, ...] = ()
    heading: str = ""
    """What stands above it: its stub column's header, or the header level before it."""


Path = tuple[Level, ...]
Entry = tuple[Cell, Printed]


class Row(NamedTuple):
    path: Path
    entries: list[Entry]
    units: dict[int, Unit]
    """By column, what the last row of units above it says."""
    doubt: str = ""


class Frame(NamedTuple):
    rows: list[Row]
    columns: dict[int, Path]
    corner: Path
    """The header of the stub."""


def table_to_frame(table: Table, lexicon: Lexicon) -> Frame:
    header = [*table.carried_header]
    body: dict[int, list[Entry]] = defaultdict(list)
    for cell in table.cells:
        if cell.row < table.header_rows:
            header.append(cell)
        else:
            body[cell.row].append((cell, _cell_to_printed(cell, lexicon)))
    columns = _entries_by_column(body.values())
    paths = {col: _header_path(header, col, lexicon) for col in {*columns, *range(table.stub_cols)}}
    numeric = {
        col
        for col, entries in columns.items()
        if col >= table.stub_cols and _holds_numbers(entries)
    }
    stub = {
        col
        for col in paths
        if col < max(table.stub_cols, min(numeric, default=0))
        or (len(numeric - {col}) > 0 and _labels_rows(paths[col], columns[col], lexicon))
    }
    headings = {col: paths[col][-1].text if paths[col] else "" for col in sorted(stub)}
    rows = _body_to_rows(body, table.row_parents, headings, numeric - stub, lexicon)
    used = {cell.col for row in rows for cell, _ in row.entries}
    corner = tuple(dict.fromkeys(level for col in headings for level in paths[col]))
    return Frame(rows, {col: paths.get(col, ()) for col in sorted(used)}, corner)


def _cell_to_printed(cell: Cell, lexicon: Lexicon) -> Printed:
    printed = text_to_printed(cell.text, lexicon)
    if cell.stored is None:
        return printed
    return Printed(Kind.NUMBER, cell.stored, cell.stored, unit=printed.unit, marks=printed.marks)


def _entries_by_column(rows: Iterable[list[Entry]]) -> dict[int, list[Entry]]:
    """Of the rows that hold data. Headings and fillers say nothing of what a column is."""
    columns: dict[int, list[Entry]] = defaultdict(list)
    for row in rows:
        if any(printed.kind is not Kind.TEXT for _, printed in row):
            for entry in row:
                columns[entry[0].col].append(entry)
    return columns


def _holds_numbers(entries: Sequence[Entry]) -> bool:
    kinds = [printed.kind for _, printed in entries]
    if Kind.NUMBER in kinds or Kind.BOUND in kinds:
        return 2 * kinds.count(Kind.TEXT) <= len(kinds)
    return (Kind.TEXT not in kinds and not all(cell.text.isalpha() for cell, _ in entries)) or (
        len({cell.text for cell, _ in entries}) == 1 and Kind.TEXT not in kinds
    )


def _labels_rows(path: Path, entries: Sequence[Entry], lexicon: Lexicon) -> bool:
    """Whether a column beside the data holds the rows' periods, units or codes."""
    if len(path) != 1 or not entries:
        return False
    heading, texts = path[0].text, [cell.text for cell, _ in entries]
    if not _holds_numbers(entries):
        return any(
            lexicon[kind].is_all_of(heading) for kind in ("span", "period_heading", "unit_lead")
        )
    if lexicon["span"].is_all_of(heading) or lexicon["period_heading"].is_all_of(heading):
        most = {"Q": 4, "M": 12, "W": 53}.get(lexicon["span"].meaning(heading), 0)
        return all(
            t.isdecimal() and len(t) <= 4 and (int(t) in YEARS or 0 < int(t) <= most) for t in texts
        )
    return lexicon["identifier"].is_all_of(heading)


def _header_path(header: Sequence[Cell], col: int, lexicon: Lexicon) -> Path:
    path: list[Level] = []
    for cell in header:
        if cell.col <= col < cell.col + cell.col_span and cell.text:
            level = _cell_to_level(cell, path[-1].text if path else "", lexicon)
            if level.text != level.heading:
                path.append(level)
    return tuple(path)


def _cell_to_level(cell: Cell, heading: str, lexicon: Lexicon) -> Level:
    def join(gap: re.Match[str]) -> str:
        rest = cell.text[gap.end() :]
        return gap[0] if lexicon["conjunction"].begins(rest) else "" if rest[0].islower() else "-"

    return Level(" ".join(_BROKEN_WORD.sub(join, cell.text).split()), cell.marks, heading)


def _body_to_rows(
    body: dict[int, list[Entry]],
    parents: Sequence[int | None],
    headings: dict[int, str],
    numeric: set[int],
    lexicon: Lexicon,
) -> list[Row]:
    rows: list[Row] = []
    paths: dict[int | None, Path] = {}
    stub: dict[int, Level] = {}
    units: dict[int, Unit] = {}
    for index, entries in body.items():
        labels = [cell for cell, _ in entries if cell.col in headings and cell.text]
        others = [entry for entry in entries if entry[0].col not in headings]
        above = paths.get(parents[index] if index < len(parents) else None, ())
        if not _is_data(others, numeric):
            if stated := _row_to_units(others, numeric, lexicon):
                units, others = stated, []
            cells = labels or [cell for cell, _ in others[:1]]
            paths[index] = above + tuple(_cell_to_level(cell, "", lexicon) for cell in cells)
            stub = _next_stub(stub, labels, headings, lexicon) if labels else stub
            continue
        stub = _next_stub(stub, labels, headings, lexicon)
        named = {level.text for level in above}
        own = list(stub.values())
        paths[index] = above + (
            *(level for level in own[:-1] if level.text not in named),
            *own[-1:],
        )
        data = [e for e in others if e[0].col in numeric or e[1].kind is Kind.NUMBER]
        doubt = "its row has no label" if headings and not labels else ""
        rows.append(Row(paths[index], data, units, doubt))
    return rows


def _is_data(entries: Sequence[Entry], numeric: set[int]) -> bool:
    return any(
        printed.kind is Kind.NUMBER
        or (
            cell.col in numeric
            and (printed.kind is not Kind.TEXT or bool(cell.doubt) or _is_garbled(cell))
        )
        for cell, printed in entries
    )


def _is_garbled(cell: Cell) -> bool:
    return cell.col_span == 1 and 2 * sum(map(str.isdigit, cell.text)) > len(cell.text) > 0


def _row_to_units(entries: Sequence[Entry], numeric: set[int], lexicon: Lexicon) -> dict[int, Unit]:
    cells = [cell for cell, _ in entries]
    if not cells or not any(is_only_a_unit(cell.text, lexicon) for cell in cells):
        return {}
    if len({cell.text for cell in cells}) == 1:
        return dict.fromkeys(numeric, text_to_unit(cells[0].text, lexicon))
    return {
        col: text_to_unit(cell.text, lexicon)
        for cell in cells
        for col in range(cell.col, cell.col + cell.col_span)
    }


def _next_stub(
    previous: dict[int, Level], labels: Sequence[Cell], headings: dict[int, str], lexicon: Lexicon
) -> dict[int, Level]:
    """A label that is printed once, such as a year, holds for the rows that leave it blank."""
    if not labels:
        return previous
    stub = {col: level for col, level in previous.items() if col < labels[0].col}
    for cell in labels:
        if cell.text in _DITTO and cell.col in previous:
            stub[cell.col] = previous[cell.col]
        else:
            stub[cell.col] = _cell_to_level(cell, headings[cell.col], lexicon)
    return stub
