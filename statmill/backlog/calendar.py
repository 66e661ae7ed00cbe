"""Hours of work laid out on days: when they end, and what each month costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from statmill.model.errors import UsageError
from statmill.settings.backlog import Plan

LONGEST_YEARS = 100
ROUNDING_HOURS = 1e-6


@dataclass(frozen=True)
class Work:
    machine_hours: float
    """Of one worker."""
    review_hours: float
    open_review_hours: float
    """The part of them that waits for no machine."""
    service_cost: float


@dataclass(frozen=True)
class Day:
    day: date
    machine_hours: float
    review_hours: float


@dataclass(frozen=True)
class Month:
    month: str
    machine_hours: float
    review_hours: float
    machine_cost: float
    review_cost: float
    service_cost: float
    cost: float


def working_days(work: Work, settings: Plan, workers: int, start: date) -> Iterator[Day]:
    """Up to the last on which there is work. Nothing is reviewed before it has been read."""
    to_read, to_review = work.machine_hours, work.review_hours
    for number in range(min(LONGEST_YEARS * 365, (date.max - start).days)):
        if max(to_read, to_review) < ROUNDING_HOURS:
            return
        day = start + timedelta(days=number)
        read = min(to_read, workers * settings.machine_hours_per_day)
        to_read -= read
        unread = to_read / work.machine_hours if work.machine_hours else 0
        ready = to_review - unread * (work.review_hours - work.open_review_hours)
        at_desk = settings.reviewers if day.weekday() < settings.review_days_per_week else 0
        reviewed = min(ready, at_desk * settings.review_hours_per_day)
        to_review -= reviewed
        yield Day(day, read, reviewed)
    raise UsageError(f"That takes more than {LONGEST_YEARS} years. Plan more reviewers or workers.")


def days_to_months(days: list[Day], work: Work, settings: Plan) -> list[Month]:
    months = []
    for name, of_month in groupby(days, lambda day: f"{day.day:%Y-%m}"):
        machine, review = map(
            sum, zip(*((d.machine_hours, d.review_hours) for d in of_month), strict=True)
        )
        costs = (
            machine * settings.worker_hour_cost,
            review * settings.reviewer_hour_cost,
            work.service_cost * machine / work.machine_hours if machine else 0.0,
        )
        months.append(Month(name, machine, review, *costs, sum(costs)))
    return months
