"""An archive's inventory: the steward's rows, filled in from the files, and rows for the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from msgspec.structs import replace

from statmill.model.facts import Facts, Stage
from statmill.model.inventory import Answer, Entry
from statmill.model.page import Route
from statmill.pipeline.marks import scanned_pages
from statmill.pipeline.text_options import document_type
from statmill.resources.ledger.backlog_rows import Listing, Survey
from statmill.resources.ledger.rows import Document, Outcome, Sighting, StageResult
from statmill.resources.site import Site

NO_FACTS = Facts()


@dataclass(frozen=True, slots=True)
class Holding:
    entry: Entry
    document_id: str | None
    """None for a row without a file."""
    is_read: bool = False
    """Its text has been read whole."""


def stored_entries(site: Site) -> dict[str, Entry]:
    with site.ledger.engine.connect() as connection:
        entries = connection.scalars(sa.select(Listing.entry).order_by(Listing.inventory_id))
        return {entry.inventory_id: entry for entry in entries}


def load_holdings(site: Site) -> dict[str, Holding]:
    """By the inventory's id. Where there is none, or a newer file has it, by the document's own.

    Withdrawn and replaced documents are left out.
    """
    entries = stored_entries(site)
    worked = sa.select(sa.func.max(StageResult.id)).where(
        StageResult.outcome != Outcome.FAILED, StageResult.stage != Stage.CHUNKS
    )
    latest = StageResult.id.in_(worked.group_by(StageResult.document_id))
    is_read = (StageResult.stage == Stage.TEXT) & (StageResult.outcome == Outcome.DONE)
    with site.ledger.engine.connect() as connection:
        # Plain rows with a document's fields, which load five times as fast as documents.
        documents: Sequence[Any] = connection.execute(
            sa.select(Document.__table__, Survey.pages, Survey.text_layer)
            .outerjoin(Survey)
            .where(Document.replaced.is_(False))
            .order_by(Document.withdrawn_reason != "", Document.created_at.desc())
        ).all()
        results = connection.execute(
            sa.select(StageResult.document_id, StageResult.stage, StageResult.facts).where(latest)
        )
        measured = {document_id: (stage, facts) for document_id, stage, facts in results}
        read = set(connection.scalars(sa.select(StageResult.document_id).where(is_read)))
    holdings = {}
    for document in documents:
        entry = entries.pop(document.inventory_id, None)
        if not document.withdrawn_reason:
            entry = _filled(entry or _derived(document), document, measured)
            is_done = document.document_id in read
            holdings[entry.inventory_id] = Holding(entry, document.document_id, is_done)
    return holdings | {name: Holding(entry, None) for name, entry in entries.items()}


def entries_to_export(site: Site) -> list[Entry]:
    """By id. Files that share a name get their whole path, so that the list can be read back."""
    holdings = [holding for _, holding in sorted(load_holdings(site).items())]
    names = Counter(holding.entry.file.casefold() for holding in holdings)
    paths = {sighting.document_id: sighting.location for sighting in site.ledger.rows(Sighting)}
    return [
        replace(h.entry, file=paths.get(h.document_id or "", h.entry.file))
        if h.entry.file and names[h.entry.file.casefold()] > 1
        else h.entry
        for h in holdings
    ]


def _derived(document: Document) -> Entry:
    return Entry(
        inventory_id=document.document_id,
        file=document.file_name,
        collection=document.collection,
        sensitivity=document.sensitivity,
        residency=document.residency,
    )


def _filled(entry: Entry, document: Any, measured: Mapping[str, tuple[str, Facts]]) -> Entry:
    """What the steward has written stands. What was measured outranks the survey."""
    stage, facts = measured.get(document.document_id, ("", NO_FACTS))
    tables = facts.tables if stage in (Stage.EXTRACT, Stage.VERIFY) else None
    year = facts.edition_date.year if facts.edition_date else ""
    return replace(
        entry,
        title=entry.title or facts.title,
        year=entry.year or str(year),
        type=document_type(document),
        pages=(facts.pages or document.pages) if entry.pages is None else entry.pages,
        text_layer=entry.text_layer or _text_layer(facts) or Answer(document.text_layer or ""),
        tables=tables if entry.tables is None else entry.tables,
    )


def _text_layer(facts: Facts) -> Answer:
    if not facts.routes or facts.unread_pages:
        return Answer.UNKNOWN
    if not scanned_pages(facts):
        return Answer.YES
    return Answer.PARTIAL if Route.TEXT_LAYER in facts.routes else Answer.NO
