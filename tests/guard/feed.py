"""A made-up feed of orders: daily, growing, quiet at weekends, and warming with the season."""

from datetime import date, timedelta

import numpy as np
import polars as pl

START = date(2024, 1, 1)
CITIES = {
    "60601": "Chicago",
    "80202": "Denver",
    "02108": "Boston",
    "98101": "Seattle",
    "94103": "San Francisco",
    "10001": "New York",
}
PRODUCTS = ["Desk lamp", "Spiral notebook", "Office chair", "Café table", "Monitor stand"]


def day(at, rows=None, seed=0):
    """The batch of the day that is `at` days after a Monday. Every column is text."""
    rng, when = np.random.default_rng([seed, at]), START + timedelta(at)
    rows = rows or rng.poisson(600 * 1.005**at * (0.4 if when.weekday() > 4 else 1))
    minutes = np.sort(rng.normal(13 * 60, 150, rows).clip(0, 1439).astype(int))
    zips = rng.choice([*CITIES], rows, p=[0.3, 0.2, 0.2, 0.1, 0.1, 0.1])
    quantity, price = rng.integers(1, 9, rows), rng.lognormal(3, 0.5, rows).round(2)
    due = [when + timedelta(int(each)) for each in rng.integers(1, 9, rows)]
    return pl.DataFrame(
        {
            "order_id": [f"SO-{100_000 + 2000 * at + row}" for row in range(rows)],
            "ordered": [f"{when} {each // 60:02}:{each % 60:02}" for each in minutes],
            "due": [*map(str, due)],
            "month": [str(when.month)] * rows,
            "zip": zips,
            "city": [CITIES[each] for each in zips],
            "product": rng.choice(PRODUCTS, rows),
            "channel": rng.choice(["Web", "Shop", "Phone"], rows, p=[0.5, 0.3, 0.2]),
            "quantity": quantity.astype(str),
            "price": [f"{each:.2f}" for each in price],
            "total": [f"{each:.2f}" for each in quantity * price],
            "temp": [f"{each:.1f}" for each in rng.normal(-4 + at / 5 + rng.normal(), 3, rows)],
            "note": rng.choice(["", "Leave at the door"], rows, p=[0.8, 0.2]),
        }
    )


def days(count, **options):
    return [day(at, **options) for at in range(count)]


def changed(batch, column, change, share=1):
    """With `change` applied to the text of this share of the column's cells."""
    chosen = np.random.default_rng(1).random(batch.height) < share
    cells = [change(cell) if hit else cell for cell, hit in zip(batch[column], chosen, strict=True)]
    return batch.with_columns(pl.Series(column, cells))


def told(verdict):
    return verdict.incidents.select("kind", "column").rows()
