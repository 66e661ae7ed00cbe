"""What a page paints, in the order in which it paints it. Nothing here knows MuPDF."""

from enum import Enum, auto

from msgspec import Struct

from statmill.model.geometry import Box

Colour = tuple[float, float, float]
Point = tuple[float, float]
Glyph = tuple[int, int, Point, tuple[float, float, float, float]]
"""Its Unicode value, its number in the font, its origin and its bounds."""


class Font(Struct, frozen=True, gc=False):
    name: str
    bold: bool
    italic: bool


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
    outlined: bool
    clip: Box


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
