"""The frames of an image file, as a viewer shows them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence

from statmill.model.errors import Cause, DocumentError

_FORMATS = ("PNG", "JPEG", "TIFF")


def count_frames(path: Path, max_pixels: int) -> int:
    """Refuses a file with too large a frame before anything is decoded."""
    with _open(path) as image:
        # The other formats' further frames are previews or an animation.
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        return len([_check_size(frame, max_pixels) for frame in frames])


def load_frame(path: Path, number: int, max_pixels: int) -> Image.Image:
    """In grey or in RGB, with square pixels."""
    with _open(path) as image:
        image.seek(number - 1)
        _check_size(image, max_pixels)
        across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
        frame = _flatten(ImageOps.exif_transpose(image))
    # A fax has half as many dots down as across.
    if down > 0 and 1.1 < across / down < 3:
        return frame.resize((frame.width, round(frame.height * across / down)))
    return frame


@contextmanager
def _open(path: Path) -> Iterator[Image.Image]:
    # Pillow's own limit would overrule the one in the settings.
    Image.MAX_IMAGE_PIXELS = None
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            yield image
    except FileNotFoundError as error:
        raise DocumentError(Cause.VANISHED, "vanished before it could be read.") from error
    except (OSError, EOFError, SyntaxError, TypeError, ValueError) as error:
        problem = "is damaged or cut off. Download or copy it again."
        raise DocumentError(Cause.DAMAGED, problem) from error


def _check_size(image: Image.Image, max_pixels: int) -> int:
    pixels = image.width * image.height
    if pixels > max_pixels:
        raise DocumentError(
            Cause.TOO_LARGE,
            f"has {pixels:,} pixels, and the limit is {max_pixels:,}. "
            "Scan it at a lower resolution, or raise limits.max_pixels.",
        )
    return pixels


def _flatten(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")
