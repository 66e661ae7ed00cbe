"""Tells running text from the labels of a table, so that a table does not grow into it."""

from statmill.tables.grid.phrases import Line, Phrase, join
from statmill.tables.grid.tolerances import TOLERANCES
from statmill.tables.kinds import Kind


def mark_prose(lines: list[Line]) -> None:
    """Sets `prose` on three or more long lines that stand flush under each other, and their end."""
    open_: list[list[tuple[Phrase, Line]]] = []
    for line in lines:
        open_ = [
            p for p in open_ if line[0].y - p[-1][0].y <= TOLERANCES.paragraph_pitch * line[0].size
        ]
        for pieces, labels_a_figure in _stretches(line):
            whole = join(pieces)
            paragraph = next((p for p in open_ if _is_next(p[-1][0], whole)), None)
            is_full = _is_full(whole) and not labels_a_figure
            if paragraph is not None and not labels_a_figure:
                paragraph.append((whole, pieces))
                if len(paragraph) >= 4 - is_full:
                    for _, members in paragraph[-4:]:
                        for phrase in members:
                            phrase.prose = True
            if paragraph is not None and not is_full:
                open_.remove(paragraph)
            elif paragraph is None and is_full:
                open_.append([(whole, pieces)])


def _stretches(line: Line) -> list[tuple[Line, bool]]:
    """Text that only the wide spaces of justification part, and whether a figure comes next."""
    stretches: list[tuple[Line, bool]] = []
    last = None
    for phrase in line:
        if phrase.kind is not Kind.TEXT:
            if last:
                stretches[-1] = stretches[-1][0], True
            last = None
            continue
        if last and phrase.x0 - last.x1 <= 1.5 * TOLERANCES.word_gap * phrase.size:
            stretches[-1][0].append(phrase)
        else:
            stretches.append(([phrase], False))
        last = phrase
    return stretches


def _is_full(phrase: Phrase) -> bool:
    return (
        len(phrase.parts) >= TOLERANCES.prose_words
        and phrase.x1 - phrase.x0 >= TOLERANCES.prose_width * phrase.size
    )


def _is_next(upper: Phrase, lower: Phrase) -> bool:
    indent = (upper.x0 - lower.x0) / lower.size
    return (
        -TOLERANCES.aligned <= indent <= TOLERANCES.overhang
        and lower.is_set_like(upper)
        and upper.bold == lower.bold
    )
