"""A CSV as a workbook of one sheet."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from statistics import mode

from statmill.parsers.office.delimited import read_rows
from statmill.parsers.office.sheet import Sheet, Style

RAGGED_DOUBT = "its row has more fields than the others, so a separator may have split a value"


def read_csv(path: Path) -> list[Sheet]:
    sheet, plain = Sheet(), Style()
    numbered = enumerate(read_rows(path))
    for _, group in groupby(numbered, key=lambda entry: len(entry[1]) > 1):
        rows = dict(group)
        width = _usual_width(list(rows.values()))
        for index, row in rows.items():
            doubt = RAGGED_DOUBT if "".join(row[width:]).strip() else ""
            for col, field in enumerate(row):
                sheet.put(index, col, field, plain, doubt)
    return [sheet]


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The number of fields in most rows, or in the header above them if that is more."""
    widths = [len(row) for row in rows]
    return max(widths[: widths.index(mode(widths)) + 1])
