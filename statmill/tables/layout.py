"""The `layout` stage: a page's words and rules to blocks, and pages to a connected document."""

from collections.abc import Iterable, Iterator

from statmill.model.layout import Block, BlockKind, PageLayout
from statmill.model.page import Page
from statmill.tables.continuation import continue_tables
from statmill.tables.folds import unfold
from statmill.tables.grid.finder import find_tables
from statmill.tables.grid.phrases import extent, join
from statmill.tables.grid.rules import page_to_ruling
from statmill.tables.grid.words import words_to_lines


def lay_out_page(page: Page) -> PageLayout:
    """The blocks of one page. Those that its parser gave are kept as they are."""
    if page.blocks is not None:
        return PageLayout(page.number, page.width, page.height, page.blocks)
    tables = [part for table in find_tables(page) for part in unfold(table)]
    taken = {index for table in tables for cell in table.cells for index in cell.words}
    rest = [(index, word) for index, word in enumerate(page.words) if index not in taken]
    blocks = [Block(page.number, BlockKind.TABLE, "", table.box, table=table) for table in tables]
    blocks += [
        Block(page.number, BlockKind.PARAGRAPH, join(line).text, extent(line))
        for line in words_to_lines(rest, page_to_ruling(page, 10))
    ]
    blocks.sort(key=lambda block: block.box.y0 if block.box else 0)
    return PageLayout(page.number, page.width, page.height, tuple(blocks))


def connect_pages(layouts: Iterable[PageLayout]) -> Iterator[PageLayout]:
    """Completes each page with what its neighbours show, holding only a few pages at a time."""
    return continue_tables(layouts)
