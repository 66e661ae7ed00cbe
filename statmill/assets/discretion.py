"""Failing without telling Dagster anything of a restricted document."""

from collections.abc import Iterator
from typing import TypeVar

import dagster as dg

from statmill.model.errors import StatmillError
from statmill.resources.site import Site

Event = TypeVar("Event")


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
