"""What a steward knows of a document before it is read, and what a status log says of it."""

from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

STAGES = ("text", "layout", "extract", "verify", "publish")
"""Those of the status log, in order."""


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    PARTIAL = "partial"
    UNKNOWN = ""


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """A row of the inventory. A count that is not known is None."""

    inventory_id: str
    title: str = ""
    year: str = ""
    type: str = ""
    pages: int | None = None
    text_layer: Answer = Answer.UNKNOWN
    tables: int | None = None
    figures: int | None = None
    extracted: Answer = Answer.UNKNOWN
    data_sources: tuple[str, ...] = ()
    file: str = ""
    collection: str = ""
    edition_date: date | None = None
    sensitivity: str = ""
    residency: str = ""

    @property
    def is_scan(self) -> bool:
        return self.text_layer in (Answer.NO, Answer.PARTIAL)


class Progress(StrEnum):
    DONE = "done"
    FAILED = "failed"
    PENDING = "pending"


class LogRow(Struct, frozen=True, omit_defaults=True, gc=False):
    """The row of a status log that stands for one stage of one document."""

    document_id: str
    stage: str
    status: Progress
    updated: datetime | None = None
    """In UTC."""
    failures: int = 0
    """How often the stage has failed since it was last done."""
