"""Commands that keep documents on their site."""

import typer

from statmill.cli.audit import audit
from statmill.cli.provision import provision
from statmill.cli.share import share

app = typer.Typer()
for command in (audit, share, provision):
    app.command()(command)
