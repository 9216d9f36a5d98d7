"""A short cut for the commonest layout of all, on columns too long to be read by the grammar."""

import re

import numpy as np
import polars as pl

from cellsift.support.arrays import Floats
from cellsift.values.slips import days_of

_LAYOUT = r"\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d(:\d\d(?:\.\d+)?)?(Z?))?"
_MICROSECONDS_A_DAY = 86_400e6


def read_iso_days(texts: pl.Series, example: str) -> Floats | None:
    """Days since 1970, and NaN for a text unlike the example. None unless that is ISO 8601."""
    if not (found := re.fullmatch(_LAYOUT, example)):
        return None
    time = f"{found[1]}%H:%M{':%S%.f' * bool(found[2])}{found[3]}" if found[1] else ""
    moments = texts.str.to_datetime(f"%Y-%m-%d{time}", time_unit="us", strict=False, cache=False)
    days = moments.cast(pl.Int64).to_numpy() / _MICROSECONDS_A_DAY
    return np.where(days >= days_of(1000), days, np.nan)
