"""A date that does not exist, or would only with its day and month swapped."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.dates import DateStyle, split_date

_IMPOSSIBLE = Habit(0.97, 0.4)
_UNKNOWN_PART = Habit(0.8, 0.01)
"""Some catalogues write an unknown day or month as 0."""


@dataclass(frozen=True, eq=False)
class DateExists(ValueRule):
    kind = "date_exists"
    error_kind = "format"
    is_general = True

    style: DateStyle

    def sentence(self) -> str:
        return f"each {self.column.name} is a day of the calendar"

    def violations(self, column: Column) -> Iterator[Violation]:
        year, month, day = self.style.order
        for at in np.flatnonzero(np.isnan(column.value_numbers)).tolist():
            split, form = split_date(column.values[at].strip()), self._writer.date_format
            if not (split and form and form.fits(split)) or split.moment(self.style.order):
                continue
            swapped = split.moment((year, day, month), self.style.first_year)
            if swapped and not self.style.named_month:
                reason = "does not exist in this column's order of day and month"
                expected, cause = form.write(swapped.day, split.tail), "swapped"
            else:
                reason, expected, cause = "is no day of the calendar", None, ""
            has_zero = any(not split.parts[place].strip("0") for place in form.places[1:])
            habit = _UNKNOWN_PART if has_zero else _IMPOSSIBLE
            strength = habit.strength(self.obeying, self.tested - self.obeying)
            yield Violation(at, strength, f"{quote(column.values[at])} {reason}", expected, cause)

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.column)


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if style := column.date_style:
            is_date = np.isfinite(column.numbers)
            obeying, breaking = column.rows_with(is_date), 0
            if obeying < column.real_rows:
                breaking = column.rows_with(style.read(column.texts)[1])
            yield DateExists(column, style, obeying=obeying, tested=obeying + breaking)
