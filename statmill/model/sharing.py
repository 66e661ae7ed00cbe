"""All that crosses from a restricted site to the cloud. A field added here leaves the premises."""

from datetime import date

from msgspec import Struct


class SharedObservation(Struct, frozen=True):
    period: str
    period_start: date | None
    period_end: date | None
    value: float | None
    obs_status: str | None
    state: str
    pending_review: bool


class SharedSeries(Struct, frozen=True):
    name: str
    collection: str
    unit: str | None
    unit_mult: int | None
    frequency: str | None
    observations: tuple[SharedObservation, ...]
