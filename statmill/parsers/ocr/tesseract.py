"""Tesseract, the second reader. It gets only cut-out pictures, pasted onto one sheet."""

import os
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import pytesseract
from PIL import Image

from statmill.model.errors import Cause, DocumentError
from statmill.parsers.ocr.morphology import Pixels
from statmill.parsers.ocr.spelling import Spelled

_SHEET = (1800, 400)
"""Its width in pixels, and its most rows: Tesseract refuses a side over 32,767 pixels."""
_ROW, _BASELINE, _GAP = 2.6, 1.7, 1.6
"""In digit heights: a row of the sheet, its baseline, and the white between two pictures."""


def read_cuttings(cuttings: Sequence[Spelled], languages: Sequence[str], figure: int) -> list[str]:
    """The text of each, drawn with digits `figure` pixels high."""
    pictures = [_picture(cutting, figure) for cutting in cuttings]
    width, most_rows = _SHEET
    gap = round(_GAP * figure)
    rows: list[list[tuple[int, int]]] = []
    x = width
    for index, picture in enumerate(pictures):
        if x + picture.shape[1] > width:
            rows.append([])
            x = gap
        rows[-1].append((x, index))
        x += picture.shape[1] + gap
    texts: list[list[str]] = [[] for _ in cuttings]
    for first in range(0, len(rows), most_rows):
        part = rows[first : first + most_rows]
        for text, middle, row in _read_sheet(_paste(part, pictures, gap), len(part), languages):
            place = bisect_right(part[row], (middle + gap / 2, 0)) - 1
            texts[part[row][max(0, place)][1]].append(text)
    return [" ".join(words) for words in texts]


def _picture(cutting: Spelled, figure: int) -> Pixels:
    _, x0, x1, _, phrase = cutting
    zoom = figure / phrase.height
    part = phrase.picture[:, max(0, x0 - phrase.left - 2) : max(1, x1 - phrase.left + 2)]
    shift = _BASELINE * figure - (phrase.baseline - phrase.top) * zoom
    matrix = np.array([[zoom, 0, 0], [0, zoom, shift]])
    size = max(1, round(part.shape[1] * zoom)), round(_ROW * figure)
    placed = cv2.warpAffine(part, matrix, size, flags=cv2.INTER_CUBIC, borderValue=255)
    return np.asarray(placed, np.uint8)


def _paste(rows: list[list[tuple[int, int]]], pictures: list[Pixels], gap: int) -> Pixels:
    height = pictures[0].shape[0]
    width = max(x + pictures[index].shape[1] for row in rows for x, index in row) + gap
    sheet = np.full((height * len(rows), width), 255, np.uint8)
    for number, row in enumerate(rows):
        for x, index in row:
            picture = pictures[index]
            sheet[number * height : (number + 1) * height, x : x + picture.shape[1]] = picture
    return sheet


def _read_sheet(sheet: Pixels, rows: int, languages: Sequence[str]) -> list[tuple[str, float, int]]:
    """Each word with its middle and its row."""
    _require(tuple(languages))
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    image = Image.fromarray(sheet)
    # pytesseract hands the sheet over in this format, and PNG would spend longer compressing it.
    image.format = "BMP"
    table = pytesseract.image_to_data(image, "+".join(languages), "--psm 6 -c tessedit_do_invert=0")
    words = []
    for line in table.splitlines()[1:]:
        *_, left, top, width, height, _, text = line.split("\t")
        if text.strip():
            row = int((int(top) + int(height) / 2) * rows / sheet.shape[0])
            words.append((text, int(left) + int(width) / 2, row))
    return words


@cache
def _require(languages: tuple[str, ...]) -> None:
    if missing := sorted(set(languages) - set(pytesseract.get_languages())):
        raise DocumentError(
            Cause.MISSING_PROGRAM,
            f"needs Tesseract's data for {', '.join(missing)}. "
            "Install it, or take it out of the OCR languages in the settings.",
        )
