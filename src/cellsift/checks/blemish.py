"""Faults that a pattern shows in a value's text, weighed by how seldom its column has them."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
import polars as pl

from cellsift.checks.habit import Habit, evidence
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Mask
from cellsift.support.wording import quote_from

WEAKEST = 0.15
"""A violation below this says nothing worth passing on."""
_PLAIN_FAULT = 0.95


class Blemish(NamedTuple):
    said: str
    """What is wrong with the value: "ends in a space"."""
    pattern: str
    mend: str | Callable[[str], str] | None
    """What takes the pattern's place, or a function of the value; None where neither is known."""
    habit: Habit
    contents: Container[Content] = frozenset(Content)
    contrast: str = ""
    """The values that show the right way, where not every other value does."""
    unless: str = ""
    """The values in which the pattern is no fault."""

    def marks(self, values: pl.Series) -> Mask:
        marks = values.str.contains(self.pattern).to_numpy()
        if self.unless and marks.any():
            return marks & ~values.str.contains(self.unless).to_numpy()
        return marks

    def mended(self, values: pl.Series) -> pl.Series:
        if isinstance(self.mend, str):
            return values.str.replace_all(self.pattern, self.mend)
        return pl.Series([self.mend(value) for value in values]) if self.mend else values


@dataclass(frozen=True, eq=False)
class BlemishRule(ValueRule):
    is_general = True
    blemishes: ClassVar[tuple[Blemish, ...]]
    prose_tolerance: ClassVar[float] = 1
    """Scales the tolerances of matters of style in prose, which is freely written."""

    @classmethod
    def for_columns(cls, profile: TableProfile) -> list[Self]:
        rules = (cls(column) for column in profile.columns)
        return [rule for rule in rules if rule._applicable]

    @cached_property
    def _applicable(self) -> list[Blemish]:
        return [each for each in self.blemishes if self.column.content in each.contents]

    def violations(self, column: Column) -> Iterator[Violation]:
        if is_bare_numbers(column):
            return
        # The same screen for every column, so that it is compiled once.
        screen = "|".join(f"(?:{each.pattern})" for each in self.blemishes)
        places = column.values.str.contains(screen).arg_true().to_numpy()
        if not len(places):
            return
        values = mended = column.values.gather(places)
        marked = ((each, each.marks(values)) for each in self._applicable)
        found = [(self.strength(each), each, marks) for each, marks in marked if marks.any()]
        found.sort(key=lambda each: -each[0])
        is_blamed, blamed = np.zeros(len(values), np.bool_), []
        for strength, blemish, marks in (each for each in found if each[0] >= WEAKEST):
            first = marks & ~is_blamed
            is_blamed |= marks
            blamed += [(at, strength, blemish) for at in np.flatnonzero(first).tolist()]
            # What is too common to be flagged is not mended along with a stronger fault.
            due = marks if strength >= 0.5 else first
            mended = blemish.mended(mended).zip_with(pl.Series(due), mended)
        old, new = values.to_list(), mended.to_list()
        for at, strength, blemish in blamed:
            expected = None if blemish.mend is None else new[at]
            if expected != old[at]:
                reason = f"{shown(old[at], expected)} {blemish.said}"
                yield Violation(int(places[at]), strength, reason, expected, blemish.said)

    def strength(self, blemish: Blemish) -> float:
        """From the table that was learned from, however much of a later batch has the fault."""
        column = self.column
        breaking = blemish.marks(column.values) & ~column.is_placeholder
        keeping = column.is_real & ~breaking
        if blemish.contrast:
            keeping &= column.values.str.contains(blemish.contrast).to_numpy()
        weights = evidence(column.counts)
        habit = blemish.habit
        if column.content == Content.PROSE and habit.certainty < _PLAIN_FAULT:
            habit = habit._replace(tolerance=habit.tolerance * self.prose_tolerance)
        return habit.strength(weights[keeping].sum(), weights[breaking].sum())


def shown(value: str, expected: str | None) -> str:
    """The value in quotes; of a long one, the part where it differs from what was expected."""
    pairs = enumerate(zip(value, expected or "", strict=False))
    same = min(len(value), len(expected or ""))
    return quote_from(value, next((at for at, (old, new) in pairs if old != new), same))


def is_bare_numbers(column: Column | ColumnProfile) -> bool:
    """Whether it has only ASCII digits, points and signs, and so no text to find fault with."""
    points = column.texts.points
    return bool(((points == 0) | ((points >= ord("-")) & (points <= ord("9")))).all())
