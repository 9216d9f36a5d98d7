"""Two words run together that the column usually has apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.checks.blemish import WEAKEST
from cellsift.checks.habit import Habit
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.content import WORDS, names_people
from cellsift.profile.table import TableProfile
from cellsift.profile.words import tokens_of
from cellsift.representation.column import Column
from cellsift.support.wording import counted, quote
from cellsift.values.spelling import is_listed, replace_word, spell

_PAIR = Habit(0.9, 0.2)
_CARE = Habit(1, 0.006)
"""Some languages, and most brands, join words freely."""
_FEWEST_PAIRS = 3


@dataclass(frozen=True, eq=False)
class JoinedWords(ValueRule):
    kind = "joined_words"
    error_kind = "typo"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} has no words run together"

    def violations(self, column: Column) -> Iterator[Violation]:
        is_clean = column.is_reference and not (
            len(self.column.words) and self.column.words.is_unlisted.any()
        )
        if is_clean or not self._pairs.height:
            return
        found = self._own if column.is_reference else self._joined(tokens_of(column.values))
        care = _CARE.strength(len(self.column.values) + 500, self._own.height)
        for at, word, cut, pairs in found.iter_rows():
            strength = care * _PAIR.strength(pairs, int((self._own["word"] == word).sum()))
            if strength >= WEAKEST:
                apart = f"{word[:cut]} {word[cut:]}"
                reason = f"{quote(word)} is two words {counted(pairs, 'time')} in this column"
                yield Violation(at, strength, reason, replace_word(column.values[at], word, apart))

    @cached_property
    def _pairs(self) -> pl.DataFrame:
        """Words that often stand side by side, as they would be if joined."""
        words = self.column.words
        is_pair = words.owners[1:] == words.owners[:-1]
        pairs = words.codes[:-1][is_pair].astype(np.int64) * len(words) + words.codes[1:][is_pair]
        pairs, counts = np.unique(pairs, return_counts=True)
        first, second = np.divmod(pairs[counts >= _FEWEST_PAIRS], max(len(words), 1))
        joined = words.distinct.gather(first) + words.distinct.gather(second)
        frame = pl.DataFrame(
            {
                "joined": joined,
                "cut": words.lengths[first],
                "pairs": counts[counts >= _FEWEST_PAIRS],
            }
        )
        frame = frame.filter((words.lengths[first] > 1) & (words.lengths[second] > 1))
        return frame.filter(~is_listed(spell(frame["joined"]))) if frame.height else frame

    @cached_property
    def _own(self) -> pl.DataFrame:
        return self._joined(self.column.words.tokens)

    def _joined(self, tokens: pl.DataFrame) -> pl.DataFrame:
        tokens = tokens.with_columns(joined=pl.col("word").str.to_lowercase())
        return tokens.join(self._pairs, on="joined").drop("joined").sort("at", "word", "cut")


def find(profile: TableProfile) -> list[JoinedWords]:
    worded = (column for column in profile.columns if column.content in WORDS)
    return [JoinedWords(column) for column in worded if not names_people(column)]
