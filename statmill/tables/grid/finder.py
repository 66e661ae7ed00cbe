"""The chain from a page's words and rules to its tables."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from statmill.model.layout import Table
from statmill.model.page import Page, Word
from statmill.tables.grid.captions import add_captions
from statmill.tables.grid.charts import axis_to_chart, find_axes
from statmill.tables.grid.division import divide_into_columns, split_off_years
from statmill.tables.grid.header import header_to_slots
from statmill.tables.grid.lookalikes import is_table
from statmill.tables.grid.panels import Panel, split_panels
from statmill.tables.grid.paragraphs import mark_prose
from statmill.tables.grid.phrases import (
    Line,
    Phrase,
    extent,
    phrases_enclosed,
    phrases_to_lines,
    phrases_within,
)
from statmill.tables.grid.regions import find_regions
from statmill.tables.grid.rows import body_to_slots
from statmill.tables.grid.rules import Ruling, page_to_ruling
from statmill.tables.grid.slots import Slot, slot_to_cell
from statmill.tables.grid.turning import turn_page
from statmill.tables.grid.typed import draw_typed_rules
from statmill.tables.grid.words import words_to_lines
from statmill.tables.structure import cells_to_table

_FEWEST_WORDS = 4
"""Two columns with a head and one row."""


def find_tables(page: Page) -> list[Table]:
    """The page's tables, whichever way up each is printed."""
    tables: list[Table] = []
    free = set(range(len(page.words)))
    for angle, _ in Counter(word.angle for word in page.words).most_common():
        if angle % 90 == 0 and sum(page.words[i].angle == angle for i in free) >= _FEWEST_WORDS:
            tables += _find_upright(draw_typed_rules(turn_page(page, angle)), page.words, free)
            free -= {index for table in tables for cell in table.cells for index in cell.words}
    return tables


def _find_upright(page: Page, printed: Sequence[Word], free: set[int]) -> list[Table]:
    """`page` is turned so that the tables are upright. Boxes come from the `printed` words."""
    em = median(word.size for word in page.words)
    ruling = page_to_ruling(page, em)
    lines = words_to_lines({index: page.words[index] for index in sorted(free)}, ruling)
    mark_prose(lines)
    axes = find_axes(lines)
    ticks = [tick for axis in axes for tick in axis]
    _remove(lines, ticks)
    charts = [axis_to_chart(axis, ruling) for axis in axes]
    pictures = [*page.pictures, *charts]
    found = []
    for region in find_regions(lines, pictures, ruling, em):
        # What looked like an axis is a column after all, if it lies inside a table.
        enclosed = phrases_enclosed([*lines, *([tick] for tick in ticks)], region.box)
        for panel in split_panels(phrases_to_lines(enclosed), ruling):
            header, body = _panel_to_slots(panel, ruling)
            if is_table(header, body, pictures, region.framed):
                phrases = [phrase for line in panel.header + panel.body for phrase in line]
                cells = [slot_to_cell(slot, printed) for slot in header + body]
                table = cells_to_table(cells, header_rows=min(slot.rows.start for slot in body))
                found.append((extent(phrases), median(p.size for p in phrases), table))
                _remove(lines, phrases)
                ticks = [tick for tick in ticks if tick not in phrases]
    _remove(lines, [phrase for chart in charts for phrase in phrases_within(lines, chart)])
    found.sort(key=lambda entry: (entry[0].y0, entry[0].x0))
    boxes = [box for box, _, _ in found]
    return [add_captions(table, box, size, lines, boxes) for box, size, table in found]


def _remove(lines: list[Line], phrases: list[Phrase]) -> None:
    used = set(phrases)
    lines[:] = filter(None, ([phrase for phrase in line if phrase not in used] for line in lines))


def _panel_to_slots(panel: Panel, ruling: Ruling) -> tuple[list[Slot], list[Slot]]:
    """The cells of the header, and those of the body."""
    lines = split_off_years(panel.body)
    columns = divide_into_columns(panel.header, lines, ruling)
    header, doubtful = header_to_slots(panel.header, columns, ruling)
    first_row = max((slot.rows.stop for slot in header), default=0)
    body = body_to_slots(lines, columns, ruling, first_row)
    for slot in body:
        if slot.cols.start in doubtful:
            slot.doubt = "It is not clear which of the upper heads spans its column."
    return header, body
