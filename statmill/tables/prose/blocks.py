"""A page's tables, pictures and remaining words, as blocks in reading order."""

import re
from collections import Counter, defaultdict
from statistics import median

from msgspec.structs import replace

from statmill.model.geometry import Box, enclose
from statmill.model.layout import Block, BlockKind, Table
from statmill.model.page import Page, Word
from statmill.tables.prose.order import reading_order
from statmill.tables.prose.paragraphs import (
    Paragraph,
    opens_caption,
    opens_item,
    opens_note,
    paragraph_to_text,
    upright,
    words_to_paragraphs,
)

_HEADING_SIZE = 1.15
"""Times the body's type size: from here on, type is larger to the eye."""
_HEADING_LINES = 3
_FOOTNOTE_SIZE = 0.92
"""Times the body's type size."""
_FOOT = 0.75
"""The share of the page's height below which small print is a footnote."""
_LABEL_WORDS = 6
"""A line with more words is prose printed over a picture, not one of its labels."""
_LABEL_REACH = 2.5
"""In type sizes: how far outside a chart the figures of its axes stand."""
_BACKGROUND = 0.6
"""The share of the page from which a picture with text on it is only its background."""

_OPERATOR = re.compile(r"[=+×÷∑∫√≤≥±∗/^α-ωΑ-Ω]")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")


def words_to_blocks(page: Page, taken: set[int], tables: list[Table]) -> tuple[Block, ...]:
    """`taken` has the indexes of the words that the tables hold."""
    by_angle: dict[int, list[Word]] = defaultdict(list)
    for index, word in enumerate(page.words):
        if index not in taken:
            by_angle[word.angle].append(word)
    paragraphs = [p for angle, words in by_angle.items() for p in words_to_paragraphs(words, angle)]
    blocks = [Block(page.number, BlockKind.TABLE, "", table.box, table=table) for table in tables]
    for picture in _figures(page, tables):
        labels = [p for p in paragraphs if _is_label(p, picture, tables)]
        paragraphs = [p for p in paragraphs if not any(p is label for label in labels)]
        box = enclose([picture, *map(_box, labels)])
        text = " ".join(map(paragraph_to_text, labels))
        blocks.append(Block(page.number, BlockKind.FIGURE, text, box))
    body = median(word.size for word in page.words) if page.words else 0.0
    for paragraph in paragraphs:
        text = paragraph_to_text(paragraph)
        kind = _role_in_table(text, tables) or _kind(paragraph, text, body, page.height)
        blocks.append(Block(page.number, kind, text, _box(paragraph)))
    ((angle, _),) = Counter(word.angle for word in page.words).most_common(1) or [(0, 0)]
    order = reading_order([upright(block.box or Box(0, 0, 0, 0), angle) for block in blocks])
    return tuple(replace(blocks[index], order=place) for place, index in enumerate(order))


def _box(paragraph: Paragraph) -> Box:
    return enclose(word.box for line in paragraph for word in line.words)


def _figures(page: Page, tables: list[Table]) -> list[Box]:
    grids = [table.box for table in tables if table.box]
    return [
        picture
        for picture in page.pictures
        if not (
            page.words and picture.width * picture.height > _BACKGROUND * page.width * page.height
        )
        if not any(picture.contains(*g.centre) or g.contains(*picture.centre) for g in grids)
    ]


def _is_label(paragraph: Paragraph, picture: Box, tables: list[Table]) -> bool:
    first = paragraph[0]
    text = paragraph_to_text(paragraph)
    reach = 0.0 if _LONG_WORD.search(text) else _LABEL_REACH * first.size
    around = Box(picture.x0 - reach, picture.y0 - reach, picture.x1 + reach, picture.y1 + reach)
    return (
        around.contains(*_box(paragraph).centre)
        and all(len(line.words) <= _LABEL_WORDS or reach for line in paragraph)
        and not (opens_caption(text) or opens_note(first) or _role_in_table(text, tables))
    )


def _role_in_table(text: str, tables: list[Table]) -> BlockKind | None:
    key = _letters(text)
    for table in tables if key else ():
        if key in (_letters(table.title), _letters(table.unit_line)):
            return BlockKind.CAPTION
        if any(key == _letters(note) for note in table.notes):
            return BlockKind.FOOTNOTE
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _kind(paragraph: Paragraph, text: str, body: float, page_height: float) -> BlockKind:
    first = paragraph[0]
    short = len(paragraph) <= _HEADING_LINES
    if opens_caption(text) and (short or first.bold):
        return BlockKind.CAPTION
    small = first.size <= _FOOTNOTE_SIZE * body
    if opens_note(first) or (small and first.box.y0 > _FOOT * page_height):
        return BlockKind.FOOTNOTE
    stands_out = first.size >= _HEADING_SIZE * body or (first.bold and not small)
    if stands_out and short and _LONG_WORD.search(text) and not text.endswith((".", ",")):
        return BlockKind.HEADING
    if opens_item(first):
        return BlockKind.LIST
    if (
        short
        and "=" in text
        and len(_OPERATOR.findall(text)) > max(1, len(_LONG_WORD.findall(text)))
    ):
        return BlockKind.FORMULA
    return BlockKind.PARAGRAPH
