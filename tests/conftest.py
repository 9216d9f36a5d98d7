"""Fixtures that several rooms' tests share."""

import shutil
import socket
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
    context = chromium.new_context(viewport={"width": 1360, "height": 900})
    context.set_default_timeout(30_000)
    thrown = []
    context.on("weberror", lambda event: thrown.append(event.error))
    yield context.new_page()
    context.close()
    assert not thrown


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def serious_findings(page):
    """Runs axe-core on the tab, in light and dark colours, and gives what it calls serious."""
    from axe_playwright_python.sync_playwright import Axe

    def run():
        found = []
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found += [
                (scheme, violation["id"], node["html"], node["failureSummary"])
                for violation in Axe().run(page).response["violations"]
                for node in violation["nodes"]
                if violation["impact"] in ("serious", "critical")
            ]
        return found

    return run


class Firefox:
    """A Firefox window. Playwright drives only its own build, so this goes through Marionette."""

    def __init__(self, marionette, downloads):
        self.marionette, self.downloads = marionette, downloads

    def goto(self, address):
        self.marionette.navigate(address)

    def wait_until(self, condition):
        from marionette_driver import Wait

        Wait(self.marionette, timeout=60).until(lambda _: condition())

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)"
        return self.marionette.execute_script(script, [selector])

    def wait_for(self, selector, text=""):
        self.wait_until(lambda: any(text in each for each in self.texts(selector)))

    def click(self, selector):
        self.wait_for(selector)
        self.marionette.find_element("css selector", selector).click()

    def type(self, keys):
        self.marionette.actions.sequence("key", "keyboard").send_keys(keys).perform()


@pytest.fixture
def firefox(tmp_path):
    """The Firefox on PATH. Mark its tests `browser`."""
    from marionette_driver.marionette import Marionette

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.fail("The browser tests need firefox on PATH.")
    downloads = tmp_path / "downloads"
    downloads.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    marionette = Marionette(
        bin=program,
        port=port,
        headless=True,
        gecko_log=str(tmp_path / "firefox.log"),
        prefs={"browser.download.folderList": 2, "browser.download.dir": str(downloads)},
    )
    marionette.start_session()
    marionette.set_window_rect(width=1360, height=900)
    yield Firefox(marionette, downloads)
    marionette.quit(in_app=False)
    marionette.cleanup()
