"""A lone empty cell in a column that every record needs, such as its id or its date."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cellsift.checks.exceptions import Exceptions, find_exceptions
from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Mask

_HABITS = {
    Content.ID: Habit(0.8, 0.015),
    Content.CODE: Habit(0.6, 0.012),
    Content.DATE: Habit(0.6, 0.012),
}
_FULL = 0.98


@dataclass(frozen=True, eq=False)
class NoGaps(RowRule):
    kind = "no_gaps"
    error_kind = "missing"
    is_general = True

    others: tuple[ColumnProfile, ...]
    """The other full columns. A row that lacks several is another sort of record."""
    exceptions: Exceptions
    strength: float

    def sentence(self) -> str:
        return f"{self.column.name} is filled in every complete row"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        rows = np.flatnonzero(_is_empty(columns[self.column.at]))
        if not len(rows):
            return
        for other in (columns[each.at] for each in self.others):
            rows = rows[other.texts.lengths[other.codes[rows]] > 0]
        strengths = self.exceptions.strengths(columns, self.strength)[rows].tolist()
        reason = f"the cell is empty, though {self.column.name} is filled in {self.support()}"
        for row, strength in zip(rows.tolist(), strengths, strict=True):
            yield Violation(row, strength, reason)


def find(profile: TableProfile) -> Iterator[NoGaps]:
    full = [each for each in profile.columns if each.real_rows >= _FULL * each.rows]
    for column in (each for each in full if each.content in _HABITS):
        empty, every = _is_empty(column), np.ones(column.rows, np.bool_)
        filled = column.rows - int(empty.sum())
        strength = _HABITS[column.content].strength(filled, column.rows - filled)
        exceptions, _ = find_exceptions(profile, empty, every, [column.at])
        others = tuple(each for each in full[:40] if each is not column)
        yield NoGaps(column, others, exceptions, strength, obeying=filled, tested=column.rows)


def _is_empty(column: Column | ColumnProfile) -> Mask:
    return (column.texts.lengths == 0)[column.codes]
