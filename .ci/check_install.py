"""Check the cellsift installed in this Python: no PyTorch, no network, no checkout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

MOST_BYTES = 400_000_000
REPORTS = ["report.html", "report.xlsx", "report.csv", "report.json", "report.parquet"]


def refuse_network(event: str, _arguments: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise AssertionError(f"The base install used the network: {event}")


def check_page(table: Path) -> None:
    """The page's templates and scripts are package data, which a build can leave out."""
    from cellsift import Detector
    from cellsift.labelling.page.app import create_app
    from cellsift.labelling.session import Session
    from cellsift.storage.labels_file import LabelsFile

    with Session(Detector().fit(table), LabelsFile("labels.jsonl")) as session:
        client = create_app(session, "token").test_client()
        for path in (
            "",
            "static/main.js",
            "static/frame.css",
            "shared/text.js",
            "api/next",
            "api/problems",
        ):
            assert client.get(f"/token/{path}").status_code == 200, path


def check_size() -> None:
    """Compiled files count, and the installer does not."""
    own = [each for each in distributions() if each.name not in ("pip", "setuptools")]
    size = sum(Path(file.locate()).stat().st_size for each in own for file in each.files or ())
    print(f"The base install takes {size / 1e6:.0f} MB.")
    assert size < MOST_BYTES


def check(table: Path) -> None:
    assert find_spec("torch") is None, "The base install brought PyTorch."
    assert Path(str(files("cellsift"))).is_relative_to(sys.prefix), "This is not the install."
    check_size()
    sys.addaudithook(refuse_network)

    from cellsift.cli import main

    outputs = [part for report in REPORTS for part in ("-o", report)]
    assert main(["scan", table.name, "--top", "0", *outputs]) == 0
    assert json.loads(Path("report.json").read_bytes())["errors"], "The scan found nothing."
    assert main(["fix", table.name, "-o", "fixed.csv"]) == 0
    assert main(["fit", table.name, "-o", "model.cellsift"]) == 0

    check_page(table)

    command = [Path(sys.executable).with_name("cellsift"), "scan", table.name]
    gate = ["--model", "model.cellsift", "--fail-above", "0"]
    finished = subprocess.run([*command, *gate], capture_output=True, text=True, check=False)
    assert (finished.returncode, "Gate failed" in finished.stdout) == (1, True), finished.stderr


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(sys.argv[1], folder))
        os.chdir(folder)
        check(copy)
    print(f"The install in {sys.prefix} works.")
