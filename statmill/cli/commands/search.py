"""Commands that search."""

import typer

from statmill.cli.search import search

app = typer.Typer()
app.command()(search)
