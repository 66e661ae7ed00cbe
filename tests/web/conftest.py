import shutil

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from statmill.archive import Archive
from statmill.settings import Ui
from statmill.web.access import load_access
from statmill.web.serving import pages_running
from tests.review.doubts import copy_doubts

PATIENCE_MS = 120_000
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def doubts(tmp_path_factory, archive):
    return copy_doubts(tmp_path_factory, archive)


@pytest.fixture
def pages(doubts):
    """The address of that archive's pages."""
    access = load_access(Ui(), "steward")
    with pages_running(Archive(doubts.folder), Ui(), 0, access) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM
        )


@pytest.fixture
def tab(browser):
    """A script's error, or anything that the content security policy blocks, fails the test."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        yield page
    assert errors == []
