"""Reporting and failing without telling Dagster anything of a restricted document."""

from collections.abc import Iterator
from typing import TypeVar

import dagster as dg

from statmill.model.errors import StatmillError
from statmill.model.facts import Stage
from statmill.resources.ledger.rows import StageResult
from statmill.resources.site import Site

Event = TypeVar("Event")


def data_version(site: Site, result: StageResult) -> str:
    """A source's output is the hash of its file, by which a restricted one could be looked up."""
    is_secret = site.archive.restricted and result.stage == Stage.SOURCE
    return result.document_id if is_secret else result.output


def discreetly(site: Site, events: Iterator[Event]) -> Iterator[Event]:
    """Dagster stores an error's text, so a restricted site gives away only its class."""
    try:
        yield from events
        return
    except Exception as error:
        site.last_error = error
        site.log("run failed", exc_info=error)
        if site.archive.restricted:
            description = f"{type(error).__name__}. See statmill.log on the premises."
        elif isinstance(error, StatmillError):
            description = str(error)
        else:
            raise
    # Raised out here, the failure does not carry the first error along as its context.
    raise dg.Failure(description)
