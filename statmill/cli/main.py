"""The `statmill` command: its table of commands, and the one handler of errors."""

import sys
from typing import Annotated

import typer

from statmill import __version__
from statmill.cli.console import complain, say
from statmill.cli.parse import parse
from statmill.model.errors import StatmillError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(parse)


@app.callback(invoke_without_command=True)
def _root(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Turn official documents into verified statistical series in DuckDB."""
    if version:
        say(f"statmill {__version__}")
        raise typer.Exit


def main() -> None:
    try:
        app()
    except StatmillError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(1)
