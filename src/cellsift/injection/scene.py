"""The clean table as the faults see it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from random import Random

import numpy as np
import polars as pl

from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.representation.evidence import Evidence

Edit = list[tuple[int, int, str]]
"""Cells that go wrong together: row, column and new text."""
Editor = Callable[[str], str]

_STUDIED_ROWS = 20_000
_CLUSTERED = 0.25


class Scene:
    def __init__(self, cells: pl.DataFrame) -> None:
        self._frame = cells
        self.cells: list[list[str]] = [series.to_list() for series in cells]
        """Column by column."""
        self.height, self.width = cells.shape

    @cached_property
    def rules(self) -> Evidence:
        """The dependencies, formulas, orders and keys that the clean table obeys."""
        studied = self._frame.head(_STUDIED_ROWS)
        return Evidence(
            TableProfile(studied.rename(lambda name: name.encode().hex()), studied.columns), {}
        )

    @cached_property
    def columns(self) -> list[Column]:
        columns = [Column(each.cells, each) for each in self.rules.profile.columns]
        for column, profile in zip(columns, self.rules.profiles, strict=True):
            profile.measure(column, is_new=False)
        return columns

    def mostly(self, reading: str) -> list[int]:
        """The columns in which most of the different values have that reading."""
        readings = [column.readings.get(reading) for column in self.columns]
        return [at for at, each in enumerate(readings) if each is not None and each.mean() > 0.7]

    def shuffled_rows(self, rng: Random) -> list[int]:
        return rng.sample(range(self.height), self.height)

    def edit(self, rng: Random, columns: Sequence[int], editor: Editor) -> Iterator[Edit]:
        """Apply `editor` to the filled cells of `columns`: at random, or group by group."""
        draws = np.random.default_rng(rng.getrandbits(32))
        order = draws.permutation(self.height * len(columns))
        if len(columns) == 1 and self.height <= _STUDIED_ROWS and rng.random() < _CLUSTERED:
            # Faults often follow a value of the column itself, or of another such as a branch.
            guide = self.columns[rng.choice((columns[0], rng.randrange(self.width)))]
            turns = draws.permutation(len(guide.texts))[guide.codes[order]]
            spared = draws.random(len(order)) > rng.choice((1, 0.6, 0.3))
            order = order[np.lexsort((turns, spared))]
        for cell in order:
            at, row = divmod(int(cell), self.height)
            if text := self.cells[columns[at]][row]:
                yield [(row, columns[at], editor(text))]


Fault = Callable[[Scene, Random, int], Iterator[Edit]]
"""Given a column to start from, yields edits that share one cause, until it runs out."""
