"""Which of RapidOCR's numbers Tesseract, and the ink itself, bear out."""

import re
from collections.abc import Sequence

from statmill.parsers.ocr.phrases import Blob, Phrase
from statmill.parsers.ocr.spelling import Spelled
from statmill.parsers.ocr.tesseract import read_cuttings

_FIGURES = (24, 32)
"""In pixels. Tesseract's slips change with the size of the type, so it gets a second look."""
_POINT = (0.12, 0.36)
"""In digit heights: the sides of a printed point."""
_TAIL = 0.12
"""In digit heights: a comma hangs further below the baseline."""

_SAME = str.maketrans("–—−’‘Ool", "---''001", " ")
_SEPARATOR = re.compile(r"(?<=\d)[.,](?=\d)")


def agreed_words(words: Sequence[Spelled], languages: Sequence[str]) -> set[int]:
    """The indexes of the words that the engines read alike."""
    open_ = [index for index, word in enumerate(words) if not _ink_objects(word)]
    agreed: set[int] = set()
    for figure in _FIGURES:
        texts = read_cuttings([words[index] for index in open_], languages, figure)
        agreed |= {i for i, text in zip(open_, texts, strict=True) if _alike(words[i], text)}
        open_ = [index for index in open_ if index not in agreed]
    return agreed


def _alike(word: Spelled, other: str) -> bool:
    """Tesseract often drops a point or takes it for another sign, so the ink may vouch for that."""
    text, other = word.text.translate(_SAME), other.translate(_SAME)
    if text == other:
        return True
    any_points = "[-.,:°·']?".join(map(re.escape, _SEPARATOR.split(text)))
    return bool(re.fullmatch(any_points, other)) and _SEPARATOR.findall(text) == _points(word)


def _ink_objects(word: Spelled) -> bool:
    """Both engines may overlook the same point or minus sign."""
    first, *_ = own = _own_blobs(word) or word.phrase.blobs
    height = word.phrase.height
    minus = len(own) > 1 and first.width > 1.5 * first.height and first.height < _POINT[1] * height
    if minus and word.text[0].isdigit():
        return True
    return word.text.isdigit() and bool(_points(word))


def _points(word: Spelled) -> list[str]:
    """The points and commas that stand by themselves within the word's ink."""
    own = _own_blobs(word)
    return [
        sign
        for before, blob, after in zip(own, own[1:], own[2:], strict=False)
        if before.x1 <= (blob.x0 + blob.x1) / 2 <= after.x0 and (sign := _sign(blob, word.phrase))
    ]


def _sign(blob: Blob, phrase: Phrase) -> str:
    least, most = (side * phrase.height for side in _POINT)
    if not (least <= blob.width <= most and blob.height >= least):
        return ""
    if blob.y1 - phrase.baseline > _TAIL * phrase.height:
        return "," if blob.y0 > phrase.baseline - most and blob.height > blob.width else ""
    return "." if blob.height <= min(most, 1.5 * blob.width) else ""


def _own_blobs(word: Spelled) -> list[Blob]:
    return [blob for blob in word.phrase.blobs if word.x0 <= blob.x0 < word.x1]
