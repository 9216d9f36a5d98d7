"""A closed set of categories, and a later batch that is full of others."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from cellsift.checks.surge import SurgeRule
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.support.arrays import Mask
from cellsift.support.wording import listed, quote

_MOST_VALUES = 30
_FEWEST_ROWS = 3
_CLOSED = (Content.CATEGORY, Content.COUNTRY, Content.REGION, Content.CURRENCY, Content.LANGUAGE)


@dataclass(frozen=True, eq=False)
class Allowed(SurgeRule):
    kind = "allowed"
    error_kind = "outlier"

    values: tuple[str, ...]

    def sentence(self) -> str:
        return f"{self.column.name} is one of {listed([*map(quote, self.values)], 5)}"

    def parameters(self) -> dict[str, Any]:
        return {"values": list(self.values)}

    def marks(self, cells: pl.DataFrame) -> Mask:
        batch = ColumnProfile(self.column.name, self.column.at, cells.to_series(self.column.at))
        return (batch.is_real & ~batch.values.is_in(self.values).to_numpy())[batch.codes]

    def reason(self, text: str) -> str:
        rule = f"the {len(self.values)} values that {self.column.name} had in {self.support()}"
        return f"{quote(text)} is not among {rule} learned from"


def find(profile: TableProfile) -> Iterator[Allowed]:
    for column in profile.columns:
        usual = column.is_real & (column.counts >= max(_FEWEST_ROWS, 0.005 * column.rows))
        if not 1 < usual.sum() <= _MOST_VALUES or column.content not in _CLOSED:
            continue
        # Values that come in runs, such as months, give way to new ones.
        recurs = np.count_nonzero(np.diff(column.codes)) > 3 * usual.sum()
        if recurs and column.share(usual) > 0.9:
            values = tuple(sorted(column.values.filter(usual)))
            yield Allowed(column, values, obeying=column.rows_with(usual), tested=column.real_rows)
