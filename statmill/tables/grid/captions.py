"""The title, unit line and notes that stand above and below a grid."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from statmill.model.geometry import Box
from statmill.model.layout import Table
from statmill.tables.grid.phrases import Line, Phrase, join
from statmill.tables.grid.tolerances import TOLERANCES
from statmill.tables.wording import (
    is_bare_caption,
    is_unit_line,
    opens_caption,
    opens_figure_caption,
    opens_note,
)

_TITLE_LINES = 9
_NOTE_MARK = re.compile(
    r"(?:[^\w\s]+|\(?\w{1,2}[)/]|\[\w+\]|\d{1,2}\.?|[a-zA-Z](?= [A-Z=]))(?:\s|(?<=\W))"
)


def add_captions(table: Table, box: Box, lines: list[Line], tables: list[Box]) -> Table:
    """`lines` are those that no table took, and `tables` the boxes of all on the page."""
    em = min((cell.box.height for cell in table.cells[-9:] if cell.box), default=box.height)
    em = min(
        em, *(cell.box.width for cell in table.cells[-9:] if cell.box and len(cell.text) > 2), em
    )
    above = list(_facing(box, lines, tables, -1, em))[:_TITLE_LINES]
    texts = [_text(line) for line in reversed(_title_lines(above, em))]
    units = [text for text in texts[1:] if is_unit_line(text)] or [
        t for t in texts if is_unit_line(t) and len(t.split()) < 7
    ]
    return replace(
        table,
        title=" ".join(text for text in texts if text not in units),
        unit_line=" ".join(units),
        notes=tuple(_notes(list(_facing(box, lines, tables, 1, em)), em)),
    )


def _facing(box: Box, lines: list[Line], tables: list[Box], step: int, em: float) -> Iterator[Line]:
    """The lines below (step 1) or above (-1) a table, up to a wide gap or another table."""
    last = box.y1 if step > 0 else box.y0
    others = [
        other for other in tables if other is not box and other.x0 < box.x1 and box.x0 < other.x1
    ]
    slack = TOLERANCES.overhang * em
    for line in lines[::step]:
        facing = [
            p
            for p in line
            if p.overlap(box.x0 - slack * (not p.prose), box.x1) > 0
            and (p.y - last) * step > 0
            and not p.turned
        ]
        if facing:
            y = facing[0].y
            reach = TOLERANCES.caption_pitch * max(em, facing[0].size)
            if abs(y - last) > reach or any(
                min(y, last) < other.centre[1] < max(y, last) for other in others
            ):
                return
            yield facing
            last = y


def _title_lines(above: list[Line], em: float) -> list[Line]:
    """Nearest first. A caption's number marks the top; without one, type and spacing do."""
    for index, line in enumerate(above):
        if (opens_note(line[0].text) and index == 0) or opens_figure_caption(line[0].text):
            above = above[:index]
            break
        if start := next((p for p in line if opens_caption(p.text)), None):
            if (
                start.prose
                and index + 1 < len(above)
                and not start.bold
                and start.parts[1].text[-1] not in ".:"
                and above[index + 1][0].prose
                and start.y - above[index + 1][0].y < TOLERANCES.leading * start.size
            ):
                break
            title = [*above[:index], _from(start, line)]
            if index == 0 and is_bare_caption(_text(title[0])):
                title += _title_lines(above[1:], em)
            return title
    largest = max((phrase.size for line in above for phrase in line), default=0.0)
    if largest > TOLERANCES.title_size * em:
        # Small print beside a large title is a remark, not a part of it.
        above = [
            kept
            for line in above
            if (
                kept := [
                    p
                    for p in line
                    if p.size >= min(em, largest / 2) and not p.prose and not opens_note(p.text)
                ]
            )
        ]
    title = []
    for line in above:
        first = line[0]
        far = bool(title) and title[-1][0].y - first.y > 1.6 * TOLERANCES.leading * first.size
        if (
            (first.prose and not first.bold)
            or opens_note(first.text)
            or (far and not all(is_unit_line(_text(t)) for t in title))
        ):
            break
        title.append(line)
    return title


def _from(start: Phrase, line: Line) -> Line:
    """A caption to its end, without what is set at the far end of the same line."""
    kept = [start]
    for phrase in line[line.index(start) + 1 :]:
        far = phrase.x0 - kept[-1].x1 > 2 * TOLERANCES.overhang * phrase.size
        if far and not is_bare_caption(kept[-1].text) and not is_unit_line(phrase.text):
            break
        kept.append(phrase)
    return kept


def _notes(below: list[Line], em: float) -> list[str]:
    notes: list[str] = []
    last: Phrase | None = None
    for line in below:
        first = line[0]
        leading = first.marks[:1] if first.words[0] > min(first.words) or _leads(first) else ()
        text = " ".join((*leading, _text(line)))
        marked = bool(leading) or opens_note(text) or _NOTE_MARK.match(text) is not None
        close = last is not None and first.y - last.y <= TOLERANCES.leading * first.size
        if (
            opens_caption(text)
            or opens_figure_caption(text)
            or text.isdecimal()
            or (first.size > 1.15 * em and not opens_note(text) and not close)
        ):
            break
        if (
            close
            and not marked
            and last
            and abs(last.size - first.size) < 0.1 * em
            and not (notes[-1].endswith(".") and text[0].isupper())
        ):
            notes[-1] += f" {text}"
        elif marked or close or first.size < 0.95 * em or not (first.prose or first.bold or notes):
            notes.append(text)
        else:
            break
        last = first
    return notes


def _leads(phrase: Phrase) -> bool:
    return bool((phrase.parts or (phrase,))[0].marks)


def _text(line: Line) -> str:
    return join(line).text
