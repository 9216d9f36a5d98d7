"""How often a column has a text, its pattern, its shape and its words, looked up by the text."""

from collections import Counter
from functools import cached_property
from itertools import accumulate, takewhile

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.profile.conventions import Conventions
from cellsift.repair.ngrams import NgramModel
from cellsift.repair.word_counts import WordCounts
from cellsift.values.shapes import pattern_of, patterns_of, shape_of, shapes_of

PATTERN_LENGTH = 48
"""The characters of a text that count toward its pattern and its shape."""

_PATTERNED_ROWS = 2000
_NGRAM_CHARACTERS, _WORD_CHARACTERS, _GAP = 10_000, 50_000, 8
_USUAL_SHARE = 0.02


def shape_of_start(text: str) -> str:
    return shape_of(text[:PATTERN_LENGTH])


class Usage:
    """An index to a column's profile. Each part is worked out on first use."""

    def __init__(self, column: ColumnProfile) -> None:
        self.column, self.conventions = column, Conventions(column)
        self.rows = max(column.rows, 1)
        self.patterned_rows = min(self.rows, _PATTERNED_ROWS)
        """How many rows `patterns` and `shapes` count."""
        order = np.argsort(-column.counts, kind="stable")
        texts: list[str] = column.values.gather(order).to_list()
        self.counts = Counter(dict(zip(texts, column.counts[order].tolist(), strict=True)))
        self.values = list(filter(None, texts))
        """The filled ones: the most frequent first, then by position."""
        self.novelty = np.count_nonzero(column.counts == 1) / self.rows
        """The chance that a cell holds a value that no other has."""

    @cached_property
    def patterns(self) -> Counter[str]:
        rows = np.arange(self.patterned_rows) * self.rows // self.patterned_rows
        places, counts = np.unique(self.column.codes[rows], return_counts=True)
        texts = self.column.values.gather(places).str.head(PATTERN_LENGTH).to_list()
        return _totals(patterns_of(texts), counts.tolist())

    @cached_property
    def shapes(self) -> Counter[str]:
        return _totals(shapes_of(self.patterns), list(self.patterns.values()))

    def pattern_count(self, text: str) -> int:
        return self.patterns[pattern_of(text[:PATTERN_LENGTH])]

    def looks_usual(self, text: str) -> bool:
        """Lengths count only in a column that mostly keeps to them."""
        if self._keeps_lengths:
            alike = self.pattern_count(text)
        else:
            alike = self.shapes[shape_of_start(text)]
        return alike > max(_USUAL_SHARE * self.patterned_rows, 2)

    @cached_property
    def _keeps_lengths(self) -> bool:
        filled = [count for pattern, count in self.patterns.items() if pattern]
        return 5 * max(filled, default=0) > sum(filled)

    @cached_property
    def ngrams(self) -> NgramModel:
        return NgramModel(self._commonest(_NGRAM_CHARACTERS))

    @cached_property
    def words(self) -> WordCounts:
        return WordCounts({text: self.counts[text] for text in self._commonest(_WORD_CHARACTERS)})

    def _commonest(self, characters: int) -> list[str]:
        """As many of `values` as fit in that room, each with a gap after it."""
        lengths = accumulate(len(value) + _GAP for value in self.values)
        return self.values[: max(len(list(takewhile(characters.__ge__, lengths))), 1)]


def _totals(groups: list[str], counts: list[int]) -> Counter[str]:
    totals = Counter(groups)
    for group, count in zip(groups, counts, strict=True):
        if count > 1:
            totals[group] += count - 1
    return totals
