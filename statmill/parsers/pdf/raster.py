"""A PDF page as pixels."""

import math

import pymupdf
from PIL import Image

from statmill.model.geometry import Box

POINTS_PER_INCH = 72


def draw_page(
    page: pymupdf.Page, dpi: float, max_pixels: int, area: Box | None = None
) -> Image.Image:
    """The page or an area of it, at a lower resolution where `dpi` would pass the limit."""
    area = area or Box(*page.rect)
    zoom = min(dpi / POINTS_PER_INCH, math.sqrt(max_pixels / (area.width * area.height)))
    clip = (area.x0, area.y0, area.x1, area.y1)
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip, alpha=False)
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)
