"""The pages of any parser, also of one that follows only the public protocol."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from statmill.model.layout import Block
from statmill.model.options import TextOptions
from statmill.model.page import Page, Route
from statmill.parsers.protocol import PageParser, Parser, ParseResult


def pages_of(
    parser: Parser, path: Path, mime: str, page_range: range | None, options: TextOptions
) -> Iterator[Page]:
    if isinstance(parser, PageParser):
        return parser.read_pages(path, mime, page_range, options)
    return _result_to_pages(parser.parse(path, page_range))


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
