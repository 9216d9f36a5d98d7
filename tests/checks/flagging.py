"""Run one check on a made-up table, given as a dict of columns."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from cellsift.checks.running import batch_violations, table_violations
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column


def rng(seed=0):
    return np.random.default_rng(seed)


def days(count, first="2024-01-01", step=1):
    return [date.fromisoformat(first) + timedelta(step * n) for n in range(count)]


def changed(cells, changes):
    return [changes.get(row, cell) for row, cell in enumerate(cells)]


def as_text(table):
    return pl.DataFrame({name: list(map(str, cells)) for name, cells in table.items()})


def rules(check, table):
    return list(check.find(TableProfile(as_text(table))))


def flags(check, table, later=None):
    """The strongest violation of each flagged cell, in the table or in a later batch."""
    profile = TableProfile(as_text(table))
    learned = list(check.find(profile))
    cells = as_text(later) if later else profile.cells
    columns = [Column(cells[c.name] if later else c.cells, c) for c in profile.columns]
    found = [
        ((row, each.rule.column.name), each.found[place])
        for each in (*batch_violations(learned, columns), *table_violations(learned, cells))
        for row, place in zip(each.rows.tolist(), each.places.tolist(), strict=True)
    ]
    found.sort(key=lambda each: each[1].strength)
    return {cell: violation for cell, violation in found if violation.strength >= 0.5}


def suggestions(check, table, later=None):
    return {cell: each.expected for cell, each in flags(check, table, later).items()}
