"""Cells as the numbers and dates that they are, read as their column writes them."""

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.support.arrays import Floats
from cellsift.values.dates import read_moments
from cellsift.values.numbers import read_numbers
from cellsift.values.texts import Texts


def numbers_of(values: pl.Series, column: ColumnProfile) -> Floats:
    return read_numbers(values.str.strip_chars(), column.decimal_comma)


def days_of(values: pl.Series, column: ColumnProfile) -> Floats:
    """Days since 1970. A date in another form than the column's counts if it has one meaning."""
    days = np.full(len(values), np.nan)
    if column.date_style:
        days = column.date_style.read(Texts(values))[0].astype(np.float64)
    others = np.flatnonzero(np.isnan(days) & values.str.contains(r"\d").to_numpy())
    for place, text in zip(others, values.gather(others).to_list(), strict=True):
        if len(meanings := {each.days for each in read_moments(text.strip()).values()}) == 1:
            days[place] = meanings.pop()
    return days
