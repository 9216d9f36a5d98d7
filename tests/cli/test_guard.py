"""`fit`, then `--model`; and `evaluate`."""

import json
from pathlib import Path

import polars as pl
import pytest


@pytest.fixture
def batch(cellsift, orders):
    """A model with its own choices, and a new batch of one row with a misspelt city."""
    choices = ["--threshold", "0.45", "--ignore", "status"]
    assert cellsift("fit", "orders.clean.csv", "-o", "orders.cellsift", *choices).status == 0
    header, first, *_ = Path("orders.clean.csv").read_text(encoding="utf-8").splitlines()
    row = first.replace("SO-10001", "SO-10401").replace("Chicago", "Chciago")
    Path("batch.csv").write_text(f"{header}\n{row.replace('shipped', 'N/A')}\n")
    return ["batch.csv", "--model", "orders.cellsift"]


def judged(cellsift, *arguments):
    status = cellsift("scan", *arguments, "--fail-above", "0", "-o", "out.json").status
    report = json.loads(Path("out.json").read_bytes())
    return status, report["threshold"], [error["column"] for error in report["errors"]]


def test_a_model_keeps_its_choices_and_the_command_line_adds_to_them(cellsift, batch):
    assert judged(cellsift, *batch) == (1, 0.45, ["city"])
    assert judged(cellsift, *batch, "--accept", "city=Chciago") == (0, 0.45, [])
    assert judged(cellsift, *batch, "--ignore", "city", "--threshold", "0.6") == (0, 0.6, [])


@pytest.mark.filterwarnings("error")
def test_extra_and_missing_columns_are_named(cellsift, refusal, batch):
    table = pl.read_csv("batch.csv", infer_schema=False)
    table.with_columns(coupon=pl.lit("x")).select(pl.col("coupon"), *table.columns).write_csv(
        "batch.csv"
    )
    status, _, err = cellsift("scan", *batch)
    assert (status, err.count("'coupon'")) == (0, 1)
    table.drop("zip").write_csv("batch.csv")
    assert "'zip'" in refusal("scan", *batch)


def test_a_model_repairs_a_batch(cellsift, batch):
    assert cellsift("fix", *batch, "-o", "fixed.csv").status == 0
    assert Path("fixed.csv").read_text() == Path("batch.csv").read_text().replace("Chci", "Chic")


def test_what_a_model_cannot_take_is_refused(refusal, batch):
    assert "--seed has no effect" in refusal("scan", *batch, "--seed", "1")
    assert "it is an input" in refusal("fix", *batch, "-o", "orders.cellsift")
    assert "it is an input" in refusal("fit", "batch.csv", "-o", "batch.csv")
    assert "a table's name" in refusal("fit", "batch.csv", "-o", "orders.csv")


def test_an_empty_batch_does_not_pass_the_gate(refusal, batch):
    Path("batch.csv").write_text(Path("batch.csv").read_text().splitlines()[0])
    assert "no rows" in refusal("scan", *batch, "--fail-above", "0.5")


def test_fit_uses_saved_labels_and_warns_that_the_model_holds_values(cellsift, corrected):
    _, out, err = cellsift("fit", corrected, "-o", "orders.cellsift")
    assert "fitted with 1 labelled row" in out
    assert "holds values from the table" in err


def test_evaluate_prints_a_line_for_each_budget(cellsift, orders):
    status, out, _ = cellsift("evaluate", orders, "orders.clean.csv", "--labels", "5", "0")
    heading, *lines = (line.split() for line in out.splitlines())
    assert (status, heading) == (0, ["labels", "precision", "recall", "F1", "seconds"])
    assert [line[0] for line in lines] == ["0", "5"]
    precision, recall, f1 = map(float, lines[1][1:4])
    assert f1 == pytest.approx(2 * precision * recall / (precision + recall), abs=0.002)


def test_evaluate_refuses_tables_of_different_shapes(refusal, orders):
    Path("short.csv").write_bytes(b"".join(orders.read_bytes().splitlines(keepends=True)[:11]))
    assert "400" in refusal("evaluate", orders, "short.csv")
