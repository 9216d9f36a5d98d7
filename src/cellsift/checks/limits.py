"""A number that its quantity cannot have: an age of 210, a negative weight, a 13th month."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import numpy as np

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import QUANTITIES, Content
from cellsift.profile.sizes import is_signed
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Mask
from cellsift.support.wording import quote
from cellsift.values.headers import is_headed
from cellsift.values.sentinels import is_sentinel


class _Quantity(NamedTuple):
    noun: str
    headers: str
    low: float
    high: float = inf
    habit: Habit = Habit(0.9, 0.22)

    def excludes(self, numbers: Floats) -> Mask:
        return (numbers < self.low) | (numbers > self.high)

    @property
    def span(self) -> str:
        if self.low == -inf:
            return f"goes up to {self.high}"
        return "is never negative" if self.high == inf else f"is from {self.low} to {self.high}"


_QUANTITIES = (
    _Quantity("an age", "age|alter|edad|idade|et[aà]|âge|leeftijd", 0, 122),
    _Quantity("a month", "month|monat|mois|mes|mese", 0, 12),
    _Quantity("a day of the month", "day", 0, 31, Habit(0.85, 0.02)),
    _Quantity("a week of the year", "week|kw", 0, 54, Habit(0.85, 0.02)),
    _Quantity("an hour of the day", "hour", 0, 24, Habit(0.8, 0.02)),
    _Quantity("a relative humidity", "humidity|humid|rh", 0, 105),
    _Quantity("a pH", "ph", 0, 14),
    _Quantity("a direction", "direction|dir|bearing|heading|azimuth", -180, 360, Habit(0.85, 0.02)),
    _Quantity(
        "a probability",
        "probability|prob|p value|pvalue|proportion|fraction",
        0,
        1,
        Habit(0.85, 0.08),
    ),
    _Quantity(
        "a percentage", "%|percent|percentage|pct|percentile|share", 0, 100, Habit(0.7, 0.01)
    ),
    _Quantity(
        "a size or a speed",
        "weight|length|width|mass|area|distance|speed|population|diameter|mileage|rainfall",
        0,
        habit=Habit(0.85, 0.15),
    ),
    _Quantity(
        "a size or a count",
        "height|volume|duration|count|number of|num|capacity|size|precipitation|price|salary|wage",
        0,
        habit=Habit(0.85, 0.02),
    ),
    _Quantity("a quantity", "quantity|qty|units|stock", 0, habit=Habit(0.65, 0.01)),
)
_SCALES = (1, 5, 7, 10, 100)


@dataclass(frozen=True, eq=False)
class Limits(ValueRule):
    kind = "limits"
    error_kind = "outlier"

    quantity: _Quantity
    strength: float

    def sentence(self) -> str:
        return f"{self.column.name} {self.quantity.span}"

    def parameters(self) -> dict[str, Any]:
        limits = {"min": self.quantity.low, "max": self.quantity.high}
        return {name: limit for name, limit in limits.items() if abs(limit) != inf}

    def violations(self, column: Column) -> Iterator[Violation]:
        numbers, quantity = column.value_numbers, self.quantity
        beyond = np.flatnonzero(quantity.excludes(numbers))
        is_rating = is_headed(self.column.name, "rating|stars|score|grade|scale|satisfaction")
        reason = f"cannot be {quantity.noun}, which {quantity.span}"
        for at in beyond[~is_sentinel(numbers[beyond], plainly=True)].tolist():
            said = f"{quote(column.values[at])} {reason}"
            # A list of codes or a count that seemed to have a top may just have one more.
            is_next = not quantity.headers and numbers[at] == quantity.high + 1
            strength = self.strength * (0.5 if is_next and not is_rating else 1)
            yield Violation(at, strength, said, cause="low" if numbers[at] < 0 else "high")


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content in QUANTITIES | {Content.YEAR} and (quantity := _quantity_of(column)):
            is_ordinary = np.isfinite(column.numbers) & ~is_sentinel(column.numbers, plainly=True)
            tested = column.rows_with(is_ordinary)
            breaking = column.rows_with(is_ordinary & quantity.excludes(column.numbers))
            strength = quantity.habit.strength(tested - breaking, breaking)
            if strength > 0.2:
                yield Limits(column, quantity, strength, obeying=tested - breaking, tested=tested)


def _quantity_of(column: ColumnProfile) -> _Quantity | None:
    if is_signed(column):
        return None
    for quantity in _QUANTITIES:
        if is_headed(column.name, quantity.headers) and _stops_at(column, quantity):
            return quantity
    if top := _top_of_scale(column):
        return _Quantity("on the column's scale", "", -inf, top, Habit(0.75, 0.025))
    return None


def _top_of_scale(column: ColumnProfile) -> int | None:
    """A round number that many rows reach and hardly any pass, as on a scale of 1 to 5."""
    numbers = column.numbers
    for top in _SCALES:
        at_top, beyond = column.rows_with(numbers == top), column.rows_with(numbers > top)
        below = column.rows_with((numbers < top) & (numbers >= min(top - 1, 0.9 * top)))
        # Counts that thinned out as they do towards the top would put this many just past it.
        if below and at_top * min(at_top / below, 1) >= 8 * max(beyond, 1):
            return (
                None
                if _counts_up(column) or (top == 1 and len(numbers) < 10 and at_top < below / 2)
                else top
            )
    return None


def _counts_up(column: ColumnProfile) -> bool:
    """As the months of a loan do, which know no limit."""
    return bool((np.diff(column.row_numbers) >= 0).all())


def _stops_at(column: ColumnProfile, quantity: _Quantity) -> bool:
    """Whether the values end at its limit. Ages in months, say, thin out across it."""
    numbers, high = column.numbers, quantity.high
    if high == inf:
        # A weight in a model, or a distance from a mark, has as many values on either side.
        return int((numbers < 0).sum()) <= max(2, 0.01 * len(numbers))
    just_over = int(np.count_nonzero((numbers > high) & (numbers < 1.5 * high)))
    return just_over <= 2 and not _counts_up(column) and column.share(numbers > high / 4) > 0.1
