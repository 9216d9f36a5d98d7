import random
from datetime import date, timedelta

import polars as pl
import pytest

CITIES = {
    "80202": "Denver",
    "78701": "Austin",
    "97201": "Portland",
    "02108": "Boston",
    "30303": "Atlanta",
    "98101": "Seattle",
}
CITIES |= {zip_code[:-1] + "5": city for zip_code, city in CITIES.items()}
PRICES = {"lamp": 24.5, "desk": 180.0, "chair": 75.25, "shelf": 42.1, "rug": 63.8}


def make_sales(rows=600, seed=0, first_id=1000, start=date(2025, 3, 1)):
    """A clean table with a key, dependencies, a product and two ordered dates."""
    rng, records = random.Random(seed), []
    for row in range(rows):
        zip_code, item = rng.choice(list(CITIES)), rng.choice(list(PRICES))
        quantity, ordered = rng.randint(1, 12), start + timedelta(rng.randrange(60))
        records.append(
            {
                "order_id": f"S{first_id + row}",
                "zip": zip_code,
                "city": CITIES[zip_code],
                "item": item,
                "weight": f"{rng.uniform(2, 30):.1f}",
                "quantity": str(quantity),
                "price": f"{PRICES[item]:.2f}",
                "total": f"{quantity * PRICES[item]:.2f}",
                "ordered": str(ordered),
                "shipped": str(ordered + timedelta(rng.randint(1, 6))),
            }
        )
    return pl.DataFrame(records)


def with_cells(table, cells):
    columns = table.to_dict(as_series=False)
    for (row, column), text in cells.items():
        columns[column][row] = text
    return pl.DataFrame(columns)


@pytest.fixture(scope="session")
def sales():
    return make_sales()


@pytest.fixture(scope="session")
def more_sales():
    return make_sales


@pytest.fixture(scope="session")
def edited():
    return with_cells


@pytest.fixture(scope="session")
def flagged():
    return lambda result: set(result.errors.select("row", "column").rows())
