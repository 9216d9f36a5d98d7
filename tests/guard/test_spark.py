"""On Spark, the executors' summaries give one machine's verdicts."""

import polars as pl
import pytest

import cellsift
from cellsift.errors import TableError
from tests.guard.feed import changed, day, days, told
from tests.spark.conftest import spark  # noqa: F401

pytestmark = pytest.mark.spark
RULES = """format = 1
rule = [{kind = "unique", column = "order_id"}, {kind = "range", column = "quantity", max = 8}]
"""


@pytest.fixture
def on_spark(spark):  # noqa: F811
    return lambda batch: spark.createDataFrame(batch.to_arrow())


def test_the_executors_summarise_every_row_and_the_driver_gets_a_sample(on_spark, monkeypatch):
    from cellsift.spark import guard as module

    monkeypatch.setattr(module, "COMPARED_ROWS", 100)
    monkeypatch.setattr(module, "_MERGED_AT_ONCE", 2)
    batch = pl.concat([day(0), day(0).head(40)])
    guards = cellsift.Guard().fit(batch), module.Guard().fit(on_spark(batch), partitions=3)
    (local,), (merged,) = (each._memory.history.batches for each in guards)
    assert guards[1].detector.table.cells.height == 100
    assert (merged.rows, merged.repeated_rows, merged.sketch) == (local.rows, 40, local.sketch)
    assert merged.unique_shares["order_id"] == pytest.approx(local.unique_shares["order_id"])
    for header, column in local.columns.items():
        assert (merged.columns[header].marks, merged.columns[header].forms) == (
            column.marks,
            column.forms,
        )
    assert merged.columns["price"].quantile(0.5) == pytest.approx(
        local.columns["price"].quantile(0.5), rel=0.05
    )


def test_a_model_from_one_machine_gives_the_same_verdicts(on_spark, tmp_path):
    (tmp_path / "rules.toml").write_text(RULES)
    local = cellsift.Guard(rules=tmp_path / "rules.toml").fit(days(4))
    local.save(tmp_path / "model")
    guard = cellsift.spark.Guard.load(tmp_path / "model")
    broken = changed(changed(day(4), "city", str.upper), "quantity", lambda cell: "9", 0.01)
    broken = changed(broken, "order_id", lambda cell: "SO-108000", 0.005).drop("note")
    verdict, expected = guard.check(on_spark(broken), partitions=2), local.check(broken)
    assert told(verdict) == told(expected)
    assert {"stated_rule", "case", "missing_column"} <= {*verdict.incidents["kind"]}
    assert verdict.incidents["found"].equals(expected.incidents["found"])

    typed = changed(day(4), "product", lambda cell: "Desk lmap", 0.003).cast({"quantity": int})
    verdict = guard.check(on_spark(typed), id_column="order_id")
    assert verdict.passed
    assert verdict.result.filter("value = 'Desk lmap'").first().order_id.startswith("SO-108")
    guard.remember(on_spark(typed))
    assert told(guard.check(typed)) == [("seen_before", None)]


def test_an_empty_frame_is_refused(on_spark):
    with pytest.raises(TableError, match="empty"):
        cellsift.spark.Guard().fit(on_spark(day(0)).limit(0))
