"""Working through a backlog."""

import re
from enum import StrEnum
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from statmill.settings.sections import Section, Share

Hours = Annotated[float, Field(gt=0, le=24)]


class Priority(StrEnum):
    MOST_DATA_SOURCES = "most_data_sources"
    OCR_NEEDED = "ocr_needed"
    NO_OCR_NEEDED = "no_ocr_needed"
    FEWEST_PAGES = "fewest_pages"
    MOST_PAGES = "most_pages"
    FEWEST_TABLES = "fewest_tables"
    MOST_TABLES = "most_tables"
    NEWEST = "newest"
    OLDEST = "oldest"


class Backlog(Section):
    order: tuple[Priority, ...] = (
        Priority.MOST_DATA_SOURCES,
        Priority.OCR_NEEDED,
        Priority.FEWEST_PAGES,
    )
    retry_limit: NonNegativeInt = 3
    """How often a failed stage is tried again before its document goes to a person."""
    schedule: str = "*/10 * * * *"
    timezone: str = "UTC"
    schedule_only: bool = False
    """The sensors leave new documents and upgrades to the schedule."""
    release_minutes: PositiveFloat = 60
    """How long a release waits for batches that keep coming."""
    batches_at_once: PositiveInt = 8
    """The most that a tick asks for. Few, so that a document of higher priority can overtake."""

    @field_validator("schedule")
    @classmethod
    def _has_five_fields(cls, schedule: str) -> str:
        if not re.fullmatch(r"@\w+|([\d*,/-]+ +){3}[\w*,/-]+ +[\w*,/#-]+", schedule):
            raise ValueError("it should be a cron expression such as */10 20-23 * * 1-5")
        return schedule

    @field_validator("timezone")
    @classmethod
    def _is_known(cls, timezone: str) -> str:
        try:
            ZoneInfo(timezone)
        except (KeyError, ValueError, OSError):
            raise ValueError("it should be a time zone such as Europe/Vienna") from None
        return timezone


class StopRule(Section):
    enabled: bool = True
    max_flagged_share: Share | None = None
    max_garble_rate: Share | None = None
    max_failure_rate: Share | None = None
    worse_by_factor: Annotated[float, Field(ge=1)] = 2.0
    worse_by_share: Share = 0.03
    """From 0.1% to 0.3% is three times as much, and no reason to stop."""
    min_values: PositiveInt = 200
    """A share of fewer values or words says too little."""
    min_faults: PositiveInt = 10
    """Fewer flagged values, garbled words or failed documents never halt anything."""


class Plan(Section):
    reviewers: PositiveInt = 1
    review_hours_per_day: Hours = 6
    review_days_per_week: Annotated[int, Field(ge=1, le=7)] = 5
    machine_hours_per_day: Hours = 24
    minutes_per_table: PositiveFloat | None = None
    """Of review. It outranks what is measured."""
    reviewer_hour_cost: NonNegativeFloat = 30
    worker_hour_cost: NonNegativeFloat = 0.05
    """About a rented core. Like all costs, in the currency of the providers' prices."""
