"""How often a column has each run of letters, and the usual word that an odd one is a slip for."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist, extract

_WORDS = re.compile(r"[^\W\d_]{2,}")
_READ = 200
"""A value's characters that are searched for words."""
_MOST_CHOICES = 1000
_LONG_WORD = 8
"""From this length, a word may be two slips from the right one."""
_KEPT = 2


class WordCounts:
    """Unlike `ColumnProfile.words`, it keeps each word's case and looks inside codes."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        """`counts` says how many rows hold each value."""
        self._counts = counts
        singles = " ".join(value[:_READ] for value, count in counts.items() if count == 1)
        self.rows = Counter(_WORDS.findall(singles))
        """How many rows have each word."""
        for value, count in counts.items():
            for word in _WORDS.findall(value, 0, _READ) if count > 1 else ():
                self.rows[word] += count

    def support(self, text: str) -> int:
        """How often other values use the rarest word of this one; -1 if it has no word."""
        words = _WORDS.findall(text, 0, _READ)
        if not words:
            return -1
        return max(min(map(self.rows.__getitem__, words)) - self._counts.get(text, 0), 0)

    def one_slip_from(self, word: str) -> list[str]:
        near = extract(word, self._by_rows, scorer=OSA.distance, score_cutoff=1, limit=None)
        return [each for each, slips, _ in near if slips]

    def has_own_word(self, text: str) -> bool:
        """Whether it has a word that other values lack, or share only as they might a typo."""
        return 0 <= self.support(text) <= 1

    def mends(self, values: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Each value's position, and the value with one rare word replaced by a commoner one."""
        rare = [
            (at, word, others)
            for at, value in enumerate(values)
            for word in _WORDS.finditer(value)
            if (others := max(self.rows[word[0]] - self._counts.get(value, 0), 0)) <= 2
        ]
        if not rare or not self._choices:
            return
        words = [word[0] for _, word, _ in rare]
        slips = cdist(words, self._choices, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8)
        reach = np.array([1 + (len(word) >= _LONG_WORD) for word in words], np.uint8)
        kept = [0] * len(rare)
        for which, choice in np.argwhere((slips <= reach[:, None]) & (slips > 0)).tolist():
            (at, word, others), usual = rare[which], self._choices[choice]
            if kept[which] < _KEPT and self.rows[usual] > 3 * others:
                kept[which] += 1
                yield at, values[at][: word.start()] + usual + values[at][word.end() :]

    @cached_property
    def _by_rows(self) -> list[str]:
        return sorted(self.rows, key=self.rows.__getitem__, reverse=True)

    @cached_property
    def _choices(self) -> list[str]:
        return self._by_rows[:_MOST_CHOICES]
