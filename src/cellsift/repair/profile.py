"""What is usual in one column, whatever the labels say. Each part is computed on first use."""

from collections import Counter
from functools import cached_property
from itertools import accumulate, takewhile
from weakref import finalize

import polars as pl

from cellsift.repair.amounts import Amounts
from cellsift.repair.dates import DateLayout, learn_date_layout
from cellsift.repair.shapes import look, looks, shape, shapes
from cellsift.repair.spelling import Spelling
from cellsift.repair.vocabulary import Vocabulary

_SAMPLED = 60
_SHAPED = 2000
_SPELLING_CHARACTERS, _WORD_CHARACTERS, _GAP = 10_000, 50_000, 8
_USUAL_SHARE = 0.02


class Profile:
    def __init__(self, cells: pl.Series) -> None:
        self._cells: list[str] = cells.to_list()
        self.rows = max(len(cells), 1)
        self.counts = Counter(self._cells)
        self.shaped_rows = min(self.rows, _SHAPED)
        """How many rows `shapes` and `looks` count."""

    @cached_property
    def values(self) -> list[str]:
        """The filled values: the most frequent first, then by position."""
        return sorted(filter(None, self.counts), key=self.counts.__getitem__, reverse=True)

    @cached_property
    def novelty(self) -> float:
        """The chance that a cell holds a value that no other has."""
        return list(self.counts.values()).count(1) / self.rows

    @cached_property
    def top_share(self) -> float:
        return max(self.counts.values(), default=0) / self.rows

    @cached_property
    def shapes(self) -> Counter[str]:
        counts = self.counts if self.rows <= _SHAPED else Counter(_spread(self._cells, _SHAPED))
        return _regrouped(counts, shapes(counts))

    @cached_property
    def looks(self) -> Counter[str]:
        return _regrouped(self.shapes, looks(self.shapes))

    def shape_share(self, text: str) -> float:
        return self.shapes[shape(text)] / self.shaped_rows

    def looks_usual(self, text: str) -> bool:
        """Lengths count only in a column that mostly keeps to them."""
        alike = self.shapes[shape(text)] if self._keeps_lengths else self.looks[look(text)]
        return alike > max(_USUAL_SHARE * self.shaped_rows, 2)

    @cached_property
    def _keeps_lengths(self) -> bool:
        filled = [count for fine, count in self.shapes.items() if fine]
        return 5 * max(filled, default=0) > sum(filled)

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all over the column."""
        return _spread(list(filter(None, self._cells)), _SAMPLED)

    def _commonest(self, characters: int) -> list[str]:
        """As many of `values` as fit in that room, each with a gap after it."""
        lengths = accumulate(len(value) + _GAP for value in self.values)
        return self.values[: max(len(list(takewhile(characters.__ge__, lengths))), 1)]

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self._commonest(_SPELLING_CHARACTERS))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary({text: self.counts[text] for text in self._commonest(_WORD_CHARACTERS)})

    @cached_property
    def amounts(self) -> Amounts | None:
        return Amounts.of(self.sample)

    @cached_property
    def dates(self) -> DateLayout | None:
        return learn_date_layout(self.sample)


_PROFILES: dict[int, dict[str, Profile]] = {}


def profile_of(table: pl.DataFrame, name: str) -> Profile:
    """A profile lives as long as its table, so that a new label does not start it afresh."""
    if id(table) not in _PROFILES:
        _PROFILES[id(table)] = {}
        finalize(table, _PROFILES.pop, id(table), None)
    profiles = _PROFILES[id(table)]
    if name not in profiles:
        profiles[name] = Profile(table[name])
    return profiles[name]


def _spread(cells: list[str], most: int) -> list[str]:
    size = min(len(cells), most)
    return [cells[at * len(cells) // size] for at in range(size)]


def _regrouped(counts: Counter[str], groups: list[str]) -> Counter[str]:
    """`groups` names a group for each of the counted texts."""
    totals = Counter(groups)
    for group, count in zip(groups, counts.values(), strict=True):
        if count > 1:
            totals[group] += count - 1
    return totals
