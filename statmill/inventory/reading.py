"""The steward's list of documents, which gives files their id, title, collection and date."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path, PurePath

from dateutil import parser

from statmill.model.errors import UsageError
from statmill.parsers.office.delimited import read_records

OPEN_SENSITIVITIES = ("", "public", "open", "none")
SPREADSHEET_EPOCH = date(1899, 12, 30)
"""A date cell that has lost its format shows the days since then."""


@dataclass(frozen=True)
class Entry:
    inventory_id: str
    title: str
    collection: str
    edition_date: date | None
    type: str
    sensitivity: str
    residency: str
    restricted: bool
    """Any sensitivity that is not known to be open counts, and so does any residency."""


@dataclass(frozen=True)
class Inventory:
    entries: dict[tuple[str, ...], Entry]
    """By the parts of the `file` column, or else by the id, which then is the file's stem."""

    def entry_for(self, path: PurePath) -> Entry | None:
        parts = _parts(path.as_posix())
        names = [*(parts[start:] for start in range(len(parts))), _parts(path.stem)]
        return next((self.entries[name] for name in names if name in self.entries), None)


def read_inventory(path: Path) -> Inventory:
    records = read_records(path, required=["document_id"])
    dates = _read_dates(
        path, {n: row["edition_date"] for n, row in records if row.get("edition_date")}
    )
    entries: dict[tuple[str, ...], Entry] = {}
    for number, row in records:
        name = _parts(row.get("file") or row["document_id"])
        if not row["document_id"]:
            raise UsageError(f"{path.name}, row {number}, has no document_id.")
        entry = Entry(
            inventory_id=row["document_id"],
            title=" ".join(row.get("title", "").split()),
            collection=" ".join(row.get("collection", "").split()),
            edition_date=dates.get(number),
            type=row.get("type", "").casefold(),
            sensitivity=row.get("sensitivity", "").casefold(),
            residency=row.get("residency", "").casefold(),
            restricted=row.get("sensitivity", "").casefold() not in OPEN_SENSITIVITIES
            or bool(row.get("residency")),
        )
        if entries.setdefault(name, entry) != entry:
            raise UsageError(f"{path.name}, row {number}, lists {'/'.join(name)} a second time.")
    return Inventory(entries)


def _parts(name: str) -> tuple[str, ...]:
    folded = unicodedata.normalize("NFC", name).casefold()
    return tuple(part for part in re.split(r"[\\/]", folded) if part not in ("", "."))


def _read_dates(path: Path, texts: dict[int, str]) -> dict[int, date]:
    """Whether the day or the month comes first is settled by the column as a whole."""
    readings = [
        {n: _date(text, day_first) for n, text in texts.items()} for day_first in (True, False)
    ]
    whole = [dates for dates in readings if all(dates.values())]
    for number, text in texts.items():
        meanings = {dates[number] for dates in whole or readings}
        if None in meanings or len(meanings) > 1:
            raise UsageError(
                f"{path.name}, row {number}: the edition_date {text} is no date, or could be two. "
                "Write it as 2021-03-31."
            )
    return {number: day for dates in whole[:1] for number, day in dates.items() if day}


def _date(text: str, day_first: bool) -> date | None:
    if re.fullmatch(r"[1-6]\d{4}", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text))
    year_first = re.match(r"\d{4}", text) is not None
    dotted = re.fullmatch(r"\d+\.\d+\.\d+", text) is not None
    try:
        parsed = parser.parse(
            text, dayfirst=(day_first or dotted) and not year_first, default=datetime.min
        )
    except (ValueError, OverflowError):
        return None
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    # The parser swaps day and month when the order that it was given is impossible.
    swapped = re.match(r"\d\d?[/-]\d\d?[/-]", text) is not None and numbers[0] != (
        parsed.day if day_first else parsed.month
    )
    return None if swapped or parsed.year == datetime.min.year else parsed.date()
