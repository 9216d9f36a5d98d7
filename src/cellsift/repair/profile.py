"""What is usual in one column. Each part is computed when it is first needed."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

import polars as pl

from cellsift.repair.amounts import Amounts
from cellsift.repair.dates import DateLayout, learn_date_layout
from cellsift.repair.shapes import collapsed, shapes
from cellsift.repair.spelling import Spelling

_SAMPLED = 60


class Profile:
    def __init__(self, cells: pl.Series, wrong: Collection[str], mended: Sequence[str]) -> None:
        """`wrong` are values only ever labelled wrong, and `mended` the user's corrections."""
        self._cells = cells.to_list()
        self.wrong = wrong
        self.rows = max(len(cells), 1)
        self.counts = Counter(self._cells)
        self._mended = mended

    @cached_property
    def values(self) -> list[str]:
        """The filled values that could be right: the most frequent first, then by position."""
        ranked = sorted(self.counts, key=self.counts.__getitem__, reverse=True)
        taught = [value for value in dict.fromkeys(self._mended) if value not in self.counts]
        repeated = len(ranked) - self._singles
        ranked[repeated:repeated] = taught
        return [value for value in ranked if value and value not in self.wrong]

    @cached_property
    def _singles(self) -> int:
        return list(self.counts.values()).count(1)

    @cached_property
    def novelty(self) -> float:
        """The chance that a cell holds a value that no other has."""
        return self._singles / self.rows

    @cached_property
    def shapes(self) -> Counter[str]:
        counted = Counter(fine := shapes(self.counts))
        for shape, count in zip(fine, self.counts.values(), strict=True):
            if count > 1:
                counted[shape] += count - 1
        return counted

    @cached_property
    def looks(self) -> Counter[str]:
        """Shapes without their lengths."""
        looks: Counter[str] = Counter()
        for fine, count in self.shapes.items():
            looks[collapsed(fine)] += count
        return looks

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all over the column."""
        filled = list(filter(None, self._cells))
        size = min(len(filled), _SAMPLED)
        places = (at * len(filled) // size for at in range(size))
        return [filled[at] for at in places]

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.values)

    @cached_property
    def amounts(self) -> Amounts | None:
        return Amounts.of(self.sample)

    @cached_property
    def dates(self) -> DateLayout | None:
        return learn_date_layout(self.sample)
