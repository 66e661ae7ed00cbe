"""Which way up a scan is: the way in which the recognizer can read it."""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from statmill.parsers.ocr import ink
from statmill.parsers.ocr.ink import FIGURE, Scan
from statmill.parsers.ocr.morphology import Boxes
from statmill.parsers.ocr.phrases import Phrase, find_phrases
from statmill.parsers.ocr.rapid import recognize
from statmill.parsers.ocr.rules import erase_rules
from statmill.parsers.ocr.spelling import SURE

_SAMPLE = (6, 12)
"""So many phrases are read, each up to this length in FIGUREs."""
_PLAIN = (0.95, 4)
"""With this confidence, and so many characters to a phrase, no other way up is tried."""


class Upright(NamedTuple):
    angle: int
    """The way the text read on the scan, in degrees anticlockwise."""
    skew: float
    scan: Scan
    """Upright, straight and without its rules."""
    rules: Boxes
    phrases: list[Phrase]


def stand_upright(scan: Scan) -> Upright:
    sideways = ink.runs_sideways(ink.glyph_boxes(scan))
    tried = []
    for angle in (90, 270, 0, 180) if sideways else (0, 180, 90, 270):
        upright = _turn(scan, angle)
        confidences = _sample(upright.phrases)
        if len(confidences) >= _PLAIN[1] * _SAMPLE[0] and fmean(confidences) >= _PLAIN[0]:
            return upright
        tried.append((sum(confidence >= SURE for confidence in confidences), upright))
    return max(tried, key=lambda attempt: attempt[0])[1]


def _turn(scan: Scan, angle: int) -> Upright:
    scan = Scan(np.ascontiguousarray(np.rot90(scan.grey, -angle // 90)), scan.threshold)
    glyphs = ink.glyph_boxes(scan)
    skew = ink.measure_skew(glyphs)
    scan, rules = erase_rules(ink.normalize(scan, ink.figure_height(glyphs), skew))
    return Upright(angle, skew, scan, rules, find_phrases(scan, rules))


def _sample(phrases: list[Phrase]) -> list[float]:
    count, length = _SAMPLE
    longest = sorted(phrases, key=lambda phrase: -sum(b.height > FIGURE / 2 for b in phrase.blobs))
    pictures = (phrase.picture[:, : length * FIGURE] for phrase in longest[:count])
    return [c.confidence for picture in pictures for c in recognize(picture) if c.text.isalnum()]
