"""Reading a range of pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from statmill.model.facts import PageRecord, Stage
from statmill.model.keys import digest
from statmill.model.options import TextOptions
from statmill.model.page import Page
from statmill.parsers import ladder
from statmill.pipeline import places
from statmill.resources.store import Store


@dataclass(frozen=True)
class TextJob:
    store: Store
    sha256: str
    mime: str
    key: str
    options: TextOptions
    pages: range | None = None
    """None for the whole document."""


@dataclass(frozen=True)
class ReadRange:
    name: str
    """Where its pages are in the store."""
    records: list[PageRecord]


def count_pages(job: TextJob) -> int:
    with job.store.local_path(places.original(job.sha256)) as path:
        return ladder.count_pages(path, job.mime, job.options)


def read_range(job: TextJob) -> ReadRange:
    """A range that was read whole before is not read again."""
    span = f"{job.pages[0]}-{job.pages[-1]}" if job.pages else "all"
    part = f"{span}.{digest(job.options, length=8)}"
    receipt = places.objects(Stage.TEXT, job.key, f"{part}.records")
    if job.store.exists(receipt):
        return job.store.get(receipt, ReadRange)
    with job.store.local_path(places.original(job.sha256)) as path:
        pages = list(ladder.read_pages(path, job.mime, job.pages, job.options))
    records = [
        PageRecord(
            p.number, p.route.value, p.reason, p.quality, len(p.words), p.seconds, p.problem, p.cost
        )
        for p in pages
    ]
    problems = [page.problem for page in pages]
    if any(problems):
        part += f".partial-{digest(problems, length=8)}"
    result = ReadRange(places.objects(Stage.TEXT, job.key, part), records)
    job.store.put(result.name, pages)
    if not any(problems):
        job.store.put(receipt, result)
    return result


def stored_pages(store: Store, output: str) -> Iterator[Page]:
    """A range at a time, so that a long document is never in memory whole."""
    for name in store.get(places.objects(Stage.TEXT, output), list[str]):
        yield from store.get(name, list[Page])


def save_searchable(document_id: str, job: TextJob) -> None:
    """The scan with the text that is stored under the job's key, as PDF/A."""
    from statmill.parsers.searchable import write_searchable_pdf

    with job.store.local_path(places.original(job.sha256)) as path, TemporaryDirectory() as folder:
        target = Path(folder, "searchable.pdf")
        write_searchable_pdf(path, job.mime, stored_pages(job.store, job.key), target)
        job.store.put_file(places.searchable(document_id), target)
