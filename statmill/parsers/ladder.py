"""All that the pipeline asks of the parsers: which engines read a file, and its pages."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from statmill.model.layout import Block
from statmill.model.options import TextOptions
from statmill.model.page import Page, Route
from statmill.parsers.protocol import PageParser, ParseResult
from statmill.parsers.registry import parser_for


class Engines(Struct, frozen=True):
    parser: str
    version: str
    models: dict[str, str]


def engines(mime: str, options: TextOptions) -> Engines:
    """What would read a file of this type. It imports no parsing library."""
    parser = parser_for(mime, options.parser)
    models = parser.models(options) if isinstance(parser, PageParser) else {}
    return Engines(parser.name, parser.version, models)


def count_pages(path: Path, mime: str, options: TextOptions) -> int:
    """0 where the file must be read whole."""
    parser = parser_for(mime, options.parser)
    return parser.count_pages(path, mime, options) if isinstance(parser, PageParser) else 0


def read_pages(
    path: Path, mime: str, page_range: range | None, options: TextOptions
) -> Iterator[Page]:
    parser = parser_for(mime, options.parser)
    if isinstance(parser, PageParser):
        yield from parser.read_pages(path, mime, page_range, options)
    else:
        yield from _result_to_pages(parser.parse(path, page_range))


def _result_to_pages(result: ParseResult) -> Iterator[Page]:
    blocks: dict[int, list[Block]] = defaultdict(list)
    for block in sorted(result.blocks, key=lambda block: block.order):
        blocks[block.page].append(_with_table(block))
    pages = {page.number: page for page in result.pages}
    numbers = sorted(pages.keys() | blocks.keys())
    for number in numbers:
        yield replace(
            pages.get(number) or Page(number, 0, 0, route=Route.NATIVE),
            blocks=tuple(blocks[number]),
            seconds=result.seconds / len(numbers),
        )


def _with_table(block: Block) -> Block:
    """A parser may give a table as HTML alone."""
    if block.table or not block.table_html:
        return block
    from statmill.parsers.office.html import read_html
    from statmill.tables.structure import cells_to_table

    with TemporaryDirectory() as folder:
        page = Path(folder, "table.html")
        page.write_text(block.table_html, encoding="utf-8")
        flow = read_html(page)
    cells = next((item for item in flow if isinstance(item, list) and item), None)
    return replace(block, table=cells_to_table(cells, title=block.text)) if cells else block
