"""The part of Azure Document Intelligence's `AnalyzeResult` (2024-11-30) that Statmill uses."""

from typing import Annotated

from msgspec import Meta, Struct

Polygon = Annotated[tuple[float, ...], Meta(min_length=8)]
"""x and y of each corner, in the unit of its page's width and height."""
Index = Annotated[int, Meta(ge=0, le=10_000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]
Length = Annotated[float, Meta(gt=0)]


class Part(Struct, frozen=True, rename="camel", kw_only=True):
    """Named as Azure names it, in camel case."""


class Span(Part, frozen=True):
    """A stretch of the whole text, which is in reading order."""

    offset: int
    length: int


class Region(Part, frozen=True):
    polygon: Polygon


class Element(Part, frozen=True, kw_only=True):
    content: str = ""
    bounding_regions: tuple[Region, ...] = ()
    spans: tuple[Span, ...] = ()


class Paragraph(Element, frozen=True):
    role: str = ""


class TableCell(Element, frozen=True):
    row_index: Index
    column_index: Index
    row_span: Count = 1
    column_span: Count = 1
    kind: str = "content"


class Table(Element, frozen=True):
    cells: tuple[TableCell, ...]
    caption: Element | None = None


class Word(Part, frozen=True):
    content: str
    polygon: Polygon
    span: Span
    confidence: float


class Page(Part, frozen=True):
    width: Length
    height: Length
    angle: float = 0.0
    """Of its print, in degrees clockwise."""
    words: tuple[Word, ...] = ()


class Analysis(Part, frozen=True):
    pages: tuple[Page, ...]
    paragraphs: tuple[Paragraph, ...] = ()
    tables: tuple[Table, ...] = ()
    figures: tuple[Element, ...] = ()
