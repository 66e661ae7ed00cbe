"""Commands for analysts: export and diff."""

import typer

app = typer.Typer()
