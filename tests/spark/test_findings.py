"""Spark finds what one machine does."""

from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import polars as pl
import pytest

import cellsift
from benchmarks.generated.orders import order_chunks
from cellsift.errors import CellsiftWarning

pytestmark = pytest.mark.spark


def listed(findings):
    return sorted(map(tuple, findings.collect()))


def on_one_machine(model, table, ids=None):
    errors = cellsift.Detector.load(model).detect(table).errors.drop("source_row")
    return sorted((ids[row] if ids else row, *rest) for row, *rest in errors.rows())


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Labelled on other orders, so that the judged rows have only each other to agree with."""
    other = next(order_chunks(2000, seed=1))
    detector = cellsift.Detector(ignore=["status"], accept={"note": ["?"]}).fit(other.dirty)
    for row, column, _, clean in other.errors.head(5).rows():
        detector.label(row, corrections={column: clean})
    detector.save(path := tmp_path_factory.mktemp("model") / "orders.cellsift")
    return path


@pytest.mark.parametrize("partitions", [None, 5])
def test_a_saved_model_finds_the_same_however_the_rows_lie(model, dirty, frame, partitions):
    expected = on_one_machine(model, dirty)
    assert any("other rows with customer_id" in reason for *_, reason, _, _ in expected)
    scattered = frame.repartition(3, "note").select(frame.columns[::-1])
    findings = cellsift.spark.Detector.load(model).detect(
        scattered, "n", order_by="n", partitions=partitions
    )
    assert " ".join(findings.columns) == "n column value probability kind reason suggestion problem"
    assert listed(findings) == expected


def test_repeats_are_found_across_partitions(spark, dirty, tmp_path):
    known = dirty.select("order_id", "status").unique("order_id", maintain_order=True)
    # Every cell is listed, so that the test does not turn on how suspect a repeat is.
    detector = cellsift.Detector(threshold=0, ignore=["status"]).fit(known.head(1500))
    detector.save(model := tmp_path / "ids.cellsift")
    table = pl.concat([known[1500:], known[2000:2010]])
    frame = spark.createDataFrame(table.with_row_index("n").cast({"n": int}).to_arrow())
    found = listed(
        cellsift.spark.Detector.load(model).detect(frame, "n", order_by="n", partitions=4)
    )
    assert found == on_one_machine(model, table)
    assert sum("is in 2 rows" in reason for *_, reason, _, _ in found) >= 10


def typed_table(rows):
    """Row 1 alone has a time of day in `seen`; row 2 is null throughout."""
    start = datetime(2025, 3, 1)
    columns = {
        "whole": list(range(rows)),
        "share": [float("nan"), 1e-7, *(at / 4 for at in range(rows - 2))],
        "price": [Decimal(at) / 4 + Decimal("0.00") for at in range(rows)],
        "paid": [at % 3 == 0 for at in range(rows)],
        "day": [date(2025, 3, 1) + timedelta(at) for at in range(rows)],
        "midnight": [start + timedelta(at) for at in range(rows)],
        "seen": [start + timedelta(at, hours=at == 1) for at in range(rows)],
        "took": [timedelta(minutes=at) for at in range(rows)],
        "bytes": [b"a\xff"] * rows,
        "a.b `c`": [[at, None] for at in range(rows)],
        "^.*$": [{"x": at, "y": "é"} for at in range(rows)],
        "nothing": [None] * rows,
    }
    return pl.DataFrame({name: [*cells[:2], None, *cells[3:]] for name, cells in columns.items()})


def test_typed_columns_read_as_on_one_machine(spark, tmp_path):
    table = typed_table(40)
    ids = [f"r{at:02}" for at in range(table.height)]
    table.insert_column(0, pl.Series("key", ids))
    frame = spark.createDataFrame(table.to_arrow())
    assert dict(frame.dtypes)["seen"] == "timestamp"
    detector = cellsift.spark.Detector(threshold=0).fit(frame, id_column="KEY", order_by="key")
    assert detector.table.cells.equals(cellsift.Detector().fit(table).table.cells)

    detector.save(model := tmp_path / "typed.cellsift")
    found = listed(detector.detect(partitions=3))
    assert len(found) == table.height * table.width
    assert found == on_one_machine(model, table, ids)


def test_times_have_offsets_if_the_model_learned_them_so(spark, tmp_path):
    times = [datetime(2025, 3, 1, tzinfo=UTC) + timedelta(hours=9 * at) for at in range(40)]
    table = pl.DataFrame({"at": times}).with_columns(
        pl.col("at").dt.convert_time_zone("America/Denver")
    )
    cellsift.Detector(threshold=0).fit(table).save(model := tmp_path / "zoned.cellsift")
    frame = spark.createDataFrame(list(enumerate(times)), "n long, at timestamp")
    found = listed(cellsift.spark.Detector.load(model).detect(frame, "n", order_by="n"))
    assert found == on_one_machine(model, table)
    assert found[0][2] == "2025-02-28 17:00:00-07:00"


def test_no_rows_have_no_findings_and_strange_columns_are_named(model, frame):
    empty = frame.withColumn("extra", frame.n).filter("n < 0")
    with pytest.warns(CellsiftWarning, match=r"no such column: 'extra'\.$"):
        findings = cellsift.spark.Detector.load(model).detect(
            empty, "n", order_by="n", partitions=2
        )
    assert findings.collect() == []


RULES = """
format = 1

[[rule]]
kind = "unique"
column = "code"

[[rule]]
kind = "determines"
keys = ["shop"]
column = "owner"

[[rule]]
kind = "expression"
column = "sold"
holds = "sold <= stock"

[[rule]]
kind = "references"
column = "shop"
table = "shops.csv"
key = "name"
"""


def test_stated_rules_hold_across_partitions(spark, tmp_path):
    (tmp_path / "rules.toml").write_text(RULES)
    (tmp_path / "shops.csv").write_text("name\n" + "".join(f"s{at}\n" for at in range(20)))
    rows = [[n, f"c{n}", f"s{n % 20}", f"o{n % 20}", n % 7, 7 + n % 5] for n in range(60)]
    rows[5][1], rows[6][3], rows[7][4], rows[8][2] = "c50", "o9", 99, "s99"
    table = pl.DataFrame(rows, ["n", "code", "shop", "owner", "sold", "stock"], orient="row")
    detector = cellsift.spark.Detector(rules=tmp_path / "rules.toml")
    detector.fit(spark.createDataFrame(table.to_arrow()), "n", order_by="n")
    detector.save(model := tmp_path / "ruled.cellsift")
    found = listed(detector.detect(partitions=4))
    certain = [(n, column) for n, column, _, probability, *_ in found if probability == 1]
    assert certain == [(5, "code"), (6, "owner"), (7, "sold"), (8, "shop"), (50, "code")]
    assert found == on_one_machine(model, table.drop("n"))


def test_checks_on_row_order_run_only_with_an_order_column(spark, tmp_path):
    rng = np.random.default_rng(0)
    levels = (50 + 30 * np.sin(np.arange(300) / 20) + rng.normal(0, 0.2, 300)).round(1)
    levels[95] = 78
    days = [date(2025, 1, 1) + timedelta(at) for at in range(300)]
    table, ids = pl.DataFrame({"day": days, "level": levels}), rng.permutation(300).tolist()
    frame = spark.createDataFrame(table.with_columns(n=pl.Series(ids)).sort("n").to_arrow())

    detector = cellsift.spark.Detector().fit(frame, "n", order_by="day")
    detector.save(model := tmp_path / "levels.cellsift")
    found = listed(detector.detect(partitions=3))
    assert [each[:2] for each in found] == [(ids[95], "level")]
    assert found == on_one_machine(model, table, ids)
    with pytest.warns(CellsiftWarning, match=r"in their order were not run.*order_by"):
        assert listed(cellsift.spark.scan(frame, "n")) == []


@contextmanager
def setting(spark, name, value):
    before = spark.conf.get(name)
    spark.conf.set(name, value)
    try:
        yield
    finally:
        spark.conf.set(name, before)


def test_large_text_types(spark, dirty, frame, tmp_path):
    with setting(spark, "spark.sql.execution.arrow.useLargeVarTypes", "true"):
        detector = cellsift.spark.Detector().fit(frame.filter("n < 400"), "n", order_by="n")
        found = listed(detector.detect(partitions=2))
    detector.save(model := tmp_path / "large.cellsift")
    assert found and found == on_one_machine(model, dirty.head(400))


@pytest.mark.parametrize("zone", ["+05:30", "GMT+05:30"])
def test_nested_types_read_as_text(spark, zone):
    with setting(spark, "spark.sql.session.timeZone", zone):
        frame = spark.range(2).selectExpr(
            "id",
            "named_struct('at', timestamp'2024-01-31 09:00:00') AS stamped",
            "map(array(1), 2) AS keyed",
            "array(parse_json('[true]')) AS varied",
        )
        cells = cellsift.spark.Detector().fit(frame, "id").table.cells
    assert cells.row(0) == (
        '{"at": "2024-01-31 09:00:00"}',
        '[{"key": [1], "value": 2}]',
        '["[true]"]',
    )
