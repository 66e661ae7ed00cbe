"""What is known of a document's fonts, worked out once for each."""

import re
from typing import Any

from pymupdf import mupdf

from statmill.parsers.pdf.paint import Font

_BOLD = re.compile(r"bold|black|heavy|demi|[-,]bd|cmbx", re.IGNORECASE)
_ITALIC = re.compile(r"italic|oblique|-(bold)?it\b", re.IGNORECASE)


class FontCache:
    def __init__(self) -> None:
        self._fonts: dict[int, tuple[mupdf.FzFont, Font]] = {}

    def describe(self, handle: Any, size: float) -> tuple[Font, float]:
        address = int(handle.this)
        if address not in self._fonts:
            # Holding the font keeps MuPDF from giving its address to another.
            held = mupdf.FzFont(mupdf.ll_fz_keep_font(handle))
            name = held.fz_font_name().rpartition("+")[2].encode(errors="ignore").decode()
            bold = bool(held.fz_font_is_bold() or _BOLD.search(name))
            italic = bool(held.fz_font_is_italic() or _ITALIC.search(name))
            self._fonts[address] = held, Font(name, bold, italic)
        return self._fonts[address][1], size
