"""Fitting on a sample, labelling, and the messages for bad input."""

import subprocess
import sys
from dataclasses import replace

import polars as pl
import pytest

import cellsift
from benchmarks.labelling import call
from cellsift import pipeline
from cellsift.errors import TableError, UnavailableError, UsageError

SAMPLED = 800


@pytest.fixture
def fit(monkeypatch):
    monkeypatch.setattr(pipeline, "REFERENCE_ROWS", SAMPLED)
    return lambda frame, seed=0: cellsift.spark.Detector(seed=seed).fit(frame, "n", order_by="n")


@pytest.mark.spark
def test_the_sample_depends_on_the_ids_and_the_seed_alone(fit, frame, dirty):
    detector = fit(frame)
    ids = [detector.id_of(row) for row in range(detector.table.cells.height)]
    assert len(ids) == SAMPLED and ids == sorted(ids) and ids[-1] > 0.9 * dirty.height
    assert detector.table.cells.equals(dirty[ids])
    assert detector.model.table_rows == dirty.height
    filled = dirty["order_id"].filter(dirty["order_id"] != "")
    assert detector.model.unique_shares["order_id"] == filled.n_unique() / len(filled) < 1
    assert fit(frame.repartition(5, "zip")).table.cells.equals(detector.table.cells)
    assert not fit(frame, seed=1).table.cells.equals(detector.table.cells)


@pytest.mark.spark
def test_labels_reach_the_executors_and_the_saved_model(fit, frame, dirty, tmp_path):
    detector = fit(frame)
    asked = detector.ask()
    assert detector.inspect(asked)["value"].to_list() == [*dirty.row(detector.id_of(asked))]
    detector.label(asked, errors=[])

    sampled = {detector.id_of(row) for row in range(SAMPLED)}
    lost = [n for n in (dirty["status"] == "lost").arg_true() if n not in sampled][:2]
    for n in lost:
        detector.label(detector.row_of(n), errors=["status"])
    assert detector.row_of(str(lost[0])) == SAMPLED and detector.id_of(SAMPLED + 1) == lost[1]
    assert len(detector.labels) == 3
    with pytest.raises(UsageError, match="No row has n 'x'"):
        detector.row_of("x")

    detector.threshold = 0.05
    found = pl.DataFrame(detector.detect(partitions=2).toArrow()).sort("n", "column")
    assert found.filter(value="lost")["reason"].str.contains("labelled").sum() > len(lost)
    detector.save(model := tmp_path / "orders.cellsift")
    expected = cellsift.Detector.load(model).detect(dirty).errors.drop("source_row")
    assert found.rows() == expected.sort("row", "column").rows()


@pytest.mark.spark
def test_the_page_labels_the_sample(fit, frame, tmp_path):
    detector, labels = fit(frame), tmp_path / "orders.labels.jsonl"
    with detector.labelling_page(labels) as address:
        view = call(f"{address}api/next")["row"]
        call(f"{address}api/rows/{view['row']}/label", {"wrong": ["city"], "corrections": {}})
    assert view["source_row"] == detector.id_of(view["row"])
    assert {row: label.wrong for row, label in detector.labels.items()} == {view["row"]: {"city"}}

    with detector.labelling_page(labels) as address:
        call(f"{address}api/rows/{view['row']}/clear", {})
    assert not detector.labels
    assert detector.smells().equals(cellsift.scan(detector.table.cells).smells)


@pytest.mark.spark
@pytest.mark.parametrize(
    ("change", "id_column", "error", "message"),
    [
        (lambda f: f, None, UsageError, "id_column must name a unique column. Choose from 'n'"),
        (lambda f: f, "id", UsageError, "no id column 'id'.*monotonically_increasing_id"),
        (lambda f: f.union(f.filter("n = 7")), "n", TableError, "not unique: 7 is in 2 rows"),
        (lambda f: f.selectExpr("nullif(n, 7) n", "zip"), "n", TableError, "null in 1 row,"),
        (lambda f: f.selectExpr("array(n) n", "zip"), "n", TableError, "type array<bigint>"),
        (lambda f: f.withColumnRenamed("n", "Value"), "Value", UsageError, "cannot be called"),
        (lambda f: f.limit(0), "n", TableError, "has no rows"),
        (lambda f: f.select("n"), "n", TableError, "no column but its id"),
        (lambda f: pl.DataFrame({"n": [1]}), "n", TableError, "takes a Spark DataFrame, not"),
    ],
)
def test_a_bad_table_or_id_is_explained(frame, change, id_column, error, message):
    with pytest.raises(error, match=message):
        cellsift.spark.scan(change(frame), id_column)


@pytest.mark.spark
def test_a_loaded_model_says_what_it_lacks(frame, dirty, tmp_path):
    cellsift.Detector().fit(dirty.head(200)).save(model := tmp_path / "orders.cellsift")
    detector = cellsift.spark.Detector.load(model)
    with pytest.raises(TableError, match="lacks 1 column that the model needs: 'city'"):
        detector.detect(frame.drop("city"), "n")
    with pytest.raises(UsageError, match=r"Give detect\(\) the DataFrame"):
        detector.detect()
    with pytest.raises(UsageError, match="partitions is a whole number"):
        detector.detect(frame, "n", partitions=0)
    with pytest.raises(UsageError, match=r"no column to order by 'order_dat'\. Did you mean"):
        detector.detect(frame, "n", order_by=["n", "order_dat"])


@pytest.mark.spark
def test_a_decision_on_the_sample_holds_in_all_rows(fit, frame):
    detector = fit(frame)
    problem = detector.problems().sort("cells")["problem"][-1]

    def flagged():
        return detector.detect().filter(f"problem = '{problem}'").count()

    before = flagged()
    detector.dismiss(problem)
    sampled = {detector.id_of(row) for row in range(SAMPLED)}
    detector.row_of(next(n for n in range(SAMPLED) if n not in sampled))
    assert list(detector.decisions) == [problem]
    assert flagged() < before


@pytest.mark.spark
def test_an_executor_with_another_release_refuses():
    from cellsift.spark.tasks import Job, releases

    task = Job(b"", [], 1, False, False, releases())
    assert list(task.judge(iter([]))) == []
    with pytest.raises(UnavailableError, match="the driver has cellsift 0 and Polars 0"):
        list(replace(task, releases="cellsift 0 and Polars 0").judge(iter([])))


def test_a_missing_extra_is_explained():
    code = "import sys; sys.modules['pyspark'] = None; import cellsift.spark"
    failure = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert 'run: pip install ".[spark]"' in failure.splitlines()[-1]
