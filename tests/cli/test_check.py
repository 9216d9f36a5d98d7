"""`fit` on several batches, `check`, `baseline` and `export`."""

import json
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import pytest

from cellsift import Guard
from tests.guard.feed import changed, day, days

MODEL = ("--model", "orders.cellsift")


def saved(batch, name="new.csv"):
    batch.write_csv(name)
    return name


@pytest.fixture
def model(cellsift):
    names = [saved(batch, f"{at}.csv") for at, batch in enumerate(days(2))]
    assert "2 batches" in cellsift("fit", *names, "-o", "orders.cellsift").out
    return Path("orders.cellsift")


def test_a_healthy_batch_passes_and_is_remembered_only_when_asked(cellsift, model):
    before = model.read_bytes()
    status, out, _ = cellsift("check", saved(day(2)), *MODEL)
    assert (status, out[:16], model.read_bytes()) == (0, "new.csv: passed ", before)
    assert cellsift("check", "new.csv", *MODEL, "--remember").status == 0
    status, out, _ = cellsift("check", "new.csv", *MODEL)
    assert (status, "rows as the last batch (new.csv)" in out) == (1, True)


def test_a_broken_batch_is_stopped_until_its_change_is_accepted(cellsift, model):
    before, reports = model.read_bytes(), [f"verdict.{end}" for end in ("html", "md", "xml")]
    outputs = [word for name in reports for word in ("-o", name)]
    saved(changed(day(2), "city", str.upper))
    status, out, err = cellsift("check", "new.csv", *MODEL, "--remember", *outputs)
    assert (status, model.read_bytes()) == (1, before)
    assert ("- city: upper case in 100%" in out, "--accept-change" in err) == (True, True)
    assert all("upper case in 100%" in Path(name).read_text("utf-8") for name in reports)
    assert cellsift("check", "new.csv", *MODEL, "--ignore", "city").status == 0
    assert cellsift("check", "new.csv", *MODEL, "--accept-change").status == 0
    assert cellsift("check", saved(changed(day(3), "city", str.upper)), *MODEL).status == 0


def test_what_cannot_be_judged_exits_with_2_and_changes_nothing(refusal, model):
    Path("blank.csv").touch()
    Path("image.csv").write_bytes(b"\x89PNG\r\n")
    assert "no rows" in refusal("check", saved(day(2).clear()), *MODEL, "--remember")
    for name in ("blank.csv", "image.csv", "absent.csv"):
        assert name in refusal("check", name, *MODEL, "--remember")
    assert "not a cellsift model" in refusal("check", "1.csv", "--model", "0.csv")
    assert "--seed has no effect" in refusal("check", "1.csv", *MODEL, "--seed", "1")
    assert ".xml or .json" in refusal("check", "1.csv", *MODEL, "-o", "verdict.txt")
    assert "--every week" in refusal("fit", "0.csv", "--by", "ordered", "-o", "other.cellsift")


def test_runs_that_remember_at_once_lose_nothing(model):
    names = [saved(day(at), f"{at}.csv") for at in (2, 3)]
    command = [sys.executable, "-m", "cellsift", "check", *MODEL, "--remember"]
    with Guard.updating(model) as guard:
        runs = [subprocess.Popen([*command, name, "-o", f"{name}.md"]) for name in names]
        # Each has then read the model, and waits for its turn to write.
        while not all(Path(f"{name}.md").exists() for name in names):
            assert all(run.poll() is None for run in runs)
            time.sleep(0.05)
        guard.remember(saved(day(4), "4.csv"))
    assert [run.wait() for run in runs] == [0, 0]
    assert sorted(Guard.load(model).batches) == [f"{at}.csv" for at in range(5)]


def test_fit_cuts_a_long_table_and_says_what_it_left_out(cellsift):
    long = saved(pl.concat(days(24, rows=20)))
    _, out, err = cellsift("fit", long, "--by", "ordered", "--every", "week", "-o", "m.cellsift")
    assert ("3 batches" in out, "the week of 2024-01-22, which" in err) == (True, True)


def test_each_batch_brings_its_labels(cellsift, corrected):
    out = cellsift(
        "fit", corrected, "orders.clean.csv", "-o", "m.cellsift", "--ignore", "volume"
    ).out
    assert "2 batches, fitted with 1 labelled row" in out
    (label,) = Guard.load("m.cellsift").detector.labels.values()
    assert label.corrections == {"status": "lost"}


def test_a_baseline_lets_known_cells_stand_wherever_they_move(cellsift, refusal, orders):
    assert cellsift("baseline", "--check", "orders.csv").status == 1
    assert cellsift("baseline", "orders.csv").status == 0
    known = json.loads(Path(".cellsift-baseline.json").read_bytes())["tables"]["orders.csv"]
    header, *lines = orders.read_text("utf-8").splitlines()
    orders.write_text("\n".join([header, *lines[1:]]), "utf-8")
    assert cellsift("baseline", "--check", "orders.csv") == (0, "", "")

    typo = next(value for column, value, _ in known if column == "city" and value)
    orders.write_text("\n".join([header, lines[0].replace("Chicago", typo), *lines[1:]]), "utf-8")
    status, out, _ = cellsift("baseline", "--check", "orders.csv")
    assert (status, "orders.csv: 1 new problem" in out) == (1, True)

    Path(".cellsift-baseline.json").write_text("<<<<<<< HEAD")
    assert "damaged" in refusal("baseline", "orders.csv")


def test_export_takes_a_table_or_a_model(cellsift, refusal, model):
    assert cellsift("export", *MODEL, "-o", "schema.py").status == 0
    assert "'order_id': pa.Column(pl.String" in Path("schema.py").read_text("utf-8")
    assert "either a table" in refusal("export", "-o", "schema.py")
    assert "schema.py" in refusal("export", "0.csv", "-o", "schema.yaml")
