"""How far above its rows a table's header reaches, before the title or other text begins."""

from collections.abc import Iterator
from itertools import islice

from statmill.model.geometry import Box, enclose
from statmill.tables.grid.body import UP, Body
from statmill.tables.grid.outline import Role
from statmill.tables.grid.phrases import Line, extent
from statmill.tables.grid.tolerances import TOLERANCES
from statmill.tables.wording import is_unit_line


def add_header_area(body: Body, lattices: list[Box]) -> Box:
    """The box round a body and its header."""
    above = list(_lines_above(body))
    box, last = body.box, body.rows[0][0].y
    if not body.is_headed():
        for line in above[: TOLERANCES.lines_between_rows + 1]:
            frame = next((b for b in lattices if b.contains(line[-1].x, line[-1].y)), None)
            if frame or body.outline.role_of(line) is Role.HEADS:
                box, last = enclose([box, extent(line), *filter(None, [frame])]), line[0].y
                break
        else:
            # A first row that a rule sets off may be heads that are figures.
            if len(body.rows) < 2 or not body.is_ruled(last, body.rows[1][0].y):
                return box
    for line in above:
        if line[0].y < box.y0:
            ceiling = above[-1][0].y - TOLERANCES.paragraph_pitch * body.em
            if not _is_more_header(line, last, ceiling, body):
                break
            box = enclose([box, extent(line)])
        last = min(last, line[0].y)
    return box


def _lines_above(body: Body) -> Iterator[Line]:
    """The lines that could still be the table's, up to a caption, a paragraph or a wide gap."""
    last = body.rows[0][0].y
    for line in islice(body.lines_beyond(UP), TOLERANCES.header_lines):
        # Turned heads are tall, and only their middle is known.
        reach = TOLERANCES.row_pitch * body.em * (2 if line[-1].turned else 1)
        is_title = len(line) == 1 and line[0].size > TOLERANCES.title_size * body.em
        if last - line[0].y > reach or is_title or body.outline.role_of(line) is Role.OTHER:
            return
        yield line
        last = line[0].y


def _is_more_header(line: Line, header_top: float, ceiling: float, body: Body) -> bool:
    """Whether the line above a header is a part of it, and not the title or a unit line."""
    first, outline = line[0], body.outline
    pitch = (header_top - first.y) / body.em
    in_stub = first.x0 < (body.box.x0 + outline.stub_end) / 2
    if (in_stub and first.x1 > outline.values[0].x1) or outline.role_of(line) is Role.ROW:
        return False
    under_a_rule = body.is_ruled(ceiling, first.y)
    if body.is_ruled(first.y, header_top):
        return under_a_rule and (not in_stub or len(line) > 2)
    if pitch > TOLERANCES.paragraph_pitch and not under_a_rule:
        return False
    if len(line) > 1 or pitch < TOLERANCES.stagger:
        return True
    if in_stub or under_a_rule:
        return under_a_rule and (not in_stub or first.x1 < outline.start)
    # A title is centred on the whole table, and a head on some of its values.
    off_table = abs(first.x - body.box.centre[0])
    off_values = abs(first.x - (outline.start + body.box.x1) / 2)
    return off_table > min(off_values, 2 * body.em) and not is_unit_line(first.text)
