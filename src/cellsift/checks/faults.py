"""Values that a standard rules out, weighed by how well their column keeps to it."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import polars as pl

from cellsift.checks.blemish import WEAKEST, shown
from cellsift.checks.habit import Habit, evidence
from cellsift.checks.rule import ValueRule, Violation
from cellsift.representation.column import Column
from cellsift.values.contacts import Fault
from cellsift.values.nulls import is_placeholder_text


@dataclass(frozen=True, eq=False)
class FaultRule(ValueRule):
    error_kind = "format"
    habit: ClassVar[Habit]

    @abstractmethod
    def faults(self, values: pl.Series) -> Iterable[tuple[int, Fault | None]]:
        """The places of the values that may be at fault, each with its fault if it has one."""

    @property
    def share(self) -> float:
        return self._valid_rows / max(self.column.real_rows, 1)

    def support(self) -> str:
        return f"{self._valid_rows:,} of {self.column.real_rows:,} rows"

    @property
    def _valid_rows(self) -> int:
        return self.column.real_rows - int(self.column.counts[[at for at, _ in self._own]].sum())

    def violations(self, column: Column) -> Iterator[Violation]:
        for at, fault in self._own if column.is_reference else self._real_faults(column.values):
            if self._strength >= WEAKEST:
                reason = f"{shown(column.values[at], fault.mended)} {fault.said}"
                yield Violation(at, self._strength, reason, fault.mended, fault.said)

    def _real_faults(self, values: pl.Series) -> list[tuple[int, Fault]]:
        """Blanks and null markers are another check's concern."""
        found = ((at, fault, values[at]) for at, fault in self.faults(values) if fault)
        return [(at, fault) for at, fault, v in found if v.strip() and not is_placeholder_text(v)]

    @cached_property
    def _own(self) -> list[tuple[int, Fault]]:
        return self._real_faults(self.column.values)

    @cached_property
    def _strength(self) -> float:
        weights = evidence(self.column.counts)
        breaking = weights[[at for at, _ in self._own]].sum()
        return self.habit.strength(weights[self.column.is_real].sum() - breaking, breaking)
