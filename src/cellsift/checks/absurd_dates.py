"""A date or a year far outside its column's time, as a mistyped year leaves it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote
from cellsift.values.sentinels import is_sentinel
from cellsift.values.slips import calendar_date, days_of, redated

_YEAR = 365.2425
_MOST_BEYOND = 0.03
_FAR_FUTURE = days_of(2150)


class _End(NamedTuple):
    """The first or the last of a column's ordinary dates."""

    days: float
    width: float
    """How slowly the dates thin out towards it."""


@dataclass(frozen=True, eq=False)
class InItsTime(ValueRule):
    kind = "in_its_time"
    error_kind = "outlier"

    first: _End
    last: _End

    def sentence(self) -> str:
        first, last = (calendar_date(each.days).year for each in (self.first, self.last))
        years = f"{first}" if first == last else f"{first} to {last}"
        return f"{self.column.name} is not far from {years}"

    def violations(self, column: Column) -> Iterator[Violation]:
        is_date = self.column.content is Content.DATE
        days = _as_days(column.value_numbers, is_date)
        low, high, writer = self.first.days, self.last.days, Writer(self.column)
        beyond = np.flatnonzero((days < low - 20) | (days > high + 20))
        are_learned = np.isin(days[beyond], self._beyond)
        # Time goes on, so a later batch may be years ahead.
        kept = are_learned | (days[beyond] < low - 3 * _YEAR) | (days[beyond] > high + 20 * _YEAR)
        for at, is_learned in zip(beyond[kept].tolist(), are_learned[kept], strict=True):
            end = self.first if days[at] < low else self.last
            gap, text = abs(days[at] - end.days), column.values[at]
            odds = (gap / (8 * end.width)) ** 2
            slips = redated(days[at], low, high) if is_date and is_learned else ()
            swapped = next((meant for slip, meant in slips if slip.endswith("swapped")), None)
            side = "before" if end is self.first else "after"
            if swapped is not None and high - low < _YEAR / 2:
                reason = (
                    f"{quote(text)} lies well {side} the column's other dates, "
                    "but among them with its day and month swapped"
                )
                expected = writer.write(swapped, text)
                yield Violation(at, 0.85 * odds / (1 + odds), reason, expected, "swapped")
            elif gap > 3 * _YEAR:
                # An old record among new ones is common, and one from the future is not.
                odds *= min(gap / _YEAR / (60 if end is self.first else 8), 1) ** 2
                odds = min(odds, (gap / _YEAR / (30 if end is self.first else 5)) ** 2)
                odds = 30 if days[at] > _FAR_FUTURE > high else odds
                reason = (
                    f"{quote(text)} lies {gap / _YEAR:,.0f} years {side} the column's other values"
                )
                yield Violation(at, 0.93 * odds / (1 + odds), reason, cause=side)

    @cached_property
    def _beyond(self) -> Floats:
        days = _as_days(self.column.numbers, self.column.content is Content.DATE)
        return days[(days < self.first.days) | (days > self.last.days)]


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content in (Content.DATE, Content.YEAR):
            days = _as_days(column.numbers, column.content is Content.DATE)
            rows = np.sort(days[column.codes])[: column.rows_with(np.isfinite(days))]
            if len(rows) >= 8:
                least = 5 if column.content is Content.DATE else _YEAR
                first, last = _find_end(rows, least), _find_end(rows[::-1], least)
                inside = int(np.count_nonzero((rows >= first.days) & (rows <= last.days)))
                yield InItsTime(column, first, last, obeying=inside, tested=len(rows))


def _as_days(numbers: Floats, are_dates: bool) -> Floats:
    """NaN for a stand-in, which has a check of its own."""
    days = numbers if are_dates else (numbers - 1970) * _YEAR + 10
    return np.where(is_sentinel(numbers, are_dates), np.nan, days)


def _find_end(days: Floats, least_width: float) -> _End:
    """`days` run inward. It lies at the innermost wide gap that few rows are beyond."""
    few = max(int(_MOST_BEYOND * len(days)), 1)
    tail = int(np.clip(len(days) // 5, 5, 30))
    floor = max(abs(days[-few - 1] - days[few]) / 8, least_width)
    cuts = np.flatnonzero(abs(np.diff(days[: few + 1])) > 4 * floor)[::-1] + 1
    for cut in (*cuts.tolist(), 0):
        outermost = days[cut : cut + tail]
        end = _End(float(days[cut]), max(float(abs(outermost - outermost[-1]).mean()), floor))
        if not cut or abs(days[cut - 1] - days[cut]) > 4 * end.width:
            break
    return end
