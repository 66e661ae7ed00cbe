"""A quick look at a file, for an inventory: how many pages, and whether they have text."""

from pathlib import Path

from statmill.model.inventory import Answer
from statmill.model.options import TextOptions
from statmill.parsers import ladder

PAGES_SAMPLED = 12
STAMP_WORDS = 6
"""A page with a picture and fewer words than this is a scan with a stamp or a page number."""
OCR_LAYER = 3
"""PDF's mode for text that is not painted. A scan with such a layer is read from pixels too."""


def survey(path: Path, mime: str, options: TextOptions) -> tuple[int | None, Answer]:
    """The pages are None in a format that has to be read whole to count them."""
    if mime != "application/pdf":
        is_image = mime.startswith("image/")
        pages = ladder.count_pages(path, mime, options) if is_image else None
        return pages or None, Answer.NO if is_image else Answer.YES
    from statmill.parsers.pdf.document import load_page, open_pdf

    scans = texts = 0
    with open_pdf(path) as document:
        count = len(document)
        for number in {1 + count * part // PAGES_SAMPLED for part in range(PAGES_SAMPLED)}:
            page = load_page(document, number)
            if not page.get_images():
                texts += bool(page.get_fonts())
                continue
            painted = (span["chars"] for span in page.get_texttrace() if span["type"] != OCR_LAYER)
            words = sum(len("".join(chr(max(c[0], 0)) for c in chars).split()) for chars in painted)
            scans += words < STAMP_WORDS
            texts += words >= STAMP_WORDS
    return count, Answer.YES if not scans else Answer.PARTIAL if texts else Answer.NO
