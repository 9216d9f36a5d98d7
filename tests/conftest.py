"""Fixtures that several rooms' tests share."""

import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def orders(tmp_path):
    """A copy of the demo table, with `orders.clean.csv` beside it."""
    shutil.copy(EXAMPLES / "orders.clean.csv", tmp_path)
    return Path(shutil.copy(EXAMPLES / "orders.csv", tmp_path))


@pytest.fixture(scope="session")
def chromium():
    """The Chromium on PATH, driven by Playwright. Mark its tests `browser`."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.fail("The browser tests need chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A fresh tab. The test fails if a script on it throws."""
    tab = chromium.new_page(viewport={"width": 1360, "height": 900})
    tab.set_default_timeout(15_000)
    thrown = []
    tab.on("pageerror", lambda error: thrown.append(error))
    yield tab
    tab.close()
    assert not thrown
