import random

import polars as pl
import pytest

CITIES = {"80202": "Denver", "78701": "Austin", "97201": "Portland", "02108": "Boston"}
CITIES |= {each[:-1] + last: city for each, city in CITIES.items() for last in "3456789"}
STATUSES = ["delivered", "returned", "pending"]


def make_orders(wrong=(), rows=400, seed=0, first=1000):
    """A clean table but for `wrong`, which maps (row, column) to a text or a function of it."""
    rng = random.Random(seed)
    zips = [rng.choice(list(CITIES)) for _ in range(rows)]
    columns = {
        "id": [f"S{first + row}" for row in range(rows)],
        "zip": zips,
        "city": [CITIES[each] for each in zips],
        "status": [STATUSES[row % 3] for row in range(rows)],
        "weight": [f"{rng.uniform(2, 30):.1f}" for _ in range(rows)],
    }
    for (row, column), text in dict(wrong).items():
        columns[column][row] = text(columns[column][row]) if callable(text) else text
    return pl.DataFrame(columns)


@pytest.fixture(scope="session")
def orders_with():
    return make_orders
