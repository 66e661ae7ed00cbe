"""What a model is asked about a part of a page: to read a table, or to describe a picture."""

import textwrap
from typing import Annotated

from msgspec import Meta, Struct

from statmill.model.layout import Cell, Table
from statmill.model.origin import Origin
from statmill.providers.exchange import Answer, Fault, Question, RemoteError
from statmill.providers.provider import Provider

MIN_SHARE_OF_NUMBERS = 0.8
"""Of those seen in a region. OCR splits some numbers and takes some specks for digits."""
MIN_DESCRIPTION_LETTERS = 8
MAX_DESCRIPTION_LENGTH = 1000
"""In characters. Some models go on, whatever they are asked."""

READ_TABLE = """\
Transcribe the table. The picture, if there is one, shows it; the text, if there is any, is what \
OCR read there and may hold mistakes.
Give every row, headers first, as a list with one string for each column. Copy each cell exactly \
as printed, with its signs and separators. Never compute, correct or complete a number.
Write "" for an empty cell, "?" for one that you cannot read, "<" for a cell that is merged with \
the one on its left and "^" for one that is merged with the one above.
header_rows is the number of rows of column headers."""

DESCRIBE = """\
Describe the picture for a reader who cannot see it, in one to four sentences. The text, if there \
is any, is its caption.
For a chart, say what it plots, its axes and its main trend. For a stamp, say whose it is and \
what it says. Quote only numbers that are printed in the picture."""

LEFT, ABOVE = "<", "^"


class Transcript(Struct, frozen=True):
    header_rows: Annotated[int, Meta(ge=0)]
    rows: list[list[str]]


def read_table(
    provider: Provider, png: bytes | None, numbers: int = 0, text: str = ""
) -> Answer[Table]:
    """A second reading, without boxes, of a region in which `numbers` numbers were seen."""
    question = Question(READ_TABLE, text, (png,) if png else ())
    answer = provider.ask(question, Transcript, lambda found: _check_table(found, numbers))
    table = Table(_rows_to_cells(answer.value.rows), header_rows=answer.value.header_rows)
    return Answer(table, answer.model).after(answer)


def describe(provider: Provider, png: bytes, caption: str = "") -> Answer[str]:
    """In prose: made to write JSON, a small model gives only a word that it sees printed."""
    answer = provider.ask(Question(DESCRIBE, caption, (png,)), str, _check_description)
    text = textwrap.shorten(answer.value, MAX_DESCRIPTION_LENGTH, placeholder=" …")
    return Answer(text, answer.model).after(answer)


def check_numbers(given: int, seen: int) -> None:
    """Models leave rows out, or the whole table, and report success."""
    if given < seen * MIN_SHARE_OF_NUMBERS:
        raise RemoteError(Fault.SHORT, f"gave {given} numbers where {seen} are printed")


def _check_table(transcript: Transcript, numbers: int) -> None:
    texts = [text for row in transcript.rows for text in row if text.strip()]
    if not texts:
        raise RemoteError(Fault.SHORT, "gave an empty table")
    words = (word for text in texts for word in text.split())
    check_numbers(sum(any(map(str.isdigit, word)) for word in words), numbers)
    # Nothing says which cell a short row lacks, so its numbers could stand in any column.
    width = max(map(len, transcript.rows))
    if any(len(row) not in (1, width) for row in transcript.rows):
        raise RemoteError(Fault.MALFORMED, "gave a table whose rows differ in length")
    if transcript.header_rows >= len(transcript.rows):
        raise RemoteError(Fault.MALFORMED, "gave a table without a body")


def _check_description(description: str) -> None:
    if sum(map(str.isalpha, description)) < MIN_DESCRIPTION_LETTERS:
        raise RemoteError(Fault.SHORT, "gave an empty description")


def _rows_to_cells(rows: list[list[str]]) -> tuple[Cell, ...]:
    grid = {
        (r, c): " ".join(text.split()) for r, row in enumerate(rows) for c, text in enumerate(row)
    }

    def span(row: int, col: int, down: int, across: int, sign: str) -> int:
        length = 1
        while grid.get((row + down * length, col + across * length)) == sign:
            length += 1
        return length

    return tuple(
        Cell(
            row,
            col,
            text,
            row_span=span(row, col, 1, 0, ABOVE),
            col_span=span(row, col, 0, 1, LEFT),
            origin=Origin.MODEL,
        )
        for (row, col), text in grid.items()
        if text not in ("", LEFT, ABOVE)
    )
