"""How far a piece of text can be trusted before any check."""

from enum import StrEnum


class Origin(StrEnum):
    DIGITAL = "digital"
    """A sound text layer, or a stored cell."""
    PIXELS = "pixels"
    """One reading of an image. Never published without other evidence."""
    AGREED = "agreed"
    """Two independent readings of an image that agree."""
    UNSOUND = "unsound"
    """Text in a font whose Unicode map is missing or contradicts its glyphs."""
    MODEL = "model"
    """What a generative model wrote. It may be invented, and even invented so as to add up."""


UNPROVEN = frozenset({Origin.PIXELS, Origin.UNSOUND, Origin.MODEL})
"""The origins of numbers that are published only when something else confirms them."""
