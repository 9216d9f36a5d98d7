import numpy as np
import polars as pl
import pytest

from cellsift.errors import UsageError
from cellsift.smells.bert.fine_tuning import Settings, similar_length_batches
from cellsift.smells.bert.records import BaseTable, meta_dataset, split_records
from cellsift.smells.bert.scores import Scores


def table(name, smelly, **columns):
    return BaseTable(name, pl.DataFrame(columns), frozenset(smelly))


def numbered_tables(count):
    values = [str(value) for value in range(50)]
    return [
        table(f"t{n}", [f"part{n}"], **{f"part{n}": values, f"whole{n}": values})
        for n in range(count)
    ]


def test_records_are_distinct_filled_and_never_on_both_sides():
    tables = [
        table("a", ["day"], day=["1", "1", " 1 ", "2", ""], date=["x", "y", "z", "z", " "]),
        table("b", ["hour"], day=["2"], hour=["7"]),
    ]
    records = meta_dataset(tables, 100, seed=0)
    assert sorted(records.filter(label=1)["text"]) == ["day: 1", "hour: 7"]
    assert records.filter(label=0)["column"].to_list() == ["date", "date"]


def test_a_column_of_few_values_keeps_them_all_and_the_rest_share_evenly():
    many = [str(value) for value in range(400)]
    base = table("a", ["unit", "x", "y"], unit=["kg", "lb"] * 200, x=many, y=many, whole=many)
    counts = dict(meta_dataset([base], 100, seed=0)["column"].value_counts().rows())
    assert counts == {"unit": 2, "x": 24, "y": 24, "whole": 50}


def test_the_split_by_record_is_stratified():
    training, validation = split_records(meta_dataset(numbered_tables(5), 500, 0), "records", 0)
    assert (training.height, training["label"].sum()) == (400, 200)
    assert (validation.height, validation["label"].sum()) == (100, 50)
    assert not set(training["text"]) & set(validation["text"])


def test_the_split_by_table_shares_no_table():
    training, validation = split_records(meta_dataset(numbered_tables(10), 500, 0), "tables", 0)
    assert validation["table"].n_unique() == 2
    assert not set(training["table"]) & set(validation["table"])


def test_one_table_cannot_be_held_out():
    with pytest.raises(UsageError, match="too few tables"):
        split_records(meta_dataset(numbered_tables(1), 100, 0), "tables", 0)


def test_batches_cover_each_record_once_an_epoch_with_little_padding():
    lengths = np.random.default_rng(0).integers(5, 128, 1001)
    batches = similar_length_batches(lengths.tolist(), Settings(epochs=2))
    assert np.bincount(np.concatenate(batches)).tolist() == [2] * 1001
    assert sum(len(batch) * lengths[batch].max() for batch in batches) < 1.15 * 2 * lengths.sum()


def test_scores_follow_from_the_confusion_matrix():
    scores = Scores.of([1, 1, 1, 1, 1, 0, 0, 0], [0.9, 0.8, 0.5, 0.4, 0.0, 0.7, 0.1, 0.2])
    assert scores == Scores(3, 1, 2, 2)
    assert (scores.accuracy, scores.precision, scores.recall) == (5 / 8, 3 / 4, 3 / 5)
    assert scores.f1 == pytest.approx(2 / 3)
    assert Scores.of([0], [0.0]).f1 == 0


@pytest.mark.parametrize(
    "setting", [{"epochs": 0}, {"batch_size": 0}, {"learning_rate": float("nan")}, {"seed": -1}]
)
def test_senseless_settings_are_refused(setting):
    with pytest.raises(UsageError, match="must be"):
        Settings(**setting)
