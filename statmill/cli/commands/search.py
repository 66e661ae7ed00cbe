"""Commands that search."""

import typer

app = typer.Typer()
