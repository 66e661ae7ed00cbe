"""The order in which documents are taken up."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial

from statmill.model.inventory import Entry
from statmill.settings.backlog import Priority

DIGITS = re.compile(r"\d+")
YEAR = re.compile(r"\d{4}")


def _year(entry: Entry) -> int | None:
    if printed := YEAR.search(entry.year):
        return int(printed[0])
    return entry.edition_date.year if entry.edition_date else None


def _by(sign: int, read: Callable[[Entry], int | None], entry: Entry, _: bool) -> float:
    """What is not known comes last."""
    return math.inf if (number := read(entry)) is None else sign * number


RANKS: dict[Priority, Callable[[Entry, bool], float]] = {
    Priority.MOST_DATA_SOURCES: lambda entry, _: -len(entry.data_sources),
    Priority.OCR_NEEDED: lambda _, ocr: not ocr,
    Priority.NO_OCR_NEEDED: lambda _, ocr: ocr,
    Priority.FEWEST_PAGES: partial(_by, 1, lambda entry: entry.pages),
    Priority.MOST_PAGES: partial(_by, -1, lambda entry: entry.pages),
    Priority.FEWEST_TABLES: partial(_by, 1, lambda entry: entry.tables),
    Priority.MOST_TABLES: partial(_by, -1, lambda entry: entry.tables),
    Priority.OLDEST: partial(_by, 1, _year),
    Priority.NEWEST: partial(_by, -1, _year),
}


def rank(order: Sequence[Priority], entry: Entry, ocr: bool) -> tuple[list[float], str]:
    """The lowest comes first. Ties go by id, with `D2` before `D10`."""
    padded = DIGITS.sub(lambda number: number[0].zfill(12), entry.inventory_id)
    return [RANKS[priority](entry, ocr) for priority in order], padded
