"""A whole file to blocks: the reader for its format, then the division into regions."""

from pathlib import Path

from statmill.model.layout import Block, Table
from statmill.model.options import TextOptions
from statmill.parsers.office import mime as types
from statmill.parsers.office.csv_sheet import read_csv
from statmill.parsers.office.docx import read_docx
from statmill.parsers.office.flow import Flow
from statmill.parsers.office.html import read_html
from statmill.parsers.office.libreoffice import converted
from statmill.parsers.office.ods import read_ods
from statmill.parsers.office.package import open_package
from statmill.parsers.office.sheet import Sheet
from statmill.parsers.office.xls import read_xls
from statmill.parsers.office.xlsx import read_through_libreoffice, read_xlsx
from statmill.tables.sheets.blocks import cells_to_items, items_to_blocks
from statmill.tables.sheets.lines import Line
from statmill.tables.sheets.workbook import with_sheet_names


def read_flow_blocks(path: Path, mime: str, options: TextOptions) -> tuple[Block, ...]:
    items: list[Line | Table] = []
    for part in read_flow(path, mime, options):
        items += [part] if isinstance(part, Line) else cells_to_items(part)
    return items_to_blocks(items, page=1)


def read_sheet_blocks(path: Path, mime: str, options: TextOptions) -> list[tuple[Block, ...]]:
    """Each sheet's blocks. A hidden sheet holds workings, and has none."""
    sheets = read_sheets(path, mime, options)
    blocks = [
        ()
        if sheet.hidden
        else items_to_blocks(cells_to_items(sheet.cells()) + sheet.drawings, page)
        for page, sheet in enumerate(sheets, 1)
    ]
    return with_sheet_names(blocks, [sheet.name for sheet in sheets])


def read_flow(path: Path, mime: str, options: TextOptions) -> Flow:
    if mime == types.DOCX:
        return read_docx(path, options)
    if mime == types.HTML:
        return read_html(path)
    if mime == types.ODT:
        _check_size(path, options)
    with converted(path, "docx") as copy:
        return read_docx(copy, options)


def read_sheets(path: Path, mime: str, options: TextOptions) -> list[Sheet]:
    if mime == types.CSV:
        return read_csv(path)
    if mime == types.XLSB:
        _check_size(path, options)
    readers = {types.XLSX: read_xlsx, types.XLS: read_xls, types.ODS: read_ods}
    return readers.get(mime, read_through_libreoffice)(path, options)


def _check_size(path: Path, options: TextOptions) -> None:
    """LibreOffice has no limit of its own."""
    with open_package(path, options):
        pass
