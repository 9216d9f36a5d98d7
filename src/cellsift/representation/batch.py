"""Some rows of a table, in every form that the later stages may need."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.representation.column import Column
from cellsift.representation.evidence import Evidence, Peers
from cellsift.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Batch:
    cells: pl.DataFrame
    evidence: Evidence
    peers: Peers
    embed: Callable[[pl.DataFrame], dict[str, Floats]] | None = None

    @cached_property
    def columns(self) -> list[Column]:
        return self.evidence.measure(self.cells, self.peers)

    @cached_property
    def vectors(self) -> dict[str, Floats]:
        """Each column's cell embeddings; none unless the method has some."""
        return self.embed(self.cells) if self.embed else {}
