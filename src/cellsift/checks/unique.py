"""Repeats in a column whose values are otherwise all different."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cellsift.checks.exceptions import firmness
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.keys import Key
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import percent, quote

_NOT_AN_ID = 0.3
"""Names and amounts repeat by chance, so there a repeat is evidence and no verdict."""


@dataclass(frozen=True, eq=False)
class Unique(RowRule):
    kind = "unique"
    error_kind = "duplicate"

    strength: float

    def sentence(self) -> str:
        return f"{self.column.name} is different in every row"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        column = columns[self.column.at]
        if "repeated" not in column.context:
            return
        rows = np.flatnonzero(column.context["repeated"])
        holders = column.context["holders"][rows].tolist()
        share = percent(np.floor(1000 * self.share) / 1000)
        rule = (
            f"though {self.column.name} is otherwise unique ({share} of its values are different)"
        )
        for row, text, count in zip(
            rows.tolist(), column.cells.gather(rows).to_list(), holders, strict=True
        ):
            yield Violation(row, self.strength, f"{quote(text)} is in {count:,} rows, {rule}")


def find(profile: TableProfile) -> Iterator[Unique]:
    for key in profile.keys:
        column = profile.columns[key.column]
        tested = column.rows_with(column.texts.lengths > 0)
        obeying = round(key.unique_share * tested)
        # A key to another table may be nearly unique too, so a repeat counts for more.
        strength = firmness(obeying, 1.7 * (tested - obeying)) * (
            1 if _is_id(column, key) else _NOT_AN_ID
        )
        yield Unique(column, max(strength, 0.02), obeying=obeying, tested=tested)


def _is_id(column: ColumnProfile, key: Key) -> bool:
    """Opaque ids, though not colours or times, and codes named like ids or counting upward."""
    codes = (Content.CODE, Content.CHECKED_CODE, Content.COUNT)
    repeats = column.rows - len(column.values)
    # Repeats that stand together are the lines of one record, as in a history.
    if repeats > 2 and np.count_nonzero(np.diff(column.codes) == 0) > repeats / 2:
        return False
    is_opaque = (
        column.content is Content.ID and column.share(column.values.str.contains("^#|:")) < 0.5
    )
    return is_opaque or (column.content in codes and key.looks_like_id)
