"""The words of a column, and its language."""

from functools import cached_property

import numpy as np
import polars as pl

from cellsift.profile.distinct import Distinct
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.values.lexicon import LONGEST, Spellings
from cellsift.values.spelling import Vocabulary, is_listed, language_of, spell

_READ = 1000
"""How many of a value's characters are searched for words."""
# Ranges compile and match many times faster than Unicode's classes of letters.
_TOKEN = (
    r"[0-9A-Za-zÀ-ÖØ-öø-\x{1FFF}\x{3040}-\x{D7FF}]+"
    r"(?:(?:[@_=\\]|['’](?:s|t|ll|re|ve)|://|\.[a-z]{2})[^ ;,|]*)?"
)


def tokens_of(values: pl.Series) -> pl.DataFrame:
    """Each `word` of each value, in order, with the value's place as `at`.

    The parts of an address, a file name, a code or a contraction are not taken for words.
    """
    tokens = values.str.head(_READ).str.extract_all(_TOKEN).to_frame("word")
    tokens = tokens.with_row_index("at").explode("word").drop_nulls()
    return tokens.filter(~pl.col("word").str.contains(r"[!-@\[-`{-~’]"))


class Words:
    """Arrays have an item for each of `distinct`, the words in lower case."""

    def __init__(self, values: pl.Series, weights: Floats) -> None:
        """`weights` says how much each value counts for."""
        self.tokens = tokens_of(values)
        self.owners: Ints = self.tokens["at"].to_numpy()
        self.token_weights: Floats = weights[self.owners]
        lower = Distinct(self.tokens["word"].str.to_lowercase())
        self.distinct, self.codes, self.firsts = lower.values, lower.codes, lower.firsts
        self.weights: Floats = np.bincount(self.codes, self.token_weights).astype(np.float64)
        self.lengths: Ints = self.distinct.str.len_chars().to_numpy().astype(np.intp)

    def __len__(self) -> int:
        return len(self.distinct)

    @cached_property
    def spellings(self) -> Spellings:
        return spell(self.distinct)

    @cached_property
    def is_unlisted(self) -> Mask:
        """Neither a word nor a name in any known language, though of a length to be listed."""
        return ~is_listed(self.spellings) & (self.lengths > 1) & (self.lengths <= LONGEST)

    @cached_property
    def language(self) -> str | None:
        """A key of `values.spelling.LANGUAGES`; None for names, jargon and other languages."""
        telling = self.weights * (self.lengths > 2)
        return language_of(self.spellings, telling) if telling.any() else None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.spellings, self.weights / self.weights.sum())
