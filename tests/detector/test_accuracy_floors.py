"""Seeded floors on generated tables, a little under what is measured, so that a loss shows."""

from pathlib import Path

import polars as pl
import pytest

import cellsift
from benchmarks.generated.ledgers import LEDGERS
from benchmarks.generated.orders import write_orders
from benchmarks.generated.rules import rule_table
from cellsift.evaluation import evaluate

CLEAN = Path(__file__).parents[2] / "examples" / "orders.clean.csv"


def f1s(dirty, clean):
    return [score.f1 for score in evaluate(dirty, clean, [0, 10], cellsift.Detector())]


def test_generated_orders(tmp_path):
    write_orders(tmp_path, 2000)
    unlabelled, labelled = f1s(tmp_path / "dirty.csv", tmp_path / "clean.csv")
    assert unlabelled > 0.94
    assert labelled > 0.94


@pytest.mark.parametrize(
    ("kinds", "floors"),
    [
        (["typo"], (0.98, 0.985)),
        (["outlier", "noise", "negative"], (0.6, 0.94)),
        (["format", "merged", "out_of_domain"], (0.92, 0.985)),
        (["missing", "placeholder", "encoding"], (0.88, 0.985)),
    ],
)
def test_many_errors_of_some_kinds(kinds, floors):
    injection = cellsift.inject(CLEAN, 0.06, kinds, seed=1)
    unlabelled, labelled = f1s(injection.dirty, injection.clean)
    assert unlabelled > floors[0]
    assert labelled > floors[1]


@pytest.mark.parametrize("name", [*LEDGERS][:3])
def test_a_ledger_is_quiet_when_clean_and_its_broken_rules_are_found(name):
    dirty, clean, errors = rule_table(name)
    assert cellsift.scan(clean).errors.height <= 2
    found = cellsift.scan(dirty).errors["row"]
    assert found.is_in(errors["row"].implode()).mean() > 0.95
    recalls = errors.group_by("kind").agg(pl.col("row").is_in(found.implode()).mean())
    assert recalls["row"].min() > 0.7


def test_labels_find_values_that_are_right_in_other_rows():
    injection = cellsift.inject(CLEAN, 0.06, ["dependency", "copied"], seed=1)
    assert f1s(injection.dirty, injection.clean)[1] > 0.96
