"""An orders table of any length with 1% of its cells wrong, for the scale benchmarks.

Ids, customers, totals and notes gain distinct values as the table grows, as they would in life.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

CHUNK_ROWS = 200_000
ERROR_RATE = 0.01
ORDERS_PER_CUSTOMER = 20
ZIPS, PRODUCTS = 400, 250
FIRST_ID, FIRST_DAY = 10_000_001, 19_358

FIRST_NAMES = (
    "Ada Ben Carla Dmitri Elena Farid Grace Hugo Imani Jonas Keiko Liam "
    "Maya Noor Oscar Priya Quinn Rosa Samuel Tara Umar Vera Wendell Yusuf"
)
SURNAME_PARTS = (
    "Ash Black Brad Cald Dun Fair Green Hart Kings Lock Mar North Pem Rad Stan Thorn West Whit",
    "bury by croft field ford ley man more ridge son ton well wick wood",
)
CITY_PARTS = (
    "Amber Cedar Clear Eagle Fox Granite Maple Pine Silver Willow",
    "Bay Creek Falls Grove Harbor Hills Springs Valley",
)
STATES = "AZ CA CO FL GA IL MA MI NC NY OH OR PA TX VA WA"
CATEGORIES = "Appliances Books Clothing Electronics Furniture Garden Groceries Office Sports Toys"
STATUSES = {
    "delivered": 0.7,
    "in transit": 0.15,
    "returned": 0.08,
    "held at depot": 0.05,
    "lost": 0.02,
}
NOTE_PARTS = (
    "Leave|Please leave|Drop|Do not leave|Hand over|Keep",
    "the parcel|the box|everything|this order|both packages",
    "at the front desk|behind the gate|with a neighbour|in the garage|by the side door|at the back",
    "before noon,|after 5 pm,|if nobody answers,|on weekdays,|unless it rains,",
    "door code|buzzer|extension|locker",
)

# The mistakes that each column suffers, equally often.
MISTAKES = {
    "order_id": ("missing", "swapped"),
    "customer_id": ("missing", "truncated"),
    "customer_name": ("typo", "upper case", "swapped", "missing"),
    "zip": ("truncated", "swapped", "placeholder"),
    "city": ("typo", "upper case", "swapped"),
    "state": ("lower case", "swapped", "missing"),
    "sku": ("typo", "lower case", "placeholder"),
    "category": ("typo", "swapped", "missing"),
    "unit_price": ("currency", "thousandfold", "swapped"),
    "quantity": ("negative", "thousandfold", "placeholder"),
    "total": ("swapped", "thousandfold", "currency", "missing"),
    "order_date": ("date format", "placeholder", "missing"),
    "ship_date": ("date format", "year early", "missing"),
    "status": ("typo", "upper case", "placeholder"),
    "note": ("placeholder", "encoding"),
}


@dataclass(frozen=True)
class Orders:
    dirty: pl.DataFrame
    clean: pl.DataFrame
    errors: pl.DataFrame  # row, column, kind, and the clean value


def _decimal(cents: np.ndarray) -> pl.Series:
    whole, fraction = (pl.Series(part).cast(pl.String) for part in np.divmod(cents, 100))
    return whole + "." + fraction.str.zfill(2)


def _dates(days: np.ndarray) -> pl.Series:
    return pl.Series(days).cast(pl.Date).cast(pl.String)


def _pairs(parts: tuple[str, str], joint: str) -> pl.Series:
    return pl.Series([joint.join(pair) for pair in product(*map(str.split, parts))])


class Shop:
    """The customers and products that every chunk of one table shares."""

    def __init__(self, rows: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        customers = max(1, rows // ORDERS_PER_CUSTOMER)

        def draw(options: pl.Series, count: int) -> pl.Series:
            return options.gather(rng.integers(len(options), size=count))

        cities = _pairs(CITY_PARTS, " ")
        states = draw(pl.Series(STATES.split()), len(cities))
        zip_numbers = rng.choice(np.arange(1000, 99_999), ZIPS, replace=False)
        home = rng.integers(ZIPS, size=customers)
        city = rng.integers(len(cities), size=ZIPS)[home]
        self.customers = pl.DataFrame(
            {
                "customer_id": "C"
                + pl.Series(1_000_000 + rng.permutation(customers)).cast(pl.String),
                "customer_name": draw(pl.Series(FIRST_NAMES.split()), customers)
                + " "
                + draw(_pairs(SURNAME_PARTS, ""), customers),
                "zip": pl.Series(zip_numbers[home]).cast(pl.String).str.zfill(5),
                "city": cities.gather(city),
                "state": states.gather(city),
            }
        )
        self.cents = 99 + 100 * rng.lognormal(3, 1, PRODUCTS).astype(int)
        self.products = pl.DataFrame(
            {
                "sku": [
                    f"SKU-{number}" for number in 1000 + rng.choice(9000, PRODUCTS, replace=False)
                ],
                "category": draw(pl.Series(CATEGORIES.split()), PRODUCTS),
                "unit_price": _decimal(self.cents),
            }
        )

    def orders(self, start: int, count: int, rng: np.random.Generator) -> pl.DataFrame:
        # Powers of a uniform draw make some customers and products far busier than others.
        customer = (self.customers.height * rng.random(count) ** 1.5).astype(int)
        item = (PRODUCTS * rng.random(count) ** 2).astype(int)
        quantity = rng.geometric(0.3, count)
        ordered = FIRST_DAY + rng.integers(730, size=count)
        phrases = [
            pl.Series(part.split("|")).gather(rng.integers(part.count("|") + 1, size=count))
            for part in NOTE_PARTS
        ]
        note = pl.concat_str(
            *map(pl.lit, phrases), pl.lit(pl.Series(rng.integers(1, 1000, count))), separator=" "
        )
        return pl.select(
            ("ORD-" + pl.Series(FIRST_ID + start + np.arange(count)).cast(pl.String)).alias(
                "order_id"
            ),
            *self.customers[customer],
            *self.products[item],
            quantity=pl.Series(quantity).cast(pl.String),
            total=_decimal(quantity * self.cents[item]),
            order_date=_dates(ordered),
            ship_date=_dates(ordered + rng.geometric(0.35, count) - 1),
            status=pl.Series(list(STATUSES)).gather(
                rng.choice(len(STATUSES), count, p=list(STATUSES.values()))
            ),
            note=pl.when(pl.Series(rng.random(count) < 0.7)).then(note).otherwise(pl.lit("")),
        )


def _mistakes(rng: np.random.Generator, count: int) -> dict[str, pl.Expr]:
    """Each mistake as an expression of `right`, the cell's value, and `other`, another row's."""
    right = pl.col("right")
    at = (pl.lit(pl.Series(rng.random(count))) * right.str.len_chars()).cast(pl.Int64)
    letter = pl.lit(pl.Series(rng.choice(list("abcdefghijklmnopqrstuvwxyz"), count)))
    day = right.str.to_date("%Y-%m-%d")
    return {
        "missing": pl.lit(""),
        "placeholder": pl.lit(pl.Series(rng.choice(["N/A", "NULL", "?"], count))),
        "swapped": pl.col("other"),
        "typo": right.str.head(at) + letter + right.str.slice(at + 1),
        "truncated": right.str.head(-2),
        "upper case": right.str.to_uppercase(),
        "lower case": right.str.to_lowercase(),
        "currency": "$" + right,
        "negative": "-" + right,
        "thousandfold": right.str.replace(r"^(\d+)", "${1}000"),
        "date format": day.dt.strftime("%m/%d/%Y"),
        "year early": day.dt.offset_by("-1y").cast(pl.String),
        "encoding": right.str.replace(" ", "Â\N{NO-BREAK SPACE}"),
    }


def _damage(clean: pl.DataFrame, start: int, rng: np.random.Generator) -> Orders:
    columns, errors = [], []
    for column, kinds in MISTAKES.items():
        values = clean[column]
        rows = rng.choice(len(values), rng.binomial(len(values), ERROR_RATE), replace=False)
        mistakes = _mistakes(rng, len(rows))
        chosen = pl.DataFrame(
            {
                "row": rows,
                "kind": pl.Series(kinds).gather(rng.integers(len(kinds), size=len(rows))),
                "right": values.gather(rows),
                "other": values.gather((rng.random(len(rows)) * rows).astype(int)),
            }
        )
        wrong = pl.coalesce(pl.when(kind=kind).then(mistakes[kind]) for kind in kinds)
        changed = chosen.with_columns(wrong=wrong).filter(pl.col("wrong") != pl.col("right"))
        columns.append(values.clone().scatter(changed["row"], changed["wrong"]))
        errors.append(
            changed.select(
                pl.col("row") + start, pl.lit(column).alias("column"), "kind", clean="right"
            )
        )
    return Orders(pl.DataFrame(columns), clean, pl.concat(errors).sort("row", "column"))


def order_chunks(rows: int, seed: int = 0) -> Iterator[Orders]:
    """The table in consecutive pieces; `errors` counts rows from the start of the whole table."""
    shop = Shop(rows, seed)
    for start in range(0, rows, CHUNK_ROWS):
        rng = np.random.default_rng((seed, 1, start))
        yield _damage(shop.orders(start, min(CHUNK_ROWS, rows - start), rng), start, rng)


def write_orders(folder: Path, rows: int, seed: int = 0, *, clean_copy: bool = True) -> Path:
    """Write dirty.csv, errors.csv and clean.csv into `folder`; return the first one's path."""
    folder.mkdir(parents=True, exist_ok=True)
    names = ("dirty", "errors", "clean") if clean_copy else ("dirty", "errors")
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / f"{name}.csv").open("wb")) for name in names}
        for number, chunk in enumerate(order_chunks(rows, seed)):
            for name, file in files.items():
                # Polars would write "" in quotes, which no other exporter does.
                frame = getattr(chunk, name).with_columns(pl.col(pl.String).replace("", None))
                frame.write_csv(file, include_header=number == 0)
    return folder / "dirty.csv"


def write_wide(folder: Path, columns: int, rows: int = 1000, seed: int = 0) -> Path:
    """Write unrelated orders tables side by side as dirty.csv, and return its path."""
    shops = range(-(-columns // len(MISTAKES)))
    parts = (
        pl.concat(chunk.dirty for chunk in order_chunks(rows, seed + shop)).select(
            pl.all().replace("", None).name.suffix(f"_{shop + 1}")
        )
        for shop in shops
    )
    folder.mkdir(parents=True, exist_ok=True)
    pl.concat(parts, how="horizontal")[:, :columns].write_csv(folder / "dirty.csv")
    return folder / "dirty.csv"
