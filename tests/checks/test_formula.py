import numpy as np
import polars as pl

import cellsift


def lines(rows=300):
    rng = np.random.default_rng(0)
    table = pl.DataFrame(
        {
            "channel": rng.choice(
                ["shop", "web", "phone", "outlet"], rows, p=[0.5, 0.3, 0.15, 0.05]
            ),
            "quantity": rng.integers(2, 30, rows),
            "price": rng.integers(100, 900, rows),
        }
    )
    return table.with_columns(total=pl.col("quantity") * pl.col("price"))


def test_a_wrong_total_is_given_its_right_value():
    table = lines()
    right = table[7, "total"]
    table[7, "total"] = right + 40
    finding = cellsift.scan(table).errors.row(by_predicate=pl.lit(True), named=True)
    assert (finding["row"], finding["column"], finding["suggestion"]) == (7, "total", str(right))
    assert f"in 299 of 300 rows, but here that gives '{right}'" in finding["reason"]


def test_a_group_with_a_formula_of_its_own_is_left_alone_and_the_rest_still_checked():
    discounted = pl.when(channel="outlet").then(pl.col("total") - 50).otherwise("total")
    table = lines().with_columns(total=discounted)
    row = table["channel"].index_of("web")
    table[row, "total"] += 40
    assert cellsift.scan(table).errors.select("row", "column").rows() == [(row, "total")]


def test_a_column_too_small_to_matter_is_no_operand():
    table = lines().select("quantity", "price", total=pl.col("quantity") + pl.col("price"))
    rate = np.random.default_rng(1).uniform(0.3, 0.45, 300).round(3)
    table = table.with_columns(rate=rate, total=pl.col("total") + (pl.int_range(300) % 70 == 0))
    rules = cellsift.Detector().fit(table).model.pipeline.rules
    formulas = [rule.sentence() for rule in rules if rule.kind == "formula"]
    assert formulas and not any("rate" in each for each in formulas)
