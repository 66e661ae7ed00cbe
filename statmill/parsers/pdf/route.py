"""One page of a PDF, by the cheapest route that reads it."""

import time
from statistics import median

import pymupdf

from statmill.model.options import TextOptions
from statmill.model.page import Page
from statmill.parsers.pdf.device import page_to_paint
from statmill.parsers.pdf.drawings import patches_to_drawings
from statmill.parsers.pdf.fonts import Fonts
from statmill.parsers.pdf.visibility import Backdrop, is_visible, split_runs
from statmill.parsers.pdf.words import runs_to_words


def read_page(document: pymupdf.Document, number: int, fonts: Fonts, options: TextOptions) -> Page:
    started = time.perf_counter()
    paint = page_to_paint(document[number - 1], fonts)
    backdrop = Backdrop(paint.patches)
    seen, _ = split_runs(paint.runs, backdrop)
    words = runs_to_words(fonts.checked(seen))
    size = median(word.size for word in words) if words else 10.0
    drawings = patches_to_drawings((p for p in paint.patches if is_visible(p, backdrop)), size)
    seconds = time.perf_counter() - started
    return Page(number, paint.width, paint.height, tuple(words), *drawings, seconds=seconds)
