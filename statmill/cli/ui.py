"""`statmill ui`: Dagster's UI and its sensors."""

import signal
from contextlib import suppress
from typing import Annotated

import typer

from statmill.archive import Archive, find_archive
from statmill.cli.console import say
from statmill.cli.options import ArchiveOption
from statmill.model.errors import StatmillError


def ui(
    archive: ArchiveOption = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65534, help="Dagster's port. Default: 3000.")
    ] = None,
) -> None:
    """Serve Dagster's UI, and run the sensors that watch the inbox and carry changes."""
    from statmill.locations.serving import LOOPBACK, dagster_running
    from statmill.settings import load_settings

    found = Archive(find_archive(archive, create=True).root)
    port = port or load_settings(found.settings_file).ui.port
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    say("Starting Dagster…")
    with suppress(KeyboardInterrupt), dagster_running(found, port) as dagster:
        say(f"Dagster's UI: http://{LOOPBACK}:{port}", style="green")
        say(f"Files dropped in {found.inbox} are picked up. Ctrl-C stops.")
        if dagster.wait():
            raise StatmillError(f"Dagster stopped. See {found.dagster_home / 'ui.log'}")
