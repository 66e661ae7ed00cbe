"""Some pages of a document as a PDF of their own, so that no other page leaves the machine."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import pymupdf
from PIL import Image

from statmill.model.options import TextOptions
from statmill.model.page import Page
from statmill.parsers.frames import load_frame
from statmill.parsers.pdf import PDF
from statmill.parsers.pdf.document import load_page, open_pdf
from statmill.parsers.pdf.raster import draw_page

DPI = 300
LONGER_SIDE = 842.0
"""In points: the size that the image parser gives a picture, so that the boxes of both agree."""


def cut_out(
    path: Path, mime: str, numbers: Sequence[int], options: TextOptions
) -> tuple[bytes, list[Page]]:
    """The PDF, whose bytes are the same each time, and a blank of each page's size."""
    with pymupdf.open() as excerpt:
        if mime == PDF:
            with open_pdf(path) as document:
                for number in numbers:
                    _add_page(excerpt, load_page(document, number), options)
        else:
            for number in numbers:
                picture = load_frame(path, number, options.max_pixels)
                width, height = (side * LONGER_SIDE / max(picture.size) for side in picture.size)
                _add_picture(excerpt, picture, width, height)
        sizes = (excerpt[at].rect for at in range(len(numbers)))
        blanks = [Page(n, size.width, size.height) for n, size in zip(numbers, sizes, strict=True)]
        return excerpt.tobytes(garbage=3, deflate=True, no_new_id=True), blanks


def _add_page(excerpt: pymupdf.Document, page: pymupdf.Page, options: TextOptions) -> None:
    # The specification does not say whether polygons follow a page's rotation and crop.
    if page.rotation or page.cropbox != page.mediabox:
        picture = draw_page(page, DPI, options.max_pixels)
        _add_picture(excerpt, picture, page.rect.width, page.rect.height)
    else:
        excerpt.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False)


def _add_picture(
    excerpt: pymupdf.Document, picture: Image.Image, width: float, height: float
) -> None:
    picture.save(png := BytesIO(), "PNG")
    page = excerpt.new_page(width=width, height=height)
    page.insert_image(page.rect, stream=png.getvalue(), keep_proportion=False)
