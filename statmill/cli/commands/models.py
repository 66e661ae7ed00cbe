"""Commands for models and their weights."""

import typer

app = typer.Typer()
