import numpy as np
import polars as pl
import pytest

CITIES = {"80202": "Denver", "73301": "Austin", "02108": "Boston", "97201": "Portland"}


@pytest.fixture(scope="session")
def clean():
    rng = np.random.default_rng(0)
    zips = rng.choice(list(CITIES), 120).tolist()
    return pl.DataFrame(
        {
            "zip": zips,
            "city": [CITIES[each] for each in zips],
            "weight": [str(each) for each in rng.integers(10, 40, len(zips))],
            "status": rng.choice(["open", "closed"], len(zips)),
        }
    )


@pytest.fixture(scope="session")
def dirty(clean):
    """Every fifth weight has gained a unit."""
    fifth = pl.int_range(pl.len()) % 5 == 0
    return clean.with_columns(
        weight=pl.when(fifth).then(pl.col("weight") + " kg").otherwise("weight")
    )
