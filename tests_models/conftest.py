"""Tests against real models, which are too slow for `make test`. See `make test-models`."""

import os
from pathlib import Path

import pytest

from statmill.settings.ladder import Models

WEIGHTS = Path(os.environ.get("STATMILL_MODELS__FOLDER") or Models().folder).expanduser().resolve()

pytest_plugins = ["tests.conftest"]


@pytest.fixture(scope="session")
def weights_folder():
    """It outlives the run, so that nothing is downloaded twice."""
    return WEIGHTS
