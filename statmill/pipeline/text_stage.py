"""The `text` stage of a batch: cutting documents into page ranges and putting them together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import msgspec

from statmill.model.errors import Cause, DocumentError
from statmill.model.facts import Facts, PageRecord, Stage
from statmill.model.keys import digest
from statmill.model.page import Route
from statmill.parsers import ladder
from statmill.pipeline import places, schemas
from statmill.pipeline.text_options import text_options
from statmill.pipeline.work.text import ReadRange, TextJob, count_pages, read_range, save_searchable
from statmill.resources.ledger.rows import Document
from statmill.resources.site import Site

WORTH_A_CHEAPER_ROUTE = (Cause.TIMEOUT, Cause.OUT_OF_MEMORY, Cause.CRASHED)
BYTES_LIKE_A_PAGE = 1_000_000
"""A sheet or a Word file has no pages to measure its work by, so its size counts too."""


@dataclass(frozen=True)
class Text:
    output: str
    facts: Facts
    seconds: float
    cost: float


def time_limit(site: Site, document: Document, pages: int) -> float:
    return site.settings.limits.seconds_per_page * (
        max(pages, 1) + document.size / BYTES_LIKE_A_PAGE
    )


def read_texts(
    site: Site, due: Sequence[tuple[Document, str]]
) -> Iterator[tuple[str, Text | DocumentError]]:
    """For each document and key, the key with the document's text or the reason for none."""
    documents = {key: document for document, key in due}
    wholes = [
        TextJob(site.store, d.sha256 or "", d.mime, key, text_options(site, d)) for d, key in due
    ]

    def seconds(job: TextJob) -> float:
        return time_limit(site, documents[job.key], len(job.pages or ()))

    ranges: list[TextJob] = []
    for job, count in site.pool.map(count_pages, wholes, seconds):
        if isinstance(count, DocumentError):
            yield job.key, count
        elif count > site.settings.limits.max_pages:
            problem = f"has {count:,} pages. Split it, or raise limits.max_pages."
            yield job.key, DocumentError(Cause.TOO_LARGE, problem)
        else:
            ranges += _split(job, count, site.settings.limits.pages_per_range)

    done = 0
    for key, outcomes in groupby(site.pool.map(read_range, ranges, seconds), lambda o: o[0].key):
        parts: list[tuple[TextJob, ReadRange | DocumentError]] = []
        for job, part in outcomes:
            if (
                isinstance(part, DocumentError)
                and part.cause in WORTH_A_CHEAPER_ROUTE
                and job.pages
            ):
                parts += site.pool.map(read_range, _cheaper(job), seconds)
            else:
                parts.append((job, part))
            done += 1
            site.on_progress(Stage.TEXT, done, len(ranges))
        text = _assemble(site, documents[key], key, parts)
        if isinstance(text, Text) and Route.OCR in text.facts.routes:
            _save_searchable(site, documents[key], replace(job, key=text.output), text.facts.pages)
        yield key, text


def _save_searchable(site: Site, document: Document, job: TextJob, pages: int) -> None:
    """A convenience for readers, whose failure must not cost the document its numbers."""
    try:
        site.pool.call(
            partial(save_searchable, document.document_id), job, time_limit(site, document, pages)
        )
    except DocumentError as error:
        site.log("no searchable copy", document=document.document_id, problem=error.problem)


def _split(job: TextJob, count: int, size: int) -> list[TextJob]:
    pages = range(1, count + 1)
    return [replace(job, pages=pages[at : at + size]) for at in range(0, count, size)] or [job]


def _cheaper(job: TextJob) -> list[TextJob]:
    """Page by page and without OCR, so that one bad page costs only itself."""
    options = msgspec.structs.replace(job.options, ocr=False)
    return [replace(job, pages=range(n, n + 1), options=options) for n in job.pages or ()]


def _assemble(
    site: Site,
    document: Document,
    key: str,
    parts: list[tuple[TextJob, ReadRange | DocumentError]],
) -> Text | DocumentError:
    names = [part.name for _, part in parts if isinstance(part, ReadRange)]
    records: list[PageRecord] = []
    for job, part in parts:
        if isinstance(part, ReadRange):
            records += part.records
        elif not names:
            return part
        else:
            problem = f"it {part.problem}"
            records += [PageRecord(n, Route.NONE.value, problem=problem) for n in job.pages or ()]

    unread = [record for record in records if record.problem]
    output = digest(key, names) if unread else key
    rows = [
        (document.document_id, r.page or None, *msgspec.structs.astuple(r)[1:]) for r in records
    ]
    site.store.put_rows(
        places.rows(Stage.TEXT, output, "pages"), schemas.to_table(schemas.PAGES, rows)
    )
    site.store.put(places.objects(Stage.TEXT, output), names)

    engines = ladder.engines(document.mime, text_options(site, document))
    words = sum(record.words for record in records)
    facts = Facts(
        parser=engines.parser,
        parser_version=engines.version,
        model_versions=engines.models,
        pages=max((record.page for record in records), default=0),
        routes=dict(Counter(record.route for record in records)),
        text_quality=sum(r.quality * r.words for r in records) / words if words else 1.0,
        unread_pages=tuple(record.page for record in unread),
        unread_because="; ".join(dict.fromkeys(record.problem for record in unread)),
    )
    return Text(output, facts, sum(r.seconds for r in records), sum(r.cost for r in records))
