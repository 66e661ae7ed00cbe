"""Commands that keep documents on their site."""

import typer

app = typer.Typer()
