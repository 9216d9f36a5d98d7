"""Composes a table from randomly chosen blocks of columns."""

from collections import Counter

import numpy as np
import polars as pl

from training.business import codes, dependencies, relations
from training.business.columns import any_column
from training.business.draws import Column, Draws

FEWEST_COLUMNS, MOST_COLUMNS = 4, 20


def lone_column(draws: Draws, count: int) -> list[Column]:
    return [any_column(draws, count)]


def repeated_block(draws: Draws, count: int) -> list[Column]:
    """A block repeated under a key, as an order's dates are on each of its lines."""
    entities, owners = dependencies.members(draws, count)
    columns = [
        ("order id", codes.identifiers(draws, entities)),
        *draws.weighted(BLOCKS)(draws, entities),
    ]
    return [(name, values[owners]) for name, values in columns]


BLOCKS = {
    lone_column: 48,
    repeated_block: 2,
    dependencies.entity: 6,
    dependencies.customer: 4,
    dependencies.product: 2,
    dependencies.places: 3,
    dependencies.hierarchy: 3,
    dependencies.tendency: 4,
    dependencies.changed_over_time: 1,
    dependencies.two_keys: 7,
    dependencies.conditional: 4,
    dependencies.panel: 1,
    dependencies.derived_text: 3,
    relations.order_line: 5,
    relations.sum_of_parts: 3,
    relations.difference: 1.5,
    relations.ratio: 1.5,
    relations.ordered_numbers: 1.5,
    relations.correlated_numbers: 1.5,
    relations.size_by_group: 2,
    relations.ordered_dates: 6,
    relations.unordered_dates: 2,
    relations.date_with_parts: 1,
}


def as_frame(columns: list[Column]) -> pl.DataFrame:
    """A text frame of the columns, in which a repeated name gets a number."""
    seen = Counter[str]()
    series = []
    for name, values in columns:
        seen[name] += 1
        header = name if seen[name] == 1 else f"{name} {seen[name]}"
        series.append(pl.Series(header.replace(" ", "_"), values.tolist(), dtype=pl.String))
    return pl.DataFrame(series)


def business_table(seed: int, rows: int) -> pl.DataFrame:
    """A clean table of 4 to 20 text columns, with "" for an empty cell."""
    draws = Draws(seed)
    key = [("id", codes.identifiers(draws, rows))] if draws.chance(0.7) else []
    wanted = draws.between(FEWEST_COLUMNS, MOST_COLUMNS - 2) - len(key)
    columns: list[Column] = []
    while len(columns) < wanted:
        block = draws.weighted(BLOCKS)(draws, rows)
        if len(key) + len(columns) + len(block) <= MOST_COLUMNS:
            columns += block

    order = draws.weighted({"as made": 5, "shuffled": 3, "sorted": 2})
    if order != "as made":
        positions = (
            draws.rng.permutation(rows)
            if order == "shuffled"
            else np.argsort(draws.pick(columns)[1], kind="stable")
        )
        columns = [(name, values[positions]) for name, values in columns]
    if draws.chance(0.25):
        columns = [columns[position] for position in draws.rng.permutation(len(columns))]
    table = as_frame(key + columns)
    case = draws.weighted({"mixed": 88, "upper": 7, "lower": 5})
    if case == "mixed":
        return table
    return table.select(
        pl.all().str.to_uppercase() if case == "upper" else pl.all().str.to_lowercase()
    )
