"""A year, a month, a day or a weekday that disagrees with the date in its row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Ints
from cellsift.support.wording import quote

_PARTS: dict[str, Callable[[pl.Series], pl.Series]] = {
    "weekday": lambda dates: dates.dt.weekday(),
    "month": lambda dates: dates.dt.month(),
    "quarter": lambda dates: dates.dt.quarter(),
    "day": lambda dates: dates.dt.day(),
    "year": lambda dates: dates.dt.year(),
}
_MOST_DATES = 4
_MOST_COLUMNS = 40
_SCREENED = 300
_AGREES = Habit(0.8, 0.02)
_SAME_YEAR = Habit(0.7, 0.01)


@dataclass(frozen=True, eq=False)
class DatePart(RowRule):
    kind = "date_part"
    error_kind = "conflict"

    date: ColumnProfile
    part: str
    names: dict[int, str]
    """How the column writes each number that the part takes."""
    strength: float

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.date.name,)

    def sentence(self) -> str:
        return f"{self.column.name} is the {self.part} of {self.date.name}"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        own, date = columns[self.column.at], columns[self.date.at]
        parts = _part(date.value_numbers, self.part)
        due = pl.Series(parts).replace_strict(self.names, default=None).gather(date.codes)
        is_other = (due != own.cells) & own.cells.is_in(list(self.names.values()))
        for row in is_other.fill_null(False).arg_true().to_list():
            # A season or a report's year may begin a little before the calendar's, or end after.
            is_close = self.part == "year" and _is_close(
                date.numbers[row], own.cells[row], self.names
            )
            reason = (
                f"{quote(own.cells[row])} is not the {self.part} of {self.date.name} "
                f"({quote(date.cells[row])}), unlike in {self.support()}"
            )
            yield Violation(row, self.strength * (0.4 if is_close else 1), reason, due[row])


def _is_close(days: float, text: str, names: dict[int, str]) -> bool:
    return any(names.get(year) == text for year in _part(days + np.array([-90, 90]), "year"))


def _part(days: Floats, part: str) -> Ints:
    """-1 where there is no date."""
    dates = pl.Series(np.floor(days), nan_to_null=True).cast(pl.Int32).cast(pl.Date)
    return _PARTS[part](dates).cast(pl.Int64).fill_null(-1).to_numpy()


def find(profile: TableProfile) -> Iterator[Rule]:
    dates = [c for c in profile.columns if c.content is Content.DATE and len(c.values) >= 20]
    few = [
        each
        for each in profile.columns
        if dates
        and len(each.values) >= 4
        and (len(each.values) < 35 or each.content is Content.YEAR)
    ][:_MOST_COLUMNS]
    parts = {
        (date, part): _part(date.numbers, part)[date.codes]
        for date in dates[: _MOST_DATES * bool(few)]
        for part in _PARTS
    }
    for column in few:
        rules = [_rule_of(column, *key, numbers) for key, numbers in parts.items()]
        if found := [rule for rule in rules if rule and rule.strength > 0.2]:
            yield max(found, key=lambda rule: rule.obeying / rule.tested)


def _rule_of(
    column: ColumnProfile, date: ColumnProfile, part: str, numbers: Ints
) -> DatePart | None:
    if (part == "year") != (column.content is Content.YEAR):
        return None
    rows = np.flatnonzero((numbers >= 0) & column.is_real[column.codes])
    width = len(column.values)
    pairs = numbers[rows] * width + column.codes[rows]
    if len(np.unique(pairs[:_SCREENED])) > 1.3 * width + 3:
        return None
    pairs, counts = np.unique(pairs, return_counts=True)
    usual = {int(pair // width): int(pair % width) for pair in pairs[np.argsort(counts)]}
    if len(usual) < 4 or len(set(usual.values())) < len(usual):
        return None
    is_usual = np.isin(
        numbers[rows] * width + column.codes[rows], [k * width + v for k, v in usual.items()]
    )
    keeping, breaking = (len(np.unique(date.codes[rows[each]])) for each in (is_usual, ~is_usual))
    strength = (_SAME_YEAR if part == "year" else _AGREES).strength(keeping, breaking)
    names = {number: column.values[code] for number, code in usual.items()}
    return DatePart(
        column, date, part, names, strength, obeying=int(is_usual.sum()), tested=len(rows)
    )
