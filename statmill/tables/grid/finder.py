"""The chain from a page's words and rules to its tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from statmill.model.geometry import Box
from statmill.model.layout import Table
from statmill.model.page import Page, Word
from statmill.tables.grid.captions import add_captions
from statmill.tables.grid.columns import body_to_columns
from statmill.tables.grid.frames import find_ladders, find_lattices
from statmill.tables.grid.header import count_header_lines, header_to_slots
from statmill.tables.grid.lookalikes import is_table
from statmill.tables.grid.paragraphs import mark_prose
from statmill.tables.grid.phrases import Line, Phrase, extent, phrases_to_lines, phrases_within
from statmill.tables.grid.regions import find_seeds, grow_region
from statmill.tables.grid.rows import body_to_slots
from statmill.tables.grid.rules import Ruling, page_to_ruling
from statmill.tables.grid.slots import slot_to_cell
from statmill.tables.grid.turning import turn_page
from statmill.tables.grid.words import words_to_lines
from statmill.tables.structure import cells_to_table

_FEWEST_WORDS = 6
"""Two columns of a header and two rows."""


def find_tables(page: Page) -> list[Table]:
    """The page's tables, whichever way up each is printed."""
    tables: list[Table] = []
    taken: set[int] = set()
    for angle, _ in Counter(word.angle for word in page.words).most_common():
        count = sum(w.angle == angle and i not in taken for i, w in enumerate(page.words))
        if angle % 90 == 0 and count >= _FEWEST_WORDS:
            tables += _find_upright(turn_page(page, angle), page.words, taken)
            taken = {index for table in tables for cell in table.cells for index in cell.words}
    return tables


def _find_upright(page: Page, printed: Sequence[Word], taken: set[int]) -> list[Table]:
    """`page` is turned so that the tables are upright. Boxes come from the `printed` words."""
    em = median(word.size for word in page.words)
    ruling = page_to_ruling(page, em)
    lines = words_to_lines(((i, w) for i, w in enumerate(page.words) if i not in taken), ruling)
    mark_prose(lines)
    found: list[tuple[Box, Table]] = []
    for box, framed in _regions(lines, ruling, em):
        phrases = _enclosed(lines, box)
        table = _phrases_to_table(phrases, ruling, printed)
        if table and is_table(table, phrases, page.pictures, framed):
            found.append((extent(phrases), table))
            used = set(phrases)
            lines[:] = filter(None, ([p for p in line if p not in used] for line in lines))
    found.sort(key=lambda entry: (entry[0].y0, entry[0].x0))
    boxes = [box for box, _ in found]
    return [add_captions(table, box, lines, boxes) for box, table in found]


def _regions(lines: list[Line], ruling: Ruling, em: float) -> Iterator[tuple[Box, bool]]:
    """Each candidate, and whether rules frame it. The caller removes from `lines` what it takes."""
    lattices = find_lattices(ruling, lines, em)
    tried: list[Box] = []
    for seed in find_seeds(lines):
        x, y = seed[-1].x, seed[-1].y
        if not any(box.contains(x, y) for box in tried):
            tried.append(grow_region(seed, lines, lattices, ruling))
            yield tried[-1], any(box.contains(x, y) for box in lattices)
    yield from ((box, True) for box in lattices)
    for rules in (ruling.level, ruling.shade_edges):
        yield from ((box, False) for box in find_ladders(rules, lines, em))


def _enclosed(lines: list[Line], box: Box) -> list[Phrase]:
    """The phrases in a box, and those that the box round them takes in as well."""
    phrases = phrases_within(lines, box)
    while phrases and len(wider := phrases_within(lines, extent(phrases))) > len(phrases):
        phrases = wider
    return phrases


def _phrases_to_table(phrases: list[Phrase], ruling: Ruling, words: Sequence[Word]) -> Table | None:
    lines = phrases_to_lines(phrases)
    if sum(len(line) > 1 for line in lines) < 2:
        return None
    count = count_header_lines(lines, ruling)
    header, body = lines[:count], lines[count:]
    columns = body_to_columns(header, body, ruling)
    slots = header_to_slots(header, columns, ruling)
    header_rows = max((slot.rows.stop for slot in slots), default=0)
    slots += body_to_slots(body, columns, ruling, header_rows)
    return cells_to_table([slot_to_cell(slot, words) for slot in slots], header_rows=header_rows)
