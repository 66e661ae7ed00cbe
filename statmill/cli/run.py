"""`statmill run`: from files to a release."""

from pathlib import Path
from typing import Annotated

import typer

from statmill.archive import find_archive
from statmill.cli.console import complain, counted, say
from statmill.cli.options import ArchiveOption, RestrictedOption
from statmill.sources import find_files


def run(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Files, folders or URLs. Default: the inbox."),
    ] = None,
    archive: ArchiveOption = None,
    collection: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Their publication. Default: their folder's name."),
    ] = None,
    inventory: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="A list that gives files their id, collection and date."),
    ] = None,
    restricted: RestrictedOption = False,
    workers: Annotated[int | None, typer.Option(min=1, help="How many processes read.")] = None,
) -> None:
    """Read documents into an archive, and publish its series."""
    from statmill.cli.bringing_up_to_date import bring_up_to_date, working_on
    from statmill.cli.summary import show_release, show_run
    from statmill.inventory.reading import read_inventory
    from statmill.pipeline.ingest import ingest
    from statmill.pipeline.standing import load_standings
    from statmill.resources.site import Site

    files = find_files(sources or ())
    listed = read_inventory(inventory) if inventory else None
    with Site(find_archive(archive, restricted, create=True), workers) as site:
        with working_on(site):
            files = files if sources else find_files([site.archive.inbox])
            named = {document.document_id for document in ingest(site, files, collection, listed)}
            due = named | {s.document.document_id for s in load_standings(site) if s.has_work()}
            release = bring_up_to_date(site, due, retry=True)
        standings = load_standings(site, due)
        if not standings:
            say(f"No documents in {', '.join(sources or [str(site.archive.inbox)])}.")
        show_run(standings)
        show_release(site, release)
        faulty = [standing for standing in standings if standing.needs_attention]
        for standing in faulty:
            complain(standing.problem)
        if faulty and (others := sum(not standing.problem for standing in standings)):
            say(f"The other {counted(others, 'document was', 'documents were')} published.")
        raise typer.Exit(1 if faulty else 0)
