"""The `statmill` command: its table of commands, and the one handler of errors."""

import gc
import io
import signal
import sys
from typing import Annotated

import typer

from statmill import __version__
from statmill.cli import correct, documents, review, series, upgrade, upkeep
from statmill.cli.commands import analysis, backlog, models, search, sites, workers
from statmill.cli.console import complain, say
from statmill.cli.doctor import doctor
from statmill.cli.evaluate import evaluate
from statmill.cli.parse import parse
from statmill.cli.run import run
from statmill.cli.sql import sql
from statmill.cli.status import status
from statmill.cli.trace import trace
from statmill.cli.ui import ui
from statmill.model.errors import StatmillError
from statmill.resources.drain import handling

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (run, parse, status, trace, sql, evaluate, ui, doctor):
    app.command()(command)
for chore in (upkeep.check, upkeep.rebuild, upkeep.metrics):
    app.command()(chore)
for change in (correct.correct, correct.add):
    app.command(context_settings=correct.TAKES_NEGATIVE_NUMBERS)(change)
app.command("break")(correct.declare_break)
app.command()(correct.undo)
app.command()(documents.withdraw)
for area in (analysis, backlog, models, search, sites, workers):
    app.add_typer(area.app)
app.add_typer(review.app, name="review")
app.add_typer(series.app, name="series")
app.add_typer(documents.collection, name="collection")
app.add_typer(upgrade.app, name="upgrade")


@app.callback(invoke_without_command=True)
def _root(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Turn official documents into verified statistical series in DuckDB."""
    if version:
        say(f"statmill {__version__}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label that the terminal's encoding lacks is no reason to fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Commands hold very many small objects and next to no cycles.
    gc.set_threshold(100_000)
    try:
        # As after Ctrl-C, a run then ends in Dagster, and its processes with it.
        with handling([signal.SIGTERM], signal.default_int_handler):
            app(arguments, prog_name="statmill")
    except StatmillError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except Exception as error:
        from statmill.resources.disk import as_outage

        if outage := as_outage(error):
            complain(str(outage))
        elif isinstance(error, OSError):
            complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        else:
            raise
        sys.exit(1)
