import numpy as np
import polars as pl

import cellsift


def test_a_column_that_another_quotes():
    rng = np.random.default_rng(0)
    north, west = (rng.uniform(low, low + 1, 600).round(6).astype(str) for low in (41, 87))
    table = pl.DataFrame({"north": north, "west": west})
    table = table.with_columns(point="(" + pl.col("north") + ", " + pl.col("west") + ")")
    table[7, "north"] = "41.512345"
    errors = cellsift.scan(table).errors
    assert set(errors["row"]) == {7}
    assert "point holds north in 599 of 600 rows" in errors["reason"][0]


def test_a_habit_with_many_exceptions_is_no_rule():
    rng = np.random.default_rng(0)
    teams = np.array(["Peru", "Chile", "Ghana", "Japan", "Norway", "Canada", "Egypt", "Wales"])
    home = rng.choice(teams, 1500)
    venue = np.where(rng.random(1500) < 0.8, home, rng.choice(teams, 1500))
    assert cellsift.scan(pl.DataFrame({"home_team": home, "country": venue})).errors.is_empty()
