"""How a document is to be read, by its type and its site's settings."""

from statmill.model.options import TextOptions
from statmill.resources.ledger.rows import Document
from statmill.resources.site import Site

FORMATS = {
    "pdf": ("pdf",),
    "image": ("image/",),
    "spreadsheet": ("sheet", "excel", "csv", "tab-separated"),
    "html": ("html",),
    "word": ("word", "opendocument.text", "rtf"),
}
"""Each file format with the parts of a media type that tell it."""


def document_type(document: Document) -> str:
    """What the inventory calls it, else its file format."""
    formats = (name for name, marks in FORMATS.items() if any(m in document.mime for m in marks))
    return document.type or next(formats, "other")


def text_options(site: Site, document: Document) -> TextOptions:
    """It depends only on the document's media type, type, sensitivity and residency."""
    settings = site.settings
    return TextOptions(
        parser=settings.parser,
        max_pixels=settings.limits.max_pixels,
        max_unpacked_bytes=settings.limits.max_unpacked_bytes,
        ocr=settings.ocr.enabled,
        ocr_languages=settings.ocr.languages,
    )
