"""Commands for many machines."""

import typer

from statmill.cli.migrate import migrate
from statmill.cli.worker import execute_run, worker

app = typer.Typer()
app.command()(worker)
app.command()(migrate)
app.command(hidden=True)(execute_run)
