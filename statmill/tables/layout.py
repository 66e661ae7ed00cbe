"""The `layout` stage: a page's words and rules to blocks, and pages to a connected document."""

from collections.abc import Iterable, Iterator

from statmill.model.layout import PageLayout
from statmill.model.page import Page
from statmill.tables.continuation import continue_tables
from statmill.tables.folds import unfold
from statmill.tables.grid.finder import find_tables
from statmill.tables.prose import mark_running_heads, words_to_blocks
from statmill.tables.skew import straighten, tilt_back


def lay_out_page(page: Page) -> PageLayout:
    """The blocks of one page. Those that its parser gave are kept as they are."""
    blocks = page.blocks
    if blocks is None:
        straight = straighten(page)
        tables = [part for table in find_tables(straight) for part in unfold(table)]
        taken = {index for table in tables for cell in table.cells for index in cell.words}
        blocks = tilt_back(words_to_blocks(straight, taken, tables), page)
    return PageLayout(page.number, page.width, page.height, blocks)


def connect_pages(layouts: Iterable[PageLayout]) -> Iterator[PageLayout]:
    """Completes each page with what its neighbours show, holding only a few pages at a time."""
    return continue_tables(mark_running_heads(layouts))
