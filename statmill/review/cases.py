"""An item with the readings that it is about, as they stand now."""

from dataclasses import dataclass
from decimal import Decimal

from duckdb import DuckDBPyConnection

from statmill.model.keys import digest
from statmill.resources.warehouse import Record, records
from statmill.review.history import History
from statmill.review.items import Item, Matter

OF_TABLE = "SELECT * FROM readings WHERE table_id = $table ORDER BY grid_row, grid_column"
OF_VALUE = "SELECT * FROM readings WHERE table_id = $table AND value_id = $value"


@dataclass(frozen=True)
class Case:
    item: Item
    readings: list[Record]
    """The value, a table's undecided values, or those in its failing totals."""
    table: list[Record]
    """All readings of the table, where the item is about more than one."""
    seen: str
    """Changes with anything that could make a reviewer answer otherwise."""

    @property
    def is_void(self) -> bool:
        """Its values have all been decided or withdrawn since the item was made."""
        return bool(self.item.table_id) and not self.readings


def open_case(warehouse: DuckDBPyConnection, history: History, item: Item) -> Case:
    table: list[Record] = []
    readings: list[Record] = []
    if item.matter in (Matter.VALUE, Matter.SAMPLE):
        readings = records(warehouse, OF_VALUE, {"table": item.table_id, "value": item.key})
    elif item.table_id:
        table = records(warehouse, OF_TABLE, {"table": item.table_id})
        readings = _concerned(item, table, history)
    # A table's single values may be decided meanwhile: an answer for the table leaves those alone.
    shown = [r["text"] for r in table] or [(r["text"], r["value"]) for r in readings]
    # The letter keeps a spreadsheet from taking it for a number.
    seen = "s" + digest(shown, len(history.of_item(item)), length=10)
    return Case(item, readings, table, seen)


def plain_number(value: float | None) -> str:
    """As a correction is typed: no grouping, no exponent, and a point for decimals."""
    return "" if value is None else f"{Decimal(repr(value)).normalize():f}"


def _concerned(item: Item, table: list[Record], history: History) -> list[Record]:
    if item.matter is Matter.TABLE:
        undecided = set(item.value_ids) - history.settled
        return [r for r in table if r["value_id"] in undecided and r["state"] == "flagged"]
    relations = item.reason.splitlines()
    remarks = (f"{reading['notes']} {reading['evidence']}" for reading in table)
    named = [
        r for r, remark in zip(table, remarks, strict=True) if any(b in remark for b in relations)
    ]
    return named or table
