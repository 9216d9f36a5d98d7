import numpy as np
import polars as pl

from cellsift.checks import sources
from cellsift.profile.table import TableProfile


def test_shops_that_report_on_the_same_parts_are_sources():
    rng, rows = np.random.default_rng(0), []
    for part in range(60):
        stock = rng.integers(100, 999)
        for shop in range(9):
            careless = shop < 3 and rng.random() < 0.6
            rows.append(
                (f"shop {shop}", f"P{part}", str(rng.integers(100, 999) if careless else stock))
            )
    rules = sources.find(TableProfile(pl.DataFrame(rows, ["shop", "part", "stock"], orient="row")))
    assert [rule.sentence() for rule in rules] == ["every shop reports the same stock for one part"]


def test_schools_whose_region_explains_their_difference_are_not():
    rows = [
        (f"school {school}", region, f"test {test}", f"{40 + test + 30 * (region == 'north')}")
        for school, region in enumerate(["north"] * 4 + ["south"] * 26)
        for test in range(20)
    ]
    table = pl.DataFrame(rows, ["school", "region", "test", "regional_mean"], orient="row")
    assert not list(sources.find(TableProfile(table)))
