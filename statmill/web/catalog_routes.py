"""The catalog's lists: collections, series, tables, documents, releases, and a search of all."""

from dataclasses import dataclass
from typing import Annotated

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from statmill.catalog import listing
from statmill.catalog.changes import both_sides, changes_between
from statmill.catalog.releases import list_releases, require_collection
from statmill.resources.warehouse import records
from statmill.search.finding import LONGEST_QUERY, search
from statmill.web.rendering import page, queue_of

ROWS_LISTED = 100
HITS_LISTED = 10
PICTURED = """
    SELECT chunk_id FROM chunks WHERE chunk_id IN (SELECT unnest($ids::VARCHAR[]))
    AND (len(boxes) > 0 OR cell_ref IS NOT NULL)"""
LISTS = {"series": listing.SERIES, "tables": listing.TABLES, "documents": listing.DOCUMENTS}


@dataclass(frozen=True)
class Asked:
    q: Annotated[str, msgspec.Meta(max_length=LONGEST_QUERY)] = ""
    collection: str = ""
    start: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0


def collections(request: Request) -> Response:
    """With words to look for, the best matches of every kind instead."""
    site, asked = queue_of(request).site, _asked(request)
    if not site.published.exists():
        return page(request, "catalog/empty.html", {})
    if not asked.q.strip():
        return _page(request, "collections", asked)
    found = search(site, asked.q, collection=asked.collection or None, limit=HITS_LISTED)
    with site.warehouse() as warehouse:
        series = listing.series_by_id(warehouse, [hit.series_id or "" for hit in found.series])
        ids = {"ids": [hit.chunk_id for hit in found.passages]}
        pictured = {chunk_id for (chunk_id,) in warehouse.execute(PICTURED, ids).fetchall()}
    return _page(request, "search", asked, found=found, rows=series, pictured=pictured)


def listed(request: Request) -> Response:
    asked, kind = _asked(request), request.url.path.rpartition("/")[2]
    wanted = listing.Wanted(asked.q, asked.collection or None, asked.start, ROWS_LISTED)
    with queue_of(request).site.warehouse() as warehouse:
        rows = records(warehouse, LISTS[kind], wanted.parameters)
    return _page(request, kind, asked, rows=rows, matches=rows[0]["matches"] if rows else 0)


def releases(request: Request) -> Response:
    """Each release, and what one of them changed."""
    asked, number = _asked(request), request.path_params.get("release")
    with queue_of(request).site.warehouse() as warehouse:
        changes = changes_between(warehouse, None, number, asked.collection or None)
        every = list_releases(warehouse)
    rows = [(row, *both_sides(row)) for row in changes.records(ROWS_LISTED, asked.start)]
    context = {"releases": every, "changes": changes, "rows": rows, "matches": len(changes.rows)}
    return _page(request, "releases", asked, **context)


def _page(request: Request, tab: str, asked: Asked, **context: object) -> Response:
    with queue_of(request).site.warehouse() as warehouse:
        if asked.collection:
            require_collection(warehouse, asked.collection)
        every = listing.list_collections(warehouse)
    shared = {"tab": tab, "asked": asked, "collections": every, "step": ROWS_LISTED}
    return page(request, f"catalog/lists/{tab}.html", shared | context)


def _asked(request: Request) -> Asked:
    try:
        return msgspec.convert(dict(request.query_params), Asked, strict=False)
    except msgspec.ValidationError as error:
        raise HTTPException(400, f"The address is wrong: {error}.") from None


ROUTES = [
    Route("/catalog", collections),
    *(Route(f"/{kind}", listed) for kind in LISTS),
    Route("/releases", releases),
    Route("/releases/{release:int}", releases),
]
