"""Commands that work through a backlog."""

import typer

from statmill.cli import lists, steering
from statmill.cli.plan import plan
from statmill.cli.report import report
from statmill.cli.run import register

app = typer.Typer()
for command in (
    register,
    lists.inventory,
    lists.manifest,
    plan,
    report,
    steering.retry,
    steering.resume,
):
    app.command()(command)
app.add_typer(lists.status_log, name="status-log")
