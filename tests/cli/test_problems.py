"""Deciding on problems, and rules files, from the command line."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from cellsift import CellsiftError, Detector
from cellsift.storage.labels_file import default_labels_path


def report(cellsift, *arguments):
    assert cellsift("scan", *arguments, "-o", "out.json").status == 0
    return json.loads(Path("out.json").read_bytes())


def first(found, repair):
    return next(each for each in found["problems"] if each["repair"] == repair)


def changed_by(cellsift, *arguments):
    assert cellsift("fix", *arguments, "-o", "fixed.csv").status == 0
    return pl.read_csv("fixed.changes.csv").height


def test_fix_says_what_waits_and_applies_it_once_approved(cellsift, orders):
    waiting = first(report(cellsift, orders), "proposed")
    problem, unasked = waiting["problem"], changed_by(cellsift, orders)
    assert f"add --approve {problem}" in cellsift("fix", orders, "-o", "fixed.csv").out
    assert changed_by(cellsift, orders, "--approve", problem) == unasked + waiting["cells"]
    assert changed_by(cellsift, orders) == unasked
    assert not default_labels_path(orders).exists()


def test_decisions_are_remembered_and_reopened(cellsift, orders):
    found, unasked = report(cellsift, orders), changed_by(cellsift, orders)
    waiting, safe = first(found, "proposed"), first(found, "applied")
    decisions = ["--approve", waiting["problem"], "--dismiss", safe["problem"]]
    decided = changed_by(cellsift, orders, *decisions, "--remember")
    assert decided == unasked + waiting["cells"] - safe["cells"] == changed_by(cellsift, orders)
    assert "Using 2 decisions" in cellsift("fit", orders, "-o", "model").err
    assert changed_by(cellsift, orders, "--model", "model") == decided
    changed_by(cellsift, orders, "--reopen", safe["problem"], "--remember")
    assert changed_by(cellsift, orders) == unasked + waiting["cells"]


def test_a_problem_of_a_later_batch_is_approved(cellsift, orders):
    cellsift("fit", "orders.clean.csv", "-o", "model")
    batch = [orders, "--model", "model"]
    waiting, unasked = first(report(cellsift, *batch), "proposed"), changed_by(cellsift, *batch)
    approved = changed_by(cellsift, *batch, "--approve", waiting["problem"])
    assert approved == unasked + waiting["cells"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--approve", "nosuch"], "no problem 'nosuch'"),
        (["--approve", "a", "--dismiss", "a"], "both approved and dismissed"),
        (["--remember"], "Add --approve"),
        (["--rules", "absent.toml"], "absent.toml"),
    ],
)
def test_a_bad_decision_writes_nothing(refusal, orders, arguments, cause):
    assert cause in refusal("fix", orders, "-o", "fixed.csv", *arguments)


def test_rules_are_written_edited_and_kept_by_the_model(cellsift, refusal, orders):
    assert cellsift("rules", orders, "-o", "rules.toml").status == 0
    learned = Path("rules.toml").read_text(encoding="utf-8")
    assert cellsift("rules", orders).out == learned
    stated = '[[rule]]\nkind = "range"\ncolumn = "total"\nmax = 300\n[options]\nignore = ["city"]\n'
    Path("rules.toml").write_text(learned + stated, encoding="utf-8")
    cellsift("fit", orders, "--rules", "rules.toml", "-o", "model")
    for option in (["--rules", "rules.toml"], ["--model", "model"]):
        errors = report(cellsift, orders, *option)["errors"]
        assert any("total is a number up to 300" in each["reason"] for each in errors)
        assert "city" not in {each["column"] for each in errors}
    assert "an input" in refusal("rules", orders, "--rules", "rules.toml", "-o", "rules.toml")
    assert "TOML" in refusal("rules", orders, "-o", "rules.csv")


def test_a_rules_file_says_how_to_read_the_table(cellsift):
    Path("t.csv").write_text("size\nsmall\nlarge\n", encoding="utf-16")
    Path("r.toml").write_text('[options]\nencoding = "utf-16"\nlabels_file = "not yet.jsonl"')
    assert report(cellsift, "t.csv", "--rules", "r.toml")["rows"] == 2


def test_a_broken_row_counts_as_all_its_cells(cellsift, orders):
    cellsift("fit", "orders.clean.csv", "-o", "model")
    lines = Path("orders.clean.csv").read_text(encoding="utf-8").splitlines()
    lines[5:100:10] = [f"{line},extra" for line in lines[5:100:10]]
    Path("new.csv").write_text("\n".join(lines), encoding="utf-8")
    status, out, _ = cellsift("scan", "new.csv", "--model", "model", "--fail-above", "2%")
    assert (status, "all the cells of 10 broken rows" in out) == (1, True)


def test_a_renamed_sheet_keeps_its_labels(cellsift, orders):
    book = openpyxl.Workbook()
    book.active.title, table = "Jan", pl.read_csv(orders, infer_schema=False)
    for row in [table.columns, *table.rows()]:
        book.active.append(row)
    book.copy_worksheet(book.active).title = "Copy"
    book.save("b.xlsx")
    problem = first(report(cellsift, "b.xlsx", "--sheet", "Jan"), "proposed")["problem"]
    changed_by(cellsift, "b.xlsx", "--sheet", "Jan", "--approve", problem, "--remember")
    assert "decision" not in cellsift("scan", "b.xlsx", "--sheet", "Copy").err
    book["Jan"].title = "January"
    book.save("b.xlsx")
    err = cellsift("scan", "b.xlsx", "--sheet", "January").err
    assert "Using 1 decision from b.xlsx.Jan.labels.jsonl" in err


def test_no_call_of_the_library_replaces_an_input(cellsift, corrected):
    with closing(sqlite3.connect("s.db")) as database:
        database.executescript("create table t (city); insert into t values ('Ely'), ('Rye');")
    Detector().fit(corrected).save("model.json")
    detector = Detector().fit("orders.clean.csv")
    result, loaded = detector.detect(corrected), Detector.load("model.json").detect()
    calls = [
        (Detector().fit("sqlite:///s.db", table="t").save, "s.db"),
        (result.save_fixed, "orders.clean.csv"),
        (result.save, "orders.clean.csv"),
        (result.save_fixed, default_labels_path(corrected)),
        (detector.save, corrected),
        (detector.save_rules, "orders.clean.csv"),
        (loaded.save, "model.json"),
    ]
    for save, path in calls:
        before = Path(path).read_bytes()
        with pytest.raises(CellsiftError, match="Cannot write"):
            save(path)
        assert Path(path).read_bytes() == before
