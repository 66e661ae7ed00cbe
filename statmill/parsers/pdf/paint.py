"""What a page paints, in the order in which it paints it. Nothing here knows MuPDF."""

import re
from enum import Enum, auto

from msgspec import Struct

from statmill.model.geometry import Box

Colour = tuple[float, float, float]
Point = tuple[float, float]
Glyph = tuple[int, int, Point, tuple[float, float, float, float]]
"""Its Unicode value, its number in the font, its origin and its bounds."""


UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd-\uffff]")
"""What stands for a glyph whose meaning its font does not give."""


class Font(Struct, frozen=True, gc=False):
    key: int
    """Tells it from the document's other fonts, which may have the same name."""
    name: str
    bold: bool
    italic: bool
    em: float
    """Its real size, as a multiple of the stated one."""


class Run(Struct, frozen=True, gc=False):
    """Glyphs that were painted together, in one font, size, colour and direction."""

    order: int
    glyphs: tuple[Glyph, ...]
    box: Box
    font: Font
    size: float
    direction: Point
    colour: Colour | None
    """None for text that leaves no ink, such as an OCR layer."""
    clip: Box
    unsound: bool = False
    """Whether its font's Unicode map is missing or contradicts its glyphs."""
    cuts: tuple[Point, ...] = ()
    """The middle of each digit whose neighbour in the same number is hidden."""


class Shape(Enum):
    LINE = auto()
    """A horizontal or vertical stroke."""
    RECTANGLE = auto()
    IMAGE = auto()
    BLOT = auto()
    """Any other filled shape."""
    CURVE = auto()
    """Any other stroke."""


class Patch(Struct, frozen=True, gc=False):
    """Anything painted that is not text, cut to what its clip lets through."""

    order: int
    shape: Shape
    box: Box
    colour: Colour | None = None
    """None unless it is one plain colour."""
    opaque: bool = False
    """Whether it hides all that lies under its box."""


class Paint(Struct, frozen=True):
    width: float
    height: float
    runs: list[Run]
    patches: list[Patch]
    largest_image: int
    """In pixels."""


def intersect(a: Box, b: Box) -> Box:
    """What two boxes share. It has a negative width or height where they are apart."""
    return Box(max(a.x0, b.x0), max(a.y0, b.y0), min(a.x1, b.x1), min(a.y1, b.y1))


def surrounds(outer: Box, inner: Box) -> bool:
    return (
        outer.x0 <= inner.x0
        and outer.y0 <= inner.y0
        and outer.x1 >= inner.x1
        and outer.y1 >= inner.y1
    )
