"""Commands for many machines."""

import typer

app = typer.Typer()
