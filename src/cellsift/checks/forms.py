"""A rule on how a column writes its numbers or dates, with a habit for each way of straying."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import ValueRule, Violation
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.nulls import is_placeholder_text

_COUNTED = 300
_WEAKEST = 0.05


class Deviation(NamedTuple):
    name: str
    reason: str
    habit: Habit
    is_note: bool = False
    """Where one kind of note is at home in a column, so are the others."""


Verdict = tuple[Deviation, str | None] | None
"""With the value expected; None for a value that is right, or another check's concern."""


@dataclass(frozen=True, eq=False)
class FormRule(ValueRule):
    error_kind = "format"

    pattern: str

    def is_odd(self, values: pl.Series) -> pl.Series:
        """Which need a closer look."""
        return ~values.str.contains(self.pattern)

    @abstractmethod
    def judge(self, text: str) -> Verdict: ...

    def violations(self, column: Column) -> Iterator[Violation]:
        for at, text in self._odd(column.values):
            if verdict := self.judge(text):
                deviation, expected = verdict
                strength = deviation.habit.strength(self.obeying, self._rows_like(deviation))
                if strength >= _WEAKEST:
                    reason = f"{quote(text)} {deviation.reason}"
                    yield Violation(at, strength, reason, expected, deviation.name)

    def _odd(self, values: pl.Series) -> list[tuple[int, str]]:
        places = self.is_odd(values).arg_true()
        odd = zip(places.to_list(), values.gather(places).str.strip_chars().to_list(), strict=True)
        return [(at, text) for at, text in odd if text and not is_placeholder_text(text)]

    def _rows_like(self, deviation: Deviation) -> int:
        kinds = self._rows.items()
        return sum(
            n for each, n in kinds if each == deviation or (each.is_note and deviation.is_note)
        )

    @cached_property
    def _rows(self) -> Counter[Deviation]:
        odd, rows = self._odd(self.column.values), Counter[Deviation]()
        step = len(odd) // _COUNTED + 1
        for at, text in odd[::step]:
            if verdict := self.judge(text):
                rows[verdict[0]] += step * int(self.column.counts[at])
        return rows
