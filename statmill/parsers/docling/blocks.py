"""A DoclingDocument's page as our blocks."""

from collections.abc import Iterator

from docling_core.types.doc import BoundingBox, ContentLayer, DoclingDocument, TableItem
from msgspec.structs import replace

from statmill.model.geometry import Box
from statmill.model.layout import Block, BlockKind, Cell, Table
from statmill.model.page import Page

_KINDS = {
    "title": BlockKind.HEADING,
    "section_header": BlockKind.HEADING,
    "list_item": BlockKind.LIST,
    "caption": BlockKind.CAPTION,
    "footnote": BlockKind.FOOTNOTE,
    "formula": BlockKind.FORMULA,
    "picture": BlockKind.FIGURE,
    "chart": BlockKind.FIGURE,
    "page_header": BlockKind.RUNNING_HEAD,
    "page_footer": BlockKind.RUNNING_HEAD,
}


def document_to_page(document: DoclingDocument, page: int, number: int) -> Page:
    """Docling's page `page`, as our page `number`."""
    size = document.pages[page].size
    blocks = _blocks(document, page, size.height)
    numbered = (replace(block, page=number, order=order) for order, block in enumerate(blocks))
    return Page(number, size.width, size.height, blocks=tuple(numbered))


def _blocks(document: DoclingDocument, page: int, height: float) -> Iterator[Block]:
    layers = {ContentLayer.BODY, ContentLayer.FURNITURE}
    for item, _ in document.iterate_items(page_no=page, included_content_layers=layers):
        box = next((_box(p.bbox, height) for p in item.prov if p.page_no == page), None)
        if not isinstance(item, TableItem):
            kind = _KINDS.get(item.label.value, BlockKind.PARAGRAPH)
            yield Block(page, kind, getattr(item, "text", ""), box)
        elif table := _table(item, box, height, item.caption_text(document)):
            yield Block(page, BlockKind.TABLE, "", box, table=table)


def _table(item: TableItem, box: Box | None, height: float, title: str) -> Table | None:
    filled = [cell for cell in item.data.table_cells if cell.text.strip()]
    cells = [
        Cell(
            cell.start_row_offset_idx,
            cell.start_col_offset_idx,
            " ".join(cell.text.split()),
            cell.bbox and _box(cell.bbox, height),
            row_span=cell.row_span,
            col_span=cell.col_span,
        )
        for cell in filled
    ]
    header_rows = max((cell.end_row_offset_idx for cell in filled if cell.column_header), default=0)
    return Table(tuple(cells), box, header_rows, title=title) if cells else None


def _box(box: BoundingBox, height: float) -> Box:
    box = box.to_top_left_origin(height)
    return Box(box.l, box.t, box.r, box.b)
