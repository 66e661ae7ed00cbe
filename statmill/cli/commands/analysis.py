"""Commands for analysts: export and diff."""

import typer

from statmill.cli.diff import diff
from statmill.cli.export import export

app = typer.Typer()
app.command()(export)
app.command()(diff)
