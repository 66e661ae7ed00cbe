"""From a manifest and rates to hours, costs and an end date, and what is assumed on the way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from statmill.backlog.calendar import Month, Work, days_to_months, working_days
from statmill.backlog.manifest import Task
from statmill.backlog.rates import Rate, Rates
from statmill.model.facts import Stage
from statmill.model.inventory import STAGES, Answer
from statmill.settings.backlog import Plan

ASSUMED_MINUTES_PER_TABLE = 3.0
"""What it takes to check a table against its page by eye."""
ASSUMED_SECONDS_PER_ITEM = 20.0
ASSUMED_PAGES = 20
ASSUMED_TABLES_PER_PAGE = 0.5
SECONDS_PER_DOCUMENT = 0.3
"""Taking it in, reporting it to Dagster, linking and publishing it. No stage times these."""
WORKED_STAGES = list(Stage)[1:]
ASSUMED_SETTINGS = {
    "review_hours_per_day": "a reviewer works {} hours a day",
    "review_days_per_week": "a reviewer works {} days a week",
    "machine_hours_per_day": "a worker runs {} hours a day",
    "reviewer_hour_cost": "a reviewer's hour costs {}",
    "worker_hour_cost": "a worker's hour costs {}",
}


@dataclass(frozen=True)
class ReviewPace:
    """What the review queue has measured. It has no times until enough answers are timed."""

    open_items: int = 0
    answers: int = 0
    seconds_per_item: float | None = None
    minutes_per_table: float | None = None


@dataclass(frozen=True)
class Estimate:
    documents: int
    pages: int
    tables: int
    """Those that have yet to be verified."""
    open_items: int
    minutes_per_table: float
    review_basis: str
    machine_hours: float
    review_hours: float
    cost: float
    reviewers: int
    workers: int
    start_date: date
    reading_end_date: date
    end_date: date
    months: list[Month]
    rates: dict[Rate, float]
    """Each with the pages to which it applies."""
    assumptions: list[str]


def make_plan(
    tasks: Sequence[Task], rates: Rates, pace: ReviewPace, settings: Plan, workers: int, start: date
) -> Estimate:
    pages, tables, guesses = _sizes(tasks, rates)
    used = _pages_by_rate(tasks, pages, rates)
    seconds = sum(rate.seconds_per_page * count for rate, count in used.items())
    to_verify = round(
        sum(n for t, n in zip(tasks, tables, strict=True) if t.next_stage != STAGES[-1])
    )
    minutes, basis = _minutes_per_table(pace, settings)
    open_hours = pace.open_items * (pace.seconds_per_item or ASSUMED_SECONDS_PER_ITEM) / 3600
    work = Work(
        machine_hours=(seconds + SECONDS_PER_DOCUMENT * len(tasks)) / 3600,
        review_hours=to_verify * minutes / 60 + open_hours,
        open_review_hours=open_hours,
        service_cost=sum(rate.cost_per_page * count for rate, count in used.items()),
    )
    days = list(working_days(work, settings, workers, start))
    months = days_to_months(days, work, settings)
    return Estimate(
        documents=len(tasks),
        pages=round(sum(pages)),
        tables=to_verify,
        open_items=pace.open_items,
        minutes_per_table=minutes,
        review_basis=basis,
        machine_hours=work.machine_hours,
        review_hours=work.review_hours,
        cost=sum(month.cost for month in months),
        reviewers=settings.reviewers,
        workers=workers,
        start_date=start,
        reading_end_date=max((day.day for day in days if day.machine_hours), default=start),
        end_date=days[-1].day if days else start,
        months=months,
        rates=used,
        assumptions=[*_assumed_rates(tasks, used, pace, settings), *guesses],
    )


def _minutes_per_table(pace: ReviewPace, settings: Plan) -> tuple[float, str]:
    if settings.minutes_per_table:
        return settings.minutes_per_table, "given"
    if pace.minutes_per_table is None:
        return ASSUMED_MINUTES_PER_TABLE, "assumed"
    return pace.minutes_per_table, f"measured on {pace.answers:,} answers"


def _sizes(tasks: Sequence[Task], rates: Rates) -> tuple[list[float], list[float], list[str]]:
    """Each document's pages and tables. What is not known is like that of the others."""
    entries = [task.entry for task in tasks]
    counted = [entry.pages for entry in entries if entry.pages is not None]
    usual = sum(counted) / len(counted) if counted else ASSUMED_PAGES
    pages = [usual if entry.pages is None else entry.pages for entry in entries]
    both = [(e.tables, e.pages) for e in entries if e.pages and e.tables is not None]
    listed = sum(t for t, _ in both) / sum(p for _, p in both) if both else ASSUMED_TABLES_PER_PAGE

    @cache
    def density(kind: str) -> float:
        return listed if (measured := rates.tables_per_page(kind)) is None else measured

    tables = [
        count * density(entry.type) if entry.tables is None else entry.tables
        for entry, count in zip(entries, pages, strict=True)
    ]
    guessed = [n for entry, n in zip(entries, tables, strict=True) if entry.tables is None]
    unpaged, in_all = len(entries) - len(counted), sum(guessed)
    layers = Counter(task.entry.text_layer for task in tasks if task.next_stage == STAGES[0])
    guesses = {
        f"documents without a count of pages ({{:,}}) have {usual:,.0f} each": unpaged,
        f"documents without a count of tables ({{:,}}) have {in_all:,.0f} in all": len(guessed),
        "documents with part of a text layer ({:,}) need OCR on every page": layers[Answer.PARTIAL],
        "documents whose text layer is not known ({:,}) need no OCR": layers[Answer.UNKNOWN],
    }
    return pages, tables, [guess.format(count) for guess, count in guesses.items() if count]


def _pages_by_rate(
    tasks: Sequence[Task], pages: Sequence[float], rates: Rates
) -> dict[Rate, float]:
    left: dict[tuple[Stage, str, bool], float] = {}
    for task, count in zip(tasks, pages, strict=True):
        for stage in WORKED_STAGES[STAGES.index(task.next_stage) :]:
            key = stage, task.entry.type, task.ocr and stage is Stage.TEXT
            left[key] = left.get(key, 0) + count
    used: dict[Rate, float] = {}
    for stage, kind, scanned in sorted(left, key=lambda key: (WORKED_STAGES.index(key[0]), key)):
        for rate, share in rates.of(kind, stage, scanned):
            used[rate] = used.get(rate, 0) + left[stage, kind, scanned] * share
    return used


def _assumed_rates(
    tasks: Sequence[Task], used: dict[Rate, float], pace: ReviewPace, settings: Plan
) -> Iterator[str]:
    if unmeasured := [rate.route or rate.stage for rate in used if not rate.measured_pages]:
        yield f"the seconds per page of {', '.join(unmeasured)}, until some such pages are read"
    if tasks:
        yield f"{SECONDS_PER_DOCUMENT} seconds a document to take it in, link and publish it"
    if _minutes_per_table(pace, settings)[1] == "assumed":
        yield f"{ASSUMED_MINUTES_PER_TABLE:g} minutes of review a table, until reviews are timed"
    if pace.open_items and pace.seconds_per_item is None:
        yield f"{ASSUMED_SECONDS_PER_ITEM:g} seconds for each item in the review queue"
    for name, sentence in ASSUMED_SETTINGS.items():
        if name not in settings.model_fields_set:
            yield f"{sentence.format(f'{getattr(settings, name):g}')} (plan.{name})"
