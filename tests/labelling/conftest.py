import queue
import subprocess
import sys
import threading

import pytest

from cellsift.labelling.session import Session
from cellsift.storage.labels_file import LabelsFile, default_labels_path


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
        processes.append(process)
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

        threading.Thread(target=collect, daemon=True).start()
        return process, wait_for

    yield start
    for process in processes:
        process.kill()
        process.wait()
