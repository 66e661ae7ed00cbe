"""Cutting a list of documents into batches, each for one queue."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil

from statmill.pipeline.standing import load_standings
from statmill.resources.site import Site
from statmill.sites.routing import route_of


def by_queue(
    site: Site, document_ids: Sequence[str], workers: int = 1
) -> list[tuple[str, list[str]]]:
    """Queues with batches, in the documents' order, and enough of them for all the workers."""
    queue_of = {
        standing.document.document_id: route_of(site, standing.document).queue
        for standing in load_standings(site, document_ids)
    }
    queued: dict[str, list[str]] = defaultdict(list)
    for document_id in document_ids:
        queued[queue_of[document_id]].append(document_id)
    batches = []
    for queue, ids in queued.items():
        size = min(site.settings.batch_size, ceil(len(ids) / workers))
        batches += [(queue, ids[start : start + size]) for start in range(0, len(ids), size)]
    return batches
