from datetime import datetime

import polars as pl
import pytest

from benchmarks.generated import orders
from benchmarks.generated.ledgers import LEDGERS
from benchmarks.generated.rules import rule_table


def differences(dirty, clean):
    return {
        (row, name) for name in dirty.columns for row in (dirty[name] != clean[name]).arg_true()
    }


def test_orders_list_exactly_their_wrong_cells_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(orders, "CHUNK_ROWS", 1500)
    orders.write_orders(tmp_path, 4000)
    dirty, clean = (
        pl.read_csv(tmp_path / f"{name}.csv", infer_schema=False).fill_null("")
        for name in ("dirty", "clean")
    )
    listed = set(pl.read_csv(tmp_path / "errors.csv", columns=["row", "column"]).rows())
    assert dirty.shape == (4000, 15)
    assert listed == differences(dirty, clean)
    assert 0.008 < len(listed) / (4000 * 15) < 0.012
    assert clean["order_id"].is_unique().all()
    assert (
        clean.n_unique(["customer_id", "customer_name", "city"]) == clean["customer_id"].n_unique()
    )


def is_date(text, layout):
    try:
        datetime.strptime(text, layout)
    except ValueError:
        return False
    return True


@pytest.mark.parametrize("name", LEDGERS)
def test_each_rule_is_broken_in_the_listed_rows_alone(name):
    ledger = LEDGERS[name]
    dirty, clean, errors = rule_table(name)
    assert set(errors.select("row", "column").rows()) == differences(dirty, clean)
    assert errors["kind"].value_counts()["count"].to_list() == [ledger.rows // 100] * 6

    *keys, decided = ledger.lookup
    broken = {
        "repeated_id": ~dirty[ledger.unique].is_first_distinct(),
        "negative": dirty[ledger.positive].str.starts_with("-"),
        "impossible_date": pl.Series(
            not is_date(text, ledger.date_format) for text in dirty[ledger.date]
        ),
        "two_columns": dirty.select(
            pl.col(decided) != pl.col(decided).mode().first().over(keys)
        ).to_series(),
    }
    for kind, rows in broken.items():
        assert rows.arg_true().to_list() == errors.filter(kind=kind)["row"].to_list(), kind
