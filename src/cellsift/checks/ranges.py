"""A range in one cell that ends before it starts, such as 1990-1895."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.content import NUMERIC
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote

_RANGE = r"^[^\d-]{0,3}(0|[1-9]\d{0,5}) ?(?:--?|–|—|to) ?[$€£]?(0|[1-9]\d{0,5})[^\d-]{0,8}$"
_RISING = Habit(0.88, 0.05)


@dataclass(frozen=True, eq=False)
class RangesRise(ValueRule):
    kind = "ranges_rise"
    error_kind = "conflict"

    strength: float

    def sentence(self) -> str:
        return f"each range in {self.column.name} runs from low to high"

    def violations(self, column: Column) -> Iterator[Violation]:
        for at in np.flatnonzero(_spans(column.values) < 0).tolist():
            reason = f"{quote(column.values[at])} ends before it starts, unlike the other ranges"
            yield Violation(at, self.strength, reason)


def _spans(values: pl.Series) -> Floats:
    """NaN for what is no range, and for one whose end is cut short, as in 1998-02 or 237-48."""
    low, high = values.str.extract_groups(_RANGE).struct.unnest()
    spans = (high.cast(pl.Float64, strict=False) - low.cast(pl.Float64, strict=False)).to_numpy()
    is_short = (high.str.len_chars() < low.str.len_chars()).fill_null(False).to_numpy()
    return np.where(is_short, np.nan, spans)


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content in NUMERIC or not column.has_digits:
            continue
        if column.share(column.values.str.contains(_RANGE)) > 0.3:
            spans = _spans(column.values)
            # The halves of a code rise or fall by their sizes alone.
            starts = column.texts.slots[spans >= 0, 0]
            rising, falling = len(starts), int((spans < 0).sum())
            if rising and (starts + spans[spans >= 0]).min() < starts.max():
                obeying, tested = column.rows_with(spans >= 0), column.rows_with(np.isfinite(spans))
                strength = _RISING.strength(rising, falling)
                if strength > 0.2:
                    yield RangesRise(column, strength, obeying=obeying, tested=tested)
