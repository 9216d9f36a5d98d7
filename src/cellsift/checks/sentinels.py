"""Numbers and dates that stand for "no value", such as -999 and 1900-01-01."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.content import NUMERIC, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote
from cellsift.values.headers import is_headed
from cellsift.values.sentinels import is_sentinel

_CONVENTION = 0.4
_NEVER_ZERO = "height|weight|bmi|pressure|glucose|cholesterol|pulse|heart rate|length|width|ph"


@dataclass(frozen=True, eq=False)
class NoSentinels(ValueRule):
    kind = "no_sentinels"
    error_kind = "placeholder"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} holds no stand-in for a missing value, such as -999"

    def violations(self, column: Column) -> Iterator[Violation]:
        own, numbers = self.column, column.value_numbers
        is_date = own.content is Content.DATE
        suspects = np.flatnonzero(is_sentinel(numbers, is_date))
        if not len(suspects):
            return
        is_ordinary = np.isfinite(own.numbers) & ~is_sentinel(own.numbers, is_date, plainly=True)
        for at in suspects.tolist():
            others = np.sort(own.numbers[is_ordinary & (own.numbers != numbers[at])])
            if own.rows_with(is_ordinary & (own.numbers != numbers[at])) < 4:
                continue
            rows = int(own.counts @ (own.numbers == numbers[at]))
            judge = self._of_date if is_date else self._of_number
            if strength := judge(numbers[at], others, rows):
                reason = (
                    f"{quote(column.values[at])} is often written where a value is missing, "
                    "and lies apart from the column's real values"
                )
                # In most of a column, it is that column's known way to say "none".
                strength /= 1 + (rows / own.rows / _CONVENTION) ** 4
                yield Violation(at, strength, reason, "", cause=f"{numbers[at]:g}")

    def _of_date(self, days: float, others: Floats, rows: int) -> float:
        gap = abs(others - days).min()
        if gap < max(0.2 * np.ptp(others), 3 * 365):
            return 0
        # Tables of history mark each open period with a date that never comes.
        is_open_end = days > others[-1] and rows > max(0.02 * self.column.rows, 1)
        return 0.3 if is_open_end else 0.92

    def _of_number(self, number: float, others: Floats, rows: int) -> float:
        content = self.column.content
        if number == 0:
            if len(others) < 10 or others[0] < 0.1 * np.median(others):
                return 0
            if content is Content.YEAR:
                return 0.8
            is_rare = rows < 0.1 * self.column.rows
            return 0.7 if is_rare and is_headed(self.column.name, _NEVER_ZERO) else 0
        spare = len(others) // 200
        low, high = others[spare], others[-1 - spare]
        if low <= number <= high or ((abs(others / number - 1) < 0.5).any() and number != -1):
            return 0
        if number in (-1, -9):
            # In a short scale these are grades or codes, and in a change they are just small.
            if low < 0 or others[0] < 0 or len(others) < 20:
                return 0
            return 0.8 if np.median(others) > 20 * -number and content is not Content.MONEY else 0.4
        if number < 0 <= low:
            return 0.6 if content is Content.MONEY and rows < 2 else 0.95
        reach = abs(number) / max(abs(others[[0, -1]]).max(), 1e-9)
        if number > 0 and content is Content.MONEY:
            return 0.8 if reach > 10 else 0
        return 0.95 if reach > 5 or (reach > 2 and (rows > 1 or number < 0)) else 0.35 * (reach > 1)


def find(profile: TableProfile) -> Iterator[Rule]:
    return (NoSentinels(column) for column in profile.columns if column.content in NUMERIC)
