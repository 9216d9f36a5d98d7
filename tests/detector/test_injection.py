import polars as pl
import pytest

import cellsift
from cellsift.injection import KINDS
from training.business import reported_table


def differing(injection):
    return {
        (row, column)
        for column in injection.clean.columns
        for row in (injection.clean[column] != injection.dirty[column]).arg_true()
    }


@pytest.mark.parametrize("rate", [0, 0.01, 0.3])
def test_the_rate_is_met_and_every_change_is_listed(sales, rate):
    injection = cellsift.inject(sales, rate)
    assert injection.clean.equals(sales)
    assert injection.errors.height == round(rate * 6000)
    assert differing(injection) == set(injection.errors.select("row", "column").rows())


def test_the_seed_decides(sales):
    first, again, other = (cellsift.inject(sales, seed=seed).dirty for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_does_damage(sales, kind):
    table = reported_table(0, 600)[0] if kind == "sources" else sales
    table = table.with_columns(city=pl.lit("Genève")) if kind == "misdecoded" else table
    rate = 0.1 if kind == "systematic" else 0.005
    assert cellsift.inject(table, rate, [kind]).errors["kind"].unique().to_list() == [kind]


@pytest.mark.parametrize(
    ("kind", "is_broken"),
    [
        ("order", pl.col("shipped") < pl.col("ordered")),
        ("duplicate", pl.col("order_id").is_duplicated()),
        (
            "impossible_date",
            pl.any_horizontal(
                pl.col("ordered", "shipped").str.to_date("%F", strict=False).is_null()
            ),
        ),
    ],
)
def test_rule_errors_break_their_rule(sales, kind, is_broken):
    injection = cellsift.inject(sales, 0.001, [kind])
    assert (
        injection.dirty.select(is_broken)[injection.errors["row"]].to_series().to_list()
        == [True] * 6
    )


def test_bad_arguments(sales):
    with pytest.raises(cellsift.CellsiftError, match="from 0 to 1"):
        cellsift.inject(sales, 5)
    with pytest.raises(cellsift.CellsiftError, match="no kind of error 'tpyo'"):
        cellsift.inject(sales, kinds=["tpyo"])
