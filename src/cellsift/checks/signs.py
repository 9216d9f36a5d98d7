"""A minus sign in a column that has no others, on a number that would be ordinary without it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.content import Content
from cellsift.profile.sizes import holds_sizes, is_signed
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote
from cellsift.values.headers import is_headed
from cellsift.values.sentinels import is_sentinel

_PLAIN, _COUNT = Habit(0.85, 0.03), Habit(0.7, 0.006)
_RETURNABLE = "quantity|qty|units|stock"
_MEASURE = Habit(0.45, 0.006)
"""It may be money under a header that does not say so."""


@dataclass(frozen=True, eq=False)
class NotNegative(ValueRule):
    kind = "not_negative"
    error_kind = "outlier"

    def sentence(self) -> str:
        return f"{self.column.name} is never negative"

    def violations(self, column: Column) -> Iterator[Violation]:
        numbers, breaking = column.value_numbers, self.tested - self.obeying
        negative = np.flatnonzero(numbers < 0)
        if not len(negative):
            return
        own = self.column.row_numbers
        usual = np.sort(own[own >= 0])
        is_apart = usual[len(usual) // 100] > 0.3 * usual[len(usual) // 2]
        is_plain = is_apart or self._mirrors(usual, -own[own < 0])
        habit = _COUNT if self.column.content is Content.COUNT else _MEASURE
        strength = (_PLAIN if is_plain else habit).strength(self.obeying, breaking)
        for at in negative[~is_sentinel(numbers[negative], plainly=True)].tolist():
            # Values that thin out towards zero pass it now and then, but only by a little.
            passed = int(np.diff(np.searchsorted(usual, [0, -numbers[at]], "right"))[0])
            share = 1 if is_plain else passed / (passed + 10 * max(breaking, 1))
            reason = f"{quote(column.values[at])} is negative, unlike {self.support()}"
            yield Violation(at, strength * share, reason)

    def _mirrors(self, usual: Floats, sizes: Floats) -> bool:
        """Whether several negatives are as large as the others, and are no credits or returns."""
        sizes, usual = sizes[~is_sentinel(-sizes)], usual[usual > 0]
        if min(len(sizes), len(usual)) < 3 or is_headed(self.column.name, _RETURNABLE):
            return False
        middle, high = np.quantile(usual, [0.5, 0.95])
        is_like_a_ledger = high > 20 * middle
        return bool(np.median(sizes) > 0.4 * middle and not is_like_a_ledger)


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        # Money has its credits.
        if column.content is not Content.MONEY and holds_sizes(column) and not is_signed(column):
            obeying = column.rows_with(column.numbers >= 0)
            is_negative = (column.numbers < 0) & ~is_sentinel(column.numbers, plainly=True)
            if (breaking := column.rows_with(is_negative)) < 0.03 * obeying:
                yield NotNegative(column, obeying=obeying, tested=obeying + breaking)
