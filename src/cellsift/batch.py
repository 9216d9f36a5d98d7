"""Some rows of a table, in every form that the later stages may need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import polars as pl

from cellsift.checks.rule import Rule, Violations
from cellsift.checks.running import batch_violations
from cellsift.checks.summary import summarise
from cellsift.representation.column import Column
from cellsift.representation.evidence import Evidence, Peers
from cellsift.support.arrays import Floats

Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False)
class Batch:
    cells: pl.DataFrame
    evidence: Evidence
    peers: Peers
    rules: Sequence[Rule]
    table_violations: Sequence[Violations]
    """Those of the other rules, which were run on the whole table, in these rows."""
    embed: Callable[[pl.DataFrame], dict[str, Floats]] | None = None
    _derived: dict[Any, Any] = field(default_factory=dict)

    @property
    def columns(self) -> list[Column]:
        return self._measured[0]

    @property
    def violations(self) -> list[list[Violations]]:
        """By column."""
        return self._measured[1]

    @cached_property
    def _measured(self) -> tuple[list[Column], list[list[Violations]]]:
        columns = self.evidence.measure(self.cells, self.peers)
        found = [*batch_violations(self.rules, columns), *self.table_violations]
        found = sorted((each for each in found if len(each.rows)), key=lambda each: each.rule.kind)
        summarise(self.rules, found, columns)
        by_column: list[list[Violations]] = [[] for _ in columns]
        for each in found:
            by_column[each.rule.column.at].append(each)
        return columns, by_column

    @cached_property
    def partners(self) -> list[list[int]]:
        """For each column, those whose errors would make its cells look wrong."""
        places = {name: at for at, name in enumerate(self.evidence.profile.headers)}
        links = [(key, each.column) for each in self.evidence.dependencies for key in each.keys]
        links += [(places[key], rule.column.at) for rule in self.rules for key in rule.keys]
        partners: list[set[int]] = [set() for _ in places]
        for one, other in links:
            partners[one].add(other)
            partners[other].add(one)
        return [sorted(each - {at}) for at, each in enumerate(partners)]

    def derived(self, derive: "Callable[[Batch], Derived]") -> Derived:
        """What a later stage makes of this batch, worked out once and kept as long as it."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]

    @cached_property
    def vectors(self) -> dict[str, Floats]:
        """Each column's cell embeddings; none unless the method has some."""
        return self.embed(self.cells) if self.embed else {}
