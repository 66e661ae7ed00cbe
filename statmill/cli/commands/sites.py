"""Commands that keep documents on their site."""

import typer

from statmill.cli.share import share

app = typer.Typer()
for command in (share,):
    app.command()(command)
