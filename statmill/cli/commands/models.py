"""Commands for models and their weights."""

import typer

from statmill.cli.fetch import fetch

models = typer.Typer(no_args_is_help=True, help="The weights of local models.")
models.command()(fetch)

app = typer.Typer()
app.add_typer(models, name="models")
