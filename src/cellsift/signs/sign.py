"""Some cells of one column, and the ways in which such a cell can stand out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cellsift.batch import Batch
from cellsift.profile.column import ColumnProfile
from cellsift.representation.column import Cells, Column
from cellsift.representation.value_evidence import ValueEvidence
from cellsift.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class SuspectCells:
    batch: Batch
    at: int
    rows: Ints
    scope: str = ""
    """The reference rows in words, such as "20,000 sampled rows"."""

    @property
    def column(self) -> Column:
        return self.batch.columns[self.at]

    @property
    def profile(self) -> ColumnProfile:
        return self.column.profile

    @property
    def usual(self) -> ValueEvidence:
        return self.batch.evidence.by_column[self.at]

    @property
    def header(self) -> str:
        return self.profile.name

    @cached_property
    def _cells(self) -> Cells:
        return self.column.some(self.rows)

    def __getitem__(self, name: str) -> np.ndarray:
        return self._cells[name]

    def each(self, *names: str) -> Iterator[tuple[Any, ...]]:
        """Each cell's text, followed by these readings."""
        return zip(self.texts(self.at), *(self[name].tolist() for name in names), strict=True)

    def texts(self, column: int) -> list[str]:
        return self.batch.columns[column].cells.gather(self.rows).to_list()

    def take(self, which: Ints) -> Self:
        return replace(self, rows=self.rows[which])

    def among(self, count: float) -> str:
        return f"{f'{count:,.0f}' if count else 'none'} of the {self.scope}"


@dataclass(frozen=True)
class Sign:
    """A way of standing out that the networks weigh. Unlike a violation, it flags nothing alone."""

    name: str
    kind: str
    strength: Callable[[Any], Floats]
    """About 1 for evidence that would convince on its own, and 0 where it would not be true."""
    say: Callable[[Any], Iterable[str]]
    expected: Callable[[Any], Iterable[str]] | None = None
    """The right value that its sentence names, if it names one."""
    keys: Callable[[Any], Iterable[tuple[str, ...]]] | None = None
    """The other columns that it rests on."""


def show_number(number: float, is_date: bool = False) -> str:
    if is_date:
        return str(np.datetime64(int(np.floor(number)), "D"))
    return f"{number:.10g}"
