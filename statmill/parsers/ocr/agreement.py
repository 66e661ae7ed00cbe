"""Which of RapidOCR's numbers are borne out by Tesseract, by their ink and by their column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from statmill.model.layout import Cell, Table
from statmill.parsers.ocr.signs import has_minus, separators
from statmill.parsers.ocr.spelling import Spelled
from statmill.parsers.ocr.tesseract import read_cuttings

_FIGURES = (24, 32)
"""In pixels. Tesseract's slips change with the size of the type, so it gets a second look."""
_HABIT, _FEWEST = 0.8, 4
"""The share of a column's numbers, and the fewest, that make a way of writing them the rule."""

_SAME = str.maketrans("–—−’‘Oo©lI", "---''00011", " ")
_SEPARATOR = re.compile(r"(?<=\d)[.,](?=\d)")
_NUMBER = re.compile(r"[^\w]*\d[\d., ]*[^\w]*")
_LAST_GROUP = re.compile(r"[.,]\d+(?=\D*$)")


def agreed_words(words: Sequence[Spelled], languages: Sequence[str]) -> set[int]:
    """The indexes of the words that the engines read alike."""
    open_ = [index for index, word in enumerate(words) if not _lacks_a_sign(word)]
    agreed: set[int] = set()
    for figure in _FIGURES:
        texts = read_cuttings([words[index] for index in open_], languages, figure)
        agreed |= {i for i, text in zip(open_, texts, strict=True) if _alike(words[i], text)}
        open_ = [index for index in open_ if index not in agreed]
    return agreed


def misfits(table: Table) -> Iterator[Cell]:
    """Numbers without the point or comma that the rest of their column has.

    A point that did not print, or a digit that was lost, misleads both engines alike.
    """
    columns: dict[int, list[Cell]] = defaultdict(list)
    for cell in table.cells:
        if cell.row >= table.header_rows and _NUMBER.fullmatch(cell.text):
            columns[cell.col].append(cell)
    for cells in columns.values():
        for ending, count in Counter(filter(None, map(_ending, cells))).most_common(1):
            long_enough = [c for c in cells if sum(map(str.isdigit, c.text)) >= len(ending)]
            if count >= max(_FEWEST, _HABIT * len(long_enough)):
                yield from (cell for cell in long_enough if _ending(cell) != ending)


def _ending(cell: Cell) -> str:
    """Such as `.9` for 1,234.5."""
    group = _LAST_GROUP.search(cell.text)
    return re.sub(r"\d", "9", group[0]) if group else ""


def _lacks_a_sign(word: Spelled) -> bool:
    bare = word.text.strip("%()$-–").isdigit()
    return (word.text[:1].isdigit() and has_minus(word)) or (bare and bool(separators(word)))


def _alike(word: Spelled, other: str) -> bool:
    """Tesseract often drops a point or a minus sign, so the ink may vouch for those."""
    text, other = word.text.translate(_SAME), other.translate(_SAME)
    if text.startswith("-") and has_minus(word):
        text, other = text[1:], other.removeprefix("-")
    if text == other:
        return True
    any_points = "[-.,:°·']?".join(map(re.escape, _SEPARATOR.split(text)))
    return bool(re.fullmatch(any_points, other)) and _SEPARATOR.findall(text) == separators(word)
