"""The clean table as the faults see it."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from random import Random

import numpy as np
import polars as pl

from cellsift.checks.formula import Formula
from cellsift.checks.formula import find as find_formulas
from cellsift.checks.orders import Ordered
from cellsift.checks.orders import find as find_orders
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile

Edit = list[tuple[int, int, str]]
"""Cells that go wrong together: row, column and new text."""
Editor = Callable[[str], str]

_STUDIED_ROWS = 20_000
_CLUSTERED = 0.25


class CleanTable:
    def __init__(self, cells: pl.DataFrame) -> None:
        self._frame = cells
        self.cells: list[list[str]] = [series.to_list() for series in cells]
        """Column by column."""
        self.height, self.width = cells.shape
        self._shares: dict[str, list[float]] = {}

    @cached_property
    def profile(self) -> TableProfile:
        studied = self._frame.head(_STUDIED_ROWS)
        return TableProfile(studied.rename(lambda name: name.encode().hex()), studied.columns)

    @property
    def columns(self) -> list[ColumnProfile]:
        return self.profile.columns

    @cached_property
    def formulas(self) -> list[Formula]:
        return find_formulas(self.profile)

    @cached_property
    def orders(self) -> list[Ordered]:
        return [each for each in find_orders(self.profile) if isinstance(each, Ordered)]

    @cached_property
    def dated(self) -> list[int]:
        return [each.at for each in self.columns if each.date_style]

    @cached_property
    def numeric(self) -> list[int]:
        undated = [each for each in self.columns if not each.date_style]
        return [each.at for each in undated if each.share(np.isfinite(each.numbers)) > 0.7]

    def holding(self, contents: Container[Content]) -> list[int]:
        return [each.at for each in self.columns if each.content in contents]

    def matching(self, pattern: str, share: float) -> list[int]:
        """The columns in which more than `share` of the cells with a value match."""
        if pattern not in self._shares:
            self._shares[pattern] = [c.share(c.values.str.contains(pattern)) for c in self.columns]
        return [at for at, found in enumerate(self._shares[pattern]) if found > share]

    def shuffled_rows(self, rng: Random) -> list[int]:
        return rng.sample(range(self.height), self.height)

    def edit(self, rng: Random, columns: Sequence[int], editor: Editor) -> Iterator[Edit]:
        """Apply `editor` to the filled cells of `columns`: at random, or group by group."""
        draws = np.random.default_rng(rng.getrandbits(32))
        order = draws.permutation(self.height * len(columns))
        if len(columns) == 1 and self.height <= _STUDIED_ROWS and rng.random() < _CLUSTERED:
            # Faults often follow a value of the column itself, or of another such as a branch.
            guide = self.columns[rng.choice((columns[0], rng.randrange(self.width)))]
            turns = draws.permutation(len(guide.values))[guide.codes[order]]
            spared = draws.random(len(order)) > rng.choice((1, 0.6, 0.3))
            order = order[np.lexsort((turns, spared))]
        for cell in order:
            at, row = divmod(int(cell), self.height)
            if text := self.cells[columns[at]][row]:
                yield [(row, columns[at], editor(text))]


Fault = Callable[[CleanTable, Random, int], Iterator[Edit]]
"""Given a column to start from, yields edits that share one cause, until it runs out."""
