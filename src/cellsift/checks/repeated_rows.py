"""A row that repeats another but for case, accents, spaces or punctuation."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np
import polars as pl

from cellsift.checks.blemish import shown
from cellsift.checks.habit import Habit
from cellsift.checks.rule import TableRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.profile.variants import UNTIDY
from cellsift.values.variants import loose_form

_HABIT = Habit(0.9, 0.1)
_LIKELIEST_CHANCE = 0.002
_NAMING = WORDS | {Content.EMAIL, Content.URL}


@dataclass(frozen=True, eq=False)
class RepeatedRows(TableRule):
    kind = "repeated_rows"
    error_kind = "duplicate"
    is_general = True
    others: tuple[ColumnProfile, ...]
    """The other columns that say what a row is about: all but its serial number."""

    def sentence(self) -> str:
        return f"no row repeats another with {self.column.name} written differently"

    def violations(self, cells: pl.DataFrame) -> Iterator[Violation]:
        rows = pl.DataFrame({"value": cells[:, self.column.at]}).with_row_index()
        # Exact columns first: they are cheap, and leave few rows whose text needs comparing.
        exact = [cells[:, each.at] for each in self.others if each.content not in _NAMING]
        rows = rows.with_columns(key=pl.DataFrame(exact).hash_rows() if exact else 0)
        for column in (self.column, *(each for each in self.others if each.content in _NAMING)):
            rows = rows.filter(pl.col("value").n_unique().over("key") > 1)
            if not rows.height:
                return
            forms = loose_form(cells[:, column.at].gather(rows["index"]))
            rows = rows.with_columns(key=pl.struct("key", forms.alias("form")).hash())
            rows = rows.filter(forms != "") if column is self.column else rows
        rows = rows.sort(pl.col("value").str.contains(UNTIDY), "index")
        rows = rows.with_columns(first=pl.first("value").over("key"))
        repeats = rows.filter(pl.col("value") != pl.col("first")).sort("index")
        strength = _HABIT.strength(cells.height - repeats.height, repeats.height)
        for row, value, _, first in repeats.iter_rows():
            reason = (
                f"the row repeats another, but for {shown(value, first)} where that has"
                f" {shown(first, value)}"
            )
            yield Violation(row, strength, reason, first)


def find(profile: TableProfile) -> Iterator[RepeatedRows]:
    def is_serial(column: ColumnProfile) -> bool:
        return column.content == Content.ID and len(column.values) == column.rows

    telling = [column for column in profile.columns if not is_serial(column)]
    for column in telling:
        # Where values repeat anyway, their variants are found without the rest of the row.
        if column.content in _NAMING and len(column.values) > column.rows / 2:
            others = tuple(each for each in telling if each is not column)
            # Two rows must be unlikely to agree in the other columns by chance.
            chance = prod(float(np.sum((each.counts / each.rows) ** 2)) for each in others)
            if chance < _LIKELIEST_CHANCE and len(others) > 1:
                yield RepeatedRows(column, others)
