from typing import NamedTuple

import pytest

from cellsift.cli import main, progress
from cellsift.labels import RowLabel
from cellsift.storage.label_entries import RowEntry
from cellsift.storage.labels_file import LabelsFile, default_labels_path
from cellsift.storage.row_keys import key_of
from cellsift.tables.reading import read_table


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cellsift(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(progress, "LOG_QUIET_SECONDS", 3600)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def refusal(cellsift, tmp_path):
    """Runs a command that must fail with one line and change no file, and gives that line."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(*arguments):
        before = contents()
        status, out, err = cellsift(*arguments)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        assert contents() == before
        return err

    return run


@pytest.fixture
def corrected(orders):
    """The demo table, with a saved label that corrects its first order's status to 'lost'."""
    cells = read_table(orders).cells
    wrong = frozenset({"status"})
    label = RowLabel(wrong, frozenset(cells.columns) - wrong, {"status": "lost"})
    LabelsFile(default_labels_path(orders)).append(RowEntry(key_of(cells, 0), 2, label))
    return orders
