"""A document's blocks as sections: what stands under one heading, or answers one question."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from statmill.model.geometry import Box
from statmill.model.layout import Block, BlockKind, PageLayout, Table
from statmill.search.chunks.chunk import Spot

LONGEST_QUESTION = 300
"""In characters. A longer block that ends in a question mark is prose."""
MOST_HEADINGS = 3
"""A longer run of them is a cover or a list of contents, and only its end names what follows."""
FEWEST_LETTERS = 5
"""Fewer may occur in a table's title or notes by chance."""

_QUESTION = re.compile(r"^Q\s?\d*[.:)]\s|[?？؟][\s\"'”»)]*$")
_LEADERS = re.compile(r"(?:[.·…_] ?){4,}")
_TICKS = re.compile(r"(?<!\S)[-−+]?[\d.,]+%?(?!\S)")


@dataclass(frozen=True)
class Passage:
    """A block of prose."""

    kind: BlockKind
    text: str
    page: int
    box: Box | None
    """From 0 to 1 of the page."""

    @property
    def is_question(self) -> bool:
        return len(self.text) <= LONGEST_QUESTION and bool(_QUESTION.search(self.text))


@dataclass(frozen=True)
class PrintedTable:
    table: Table
    layout: PageLayout
    index: int
    """Its place among the page's tables."""
    captions: tuple[Spot, ...]
    notes: tuple[Spot, ...]


@dataclass
class Section:
    heading: str = ""
    opening: list[Passage] = field(default_factory=list)
    """Its headings, or its question."""
    body: list[Passage | PrintedTable] = field(default_factory=list)

    @property
    def answers_question(self) -> bool:
        return any(passage.is_question for passage in self.opening)


def layouts_to_sections(layouts: Iterable[PageLayout]) -> list[Section]:
    items = (item for layout in layouts for item in _page_to_items(layout))
    sections = [Section()]
    above: list[str] = []
    for opens, run in groupby(items, _opens_section):
        if not opens:
            body = list(run)
            if _stands_apart(body[0], sections[-1]):
                sections.append(Section())
            sections[-1].body += body
            continue
        opening = [item for item in run if isinstance(item, Passage)]
        above = [p.text for p in opening if not p.is_question][-MOST_HEADINGS:] or above
        question = [p.text for p in opening if p.is_question][-1:]
        sections.append(Section(" > ".join(above + question), opening))
    return [section for section in sections if section.opening or section.body]


def share_of_page(box: Box, layout: PageLayout) -> Box:
    """Print that runs off the page ends at its edge."""
    share = box.scaled(1 / layout.width, 1 / layout.height)
    return Box(*(min(max(edge, 0.0), 1.0) for edge in (share.x0, share.y0, share.x1, share.y1)))


def without_leaders(text: str) -> str:
    return " ".join(_LEADERS.sub(" ", text).split())


def _opens_section(item: Passage | PrintedTable) -> bool:
    return isinstance(item, Passage) and (item.kind is BlockKind.HEADING or item.is_question)


def _stands_apart(first: Passage | PrintedTable, section: Section) -> bool:
    """A table with a title of its own is not under a heading that ends the page before."""
    if not isinstance(first, PrintedTable) or not section.opening or section.answers_question:
        return False
    return bool(first.table.title) and first.layout.number != section.opening[-1].page


def _page_to_items(layout: PageLayout) -> Iterator[Passage | PrintedTable]:
    """A table's title and notes are blocks as well, and go with the table."""
    grids = [place for place, block in enumerate(layout.blocks) if block.table]
    owners = {
        place: min(owning, key=lambda grid: abs(grid - place))
        for place, block in enumerate(layout.blocks)
        if (owning := [grid for grid in grids if _belongs_to(block, layout.blocks[grid].table)])
    }

    def spots(grid: int, kind: BlockKind) -> tuple[Spot, ...]:
        owned = (layout.blocks[place] for place, owner in owners.items() if owner == grid)
        boxes = (block.box for block in owned if block.box and block.kind is kind)
        return tuple(Spot(layout.number, share_of_page(box, layout)) for box in boxes)

    for place, block in enumerate(layout.blocks):
        if block.table:
            captions, notes = spots(place, BlockKind.CAPTION), spots(place, BlockKind.FOOTNOTE)
            yield PrintedTable(block.table, layout, grids.index(place), captions, notes)
        elif place not in owners and (text := _text(block)):
            box = block.box and share_of_page(block.box, layout)
            yield Passage(block.kind, text, layout.number, box)


def _belongs_to(block: Block, table: Table | None) -> bool:
    if not table or block.kind not in (BlockKind.CAPTION, BlockKind.FOOTNOTE):
        return False
    around = (table.title, table.unit_line) if block.kind is BlockKind.CAPTION else table.notes
    letters = _letters(block.text)
    return len(letters) >= FEWEST_LETTERS and letters in _letters("".join(around))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _text(block: Block) -> str:
    if block.kind is BlockKind.RUNNING_HEAD:
        return ""
    # The figures along a chart's axes say nothing once they are out of their places.
    text = _TICKS.sub("", block.text) if block.kind is BlockKind.FIGURE else block.text
    return "\n".join(filter(None, map(without_leaders, text.splitlines())))
