"""Commands that work through a backlog."""

import typer

app = typer.Typer()
