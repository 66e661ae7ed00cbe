"""What was found on a page, drawn over it."""

from PIL import Image, ImageColor, ImageDraw

from statmill.model.geometry import Box
from statmill.model.layout import BlockKind, Cell, PageLayout, Table
from statmill.model.page import Page

_BLOCKS = {
    BlockKind.TABLE: "#d62828",
    BlockKind.HEADING: "#7b2cbf",
    BlockKind.CAPTION: "#e36414",
    BlockKind.FIGURE: "#0a9396",
    BlockKind.FOOTNOTE: "#8d6e00",
}
_OTHER_BLOCK = "#5c677d"
_RULE = "#ff00ff"
_HEADER, _STUB, _BODY, _DOUBT = "#0057ff", "#00a03c", "#ffb000", "#ff0000"
_WASH = 60
"""How opaque, of 255, the tint on a cell is."""


def draw_overlay(picture: Image.Image, page: Page, layout: PageLayout) -> Image.Image:
    """Blocks with their kind and reading order, and cells tinted by their part in the table."""
    picture = picture.convert("RGB")
    pen = ImageDraw.Draw(picture, "RGBA")
    zoom = picture.width / page.width

    def corners(box: Box, pad: float = 0) -> tuple[float, float, float, float]:
        return box.x0 * zoom - pad, box.y0 * zoom - pad, box.x1 * zoom + pad, box.y1 * zoom + pad

    for rule in page.rules:
        pen.rectangle(corners(rule), fill=(*ImageColor.getrgb(_RULE), 2 * _WASH))
    for table in layout.tables:
        for cell in table.cells:
            if cell.box:
                colour = ImageColor.getrgb(_cell_colour(cell, table))
                width = 3 if cell.row_span * cell.col_span > 1 else 1
                pen.rectangle(corners(cell.box, 1), (*colour, _WASH), colour, width)
    for block in layout.blocks:
        if block.box:
            ink = _BLOCKS.get(block.kind, _OTHER_BLOCK)
            left, top, *_ = frame = corners(block.box, 3)
            pen.rectangle(frame, outline=ink, width=2)
            label = f"{block.order + 1} {block.kind}"
            pen.text((left, top), label, ink, anchor="ld", font_size=13, stroke_width=0.2)
    return picture


def _cell_colour(cell: Cell, table: Table) -> str:
    if cell.doubt:
        return _DOUBT
    if cell.row < table.header_rows:
        return _HEADER
    return _STUB if cell.col < table.stub_cols else _BODY
