"""Doing all that is due for some documents, with progress on the terminal."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from statmill.cli.console import err
from statmill.model.errors import StatmillError
from statmill.pipeline.release import release_key
from statmill.pipeline.standing import load_standings
from statmill.resources.ledger.rows import Release
from statmill.resources.site import Site

TASKS = {
    "source": "Taking in files",
    "text": "Reading pages",
    "layout": "Finding tables",
    "extract": "Reading numbers",
    "verify": "Verifying",
    "chunks": "Cutting passages",
    "embed": "Embedding",
    "link": "Linking editions",
    "publish": "Publishing",
}


class NotReleasedError(StatmillError):
    """The documents are done, and the release could not be made."""


@contextmanager
def working_on(site: Site) -> Iterator[None]:
    """Waits for any other command on the site, and shows progress until the end."""
    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    progress = Progress(*columns, console=err, transient=True, disable=not err.is_terminal)
    bars: dict[str, TaskID] = {}

    def show(task: str, done: int, total: int) -> None:
        if task not in bars:
            bars[task] = progress.add_task(TASKS[task])
            if not err.is_terminal:
                err.print(f"{TASKS[task]}…")
        progress.update(bars[task], completed=done, total=total)

    def tell_of_waiting() -> None:
        err.print(
            f"Another run is using {site.archive.folder}. Waiting for it to finish…", soft_wrap=True
        )

    site.on_progress = show
    with site.lock("run", tell_of_waiting), progress:
        yield


def bring_up_to_date(
    site: Site, document_ids: Collection[str] = (), retry: bool = False
) -> Release | None:
    """Returns the new release, if there was anything to publish."""
    due = [s.document.document_id for s in load_standings(site, document_ids) if s.has_work(retry)]
    if not due and not release_key(site):
        return None
    from statmill.locations.runs import LocalRuns

    before = site.ledger.last(Release)
    with LocalRuns(site) as runs:
        runs.process(due, retry)
        try:
            if release_key(site):
                runs.publish()
        except StatmillError as error:
            stays = (
                f"Release {before.release} stays in place." if before else "Nothing was published."
            )
            raise NotReleasedError(f"{error}\n{stays}") from error
    after = site.ledger.last(Release)
    return None if before and after and before.release == after.release else after
