"""Some rows of a table, in every form that the later stages may need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.checks.rule import Rule, Violations
from cellsift.checks.running import batch_violations
from cellsift.representation.column import Column
from cellsift.representation.evidence import Evidence, Peers
from cellsift.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Batch:
    cells: pl.DataFrame
    evidence: Evidence
    peers: Peers
    rules: Sequence[Rule]
    table_violations: Sequence[Violations]
    """Those that only the whole table shows, in these rows."""
    embed: Callable[[pl.DataFrame], dict[str, Floats]] | None = None

    @cached_property
    def columns(self) -> list[Column]:
        return self.evidence.measure(self.cells, self.peers)

    @cached_property
    def violations(self) -> list[list[Violations]]:
        """By column."""
        by_column: list[list[Violations]] = [[] for _ in self.columns]
        for each in (*batch_violations(self.rules, self.columns), *self.table_violations):
            if len(each.rows):
                by_column[each.rule.column.at].append(each)
        return by_column

    @cached_property
    def vectors(self) -> dict[str, Floats]:
        """Each column's cell embeddings; none unless the method has some."""
        return self.embed(self.cells) if self.embed else {}
