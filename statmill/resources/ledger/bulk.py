"""Reading very many rows of the ledger quickly."""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.orm import InstrumentedAttribute

from statmill.model.facts import Facts
from statmill.resources.ledger import Ledger
from statmill.resources.ledger.rows import StageResult

COLUMNS = [column for column in StageResult.__table__.columns if column.name != "facts"]
NAMES = [column.name for column in COLUMNS]
FACTS = msgspec.json.Decoder(Facts)
LONGEST_LIST = 10_000
"""SQLite limits the parameters of a statement."""


def among(
    column: InstrumentedAttribute[str], ids: Collection[str] | None
) -> list[sa.ColumnElement[bool]]:
    """Conditions that narrow a query to these ids, or none if there are too many to list."""
    return [column.in_(ids)] if ids is not None and len(ids) <= LONGEST_LIST else []


def stage_results(ledger: Ledger, *conditions: sa.ColumnElement[bool]) -> list[StageResult]:
    """Oldest first, only to read. Tracking them for changes would take most of the time."""
    facts = sa.cast(StageResult.facts, sa.Text)
    query = sa.select(*COLUMNS, facts).where(*conditions).order_by(StageResult.id)
    with ledger.transaction() as session, without_collecting():
        return [
            untracked_result(zip(NAMES, row, strict=False), facts=FACTS.decode(row[-1]))
            for row in session.connection().execute(query).all()
        ]


def untracked_result(*fields: Any, **more: object) -> StageResult:
    """It cannot be changed or saved, and has only the fields that it is given."""
    result = object.__new__(StageResult)
    vars(result).update(*fields, **more)
    return result


@contextmanager
def without_collecting() -> Iterator[None]:
    """Looking for cycles among rows that are all still needed doubles the time to load them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
