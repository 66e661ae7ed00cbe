"""The archive's own Dagster instance folder."""

from importlib.resources import files
from pathlib import Path

from statmill.archive import Archive


def prepare_home(archive: Archive) -> Path:
    """Returns the folder, with Dagster's settings and the workspace of both code locations."""
    archive.dagster_home.mkdir(exist_ok=True)
    for name in ("dagster.yaml", "workspace.yaml"):
        path = archive.dagster_home / name
        if not path.exists():
            path.write_bytes(files("statmill").joinpath("templates", name).read_bytes())
    return archive.dagster_home
