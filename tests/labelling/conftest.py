import queue
import subprocess
import sys
import threading
from contextlib import ExitStack

import polars as pl
import pytest

from cellsift.labelling.page.server import serving
from cellsift.labelling.session import Session
from cellsift.problems import flags
from cellsift.storage.labels_file import LabelsFile, default_labels_path

SHOP_COLUMNS = ["shop", "city", "state", "product"]
GLANCE_MS = 500


@pytest.fixture(scope="session")
def models():
    """By the table's bytes. Labels never change a model, so each table is fitted once."""
    return {}


@pytest.fixture
def open_session(models):
    """Opens sessions on a table's file, and closes them after the test."""
    from cellsift import Detector

    sessions = []

    def open_one(path):
        if (content := path.read_bytes()) not in models:
            models[content] = Detector().fit(path).model
        detector = Detector().adopt(models[content])
        sessions.append(Session(detector, LabelsFile(default_labels_path(path))))
        return sessions[-1]

    yield open_one
    for session in sessions:
        session.close()


@pytest.fixture
def session(open_session, orders):
    return open_session(orders)


@pytest.fixture
def shops(tmp_path, monkeypatch):
    """Plain errors: in rows 10 to 50 a city ends in a space, row 60 has a typo, row 70 a blank.

    The cities are one problem, whichever checks find them.
    """
    with_groups, is_city = flags.with_groups, (pl.col("column") == "city") & ~pl.col("labelled")
    group = pl.when(is_city).then(pl.lit("cities")).otherwise("group").alias("group")
    monkeypatch.setattr(
        flags, "with_groups", lambda *given: with_groups(*given).with_columns(group)
    )
    places = [("Denver", "CO"), ("Austin", "TX"), ("Seattle", "WA"), ("Portland", "OR")]
    products = ["Notebook", "Stapler", "Envelope"]
    rows = [[f"S{1000 + row}", *places[row % 4], products[row % 3]] for row in range(400)]
    for row in (10, 20, 30, 40, 50):
        rows[row][1] += " "
    rows[60][3], rows[70][2] = "Notebok", ""
    path = tmp_path / "shops.csv"
    path.write_text("".join(f"{','.join(row)}\n" for row in [SHOP_COLUMNS, *rows]))
    return path


@pytest.fixture
def shop(open_session, shops):
    return open_session(shops)


@pytest.fixture
def problem_at():
    """The id of the problem that holds a session's cell."""

    def find(session, row, column):
        session.wait_for_findings(60)
        listed = (each["problem"] for each in session.problems() if each["column"] == column)
        return next(problem for problem in listed if row in session.problem_rows(problem))

    return find


@pytest.fixture
def entries():
    return lambda session: LabelsFile(session.labels_path).read().entries


@pytest.fixture
def visit(page):
    """Opens a tab of a session's page once it is ready, and gives a function that stops it."""
    requests, violations, addresses = [], [], []
    page.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
    page.on("console", lambda line: "Policy" in line.text and violations.append(line.text))
    with ExitStack() as servers:

        def open_page(session, tab=""):
            addresses.append(servers.enter_context(serving(session)))
            page.goto(f"{addresses[-1]}#{tab}")
            page.wait_for_selector(".changes li, .common")
            page.wait_for_timeout(GLANCE_MS)
            return servers.close

        yield open_page
    origins = tuple(address.rsplit("/", 2)[0] for address in addresses)
    assert all(address.startswith(origins) for address in requests)
    assert not violations


@pytest.fixture
def glance(page):
    """Waits as a user does who looks at what has just appeared."""

    def wait():
        page.wait_for_selector("main > [inert]:not([hidden])", state="detached")
        page.wait_for_timeout(GLANCE_MS)

    return wait


@pytest.fixture
def hostile(tmp_path):
    """A table whose headers and cells hold markup, formulas, escapes and patterns."""
    header = "<img src=x onerror=alert(1)>,^a.*$,__proto__,\x1b[2Jwipe"
    row = "<script>alert(1)</script>,=1+1,{{7*7}},\x1b]0;title\x07\x9b31m"
    path = tmp_path / "<b>hostile.csv"
    path.write_text("\n".join([header, *(f"{row}{n % 3}" for n in range(30))]), encoding="utf-8")
    return path


@pytest.fixture
def start_label():
    """Starts `cellsift label`; gives the process and a function that waits for an output line."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "cellsift", "label", *map(str, arguments)]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        lines = queue.Queue()

        def collect():
            for line in process.stdout:
                lines.put(line)
            lines.put(None)

        def wait_for(text):
            while (line := lines.get(timeout=120)) is not None:
                if text in line:
                    return line.strip()
            pytest.fail(f"The command ended without printing {text!r}.")

        reader = threading.Thread(target=collect, daemon=True)
        reader.start()
        processes.append((process, reader))
        return process, wait_for

    yield start
    for process, reader in processes:
        with process:
            process.kill()
            reader.join()
