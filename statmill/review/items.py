"""The entries of the review queue."""

from dataclasses import dataclass
from enum import StrEnum

from statmill.model.keys import digest


class Matter(StrEnum):
    """What an item is about."""

    VALUE = "value"
    TABLE = "table"
    """Many values of one table that are flagged for the same reason."""
    TOTALS = "totals"
    """Totals that fail without singling out a cell."""
    LINK = "link"
    HELD = "held"
    CORRECTION = "correction"
    """A correction of a spot at which a new extraction has no value."""
    PAGES = "pages"
    FAILED = "failed"
    UPGRADE = "upgrade"
    SAMPLE = "sample"

    def key(self, *content: object) -> str:
        """Names an item by what it says, so that a dismissed one returns only if that changes."""
        return f"{self}:{digest(*content, length=16)}"


@dataclass(frozen=True, slots=True)
class Item:
    matter: Matter
    key: str
    """The same in every release. A value's id, or else the subject of its dismissal."""
    reason: str
    document_id: str = ""
    file_name: str = ""
    pages: tuple[int, ...] = ()
    table_id: str = ""
    value_ids: tuple[str, ...] = ()
    """The values that wait for a decision. An item without any is closed by a dismissal."""
    series_ids: tuple[str, ...] = ()
    decision_id: int = 0
    use: tuple[int, int] = (0, 0)
    """How often the steward's models name its series, and how many vintages those have."""

    @property
    def page(self) -> int | None:
        return self.pages[0] if self.pages else None


@dataclass(frozen=True)
class Selection:
    """A part of the queue. An empty field selects all."""

    matter: Matter | None = None
    document_id: str = ""
    table_id: str = ""
    one_by_one: bool = False
    """Whether a table's flagged values come singly."""

    def has(self, item: Item) -> bool:
        # Sampled values come in their drawn order or not at all, or the error rate would lean.
        if item.matter is Matter.SAMPLE and (self.document_id or self.table_id):
            return False
        return (
            self.matter in (None, item.matter)
            and self.document_id in ("", item.document_id)
            and self.table_id in ("", item.table_id)
        )
