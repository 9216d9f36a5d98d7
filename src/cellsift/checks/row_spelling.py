"""A word that is no word, and is one slip from a word elsewhere in its own row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from cellsift.checks.blemish import WEAKEST
from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.profile.words import Words
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.spelling import is_listed, recased, replace_word, spell
from cellsift.values.texts import LOWER
from cellsift.values.typos import edit_between
from cellsift.values.variants import unaccented

_HABIT = Habit(0.85, 0.015)
"""A column of translations is often one letter from another, and agrees with it no more often."""
_MOST_WITNESSES = 6
_SHORTEST = 4


@dataclass(frozen=True, eq=False)
class RowSpelling(RowRule):
    kind = "row_spelling"
    error_kind = "typo"
    is_general = True
    witnesses: tuple[ColumnProfile, ...]

    def sentence(self) -> str:
        return f"{self.column.name} spells its words as the rest of the row does"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        column = columns[self.column.at]
        slips = (
            self._own
            if column.is_reference
            else _slips(column, [columns[each.at] for each in self.witnesses])
        )
        strength = _HABIT.strength(self.column.real_rows, len(self._own))
        for row, word, right, witness in slips if strength >= WEAKEST else ():
            # Where neither is a known word, either may be the wrong one.
            blame = 1 if is_listed(spell([right]))[0] else 0.5
            right = recased(right, word)
            reason = f"{quote(word)} is no known word, and this row's {witness} has {quote(right)}"
            yield Violation(
                row, strength * blame, reason, replace_word(column.cells[row], word, right)
            )

    @cached_property
    def _own(self) -> list[tuple[int, str, str, str]]:
        own = [Column(each.cells, each) for each in (self.column, *self.witnesses)]
        return _slips(own[0], own[1:])


def _slips(column: Column, witnesses: list[Column]) -> list[tuple[int, str, str, str]]:
    """Each one's row, the word, the other word, and the column that has that."""
    words = (
        column.profile.words
        if column.is_reference
        else Words(column.values, np.ones(len(column.values)))
    )
    if not len(words):
        return []
    is_odd = words.is_unlisted & (words.lengths >= _SHORTEST)
    is_odd &= np.bincount(words.codes) <= 2
    if not is_odd.any():
        return []
    rows = pl.DataFrame({"at": column.codes.astype(np.uint32)}).with_row_index("row")
    odd = rows.join(words.tokens.filter(is_odd[words.codes]), on="at")
    odd = odd.with_columns(plain=unaccented(odd["word"]))
    parts = [
        odd.with_columns(
            other=each.cells.gather(odd["row"]).str.head(200), witness=pl.lit(each.profile.name)
        )
        for each in witnesses
    ]
    pairs = pl.concat(parts)
    pairs = pairs.with_columns(other=unaccented(pairs["other"]))
    # A word that the row has twice is meant.
    pairs = pairs.filter(
        ~pl.col("other").str.contains(pl.col("plain"), literal=True).any().over("row", "word")
    )
    pairs = (
        pairs.with_columns(pl.col("other").str.extract_all("[a-z]{4,}"))
        .explode("other")
        .drop_nulls()
    )
    is_near = (
        cpdist(
            pairs["plain"].to_list(), pairs["other"].to_list(), scorer=OSA.distance, score_cutoff=1
        )
        == 1
    )
    near = (
        pairs.filter(is_near)
        .sort("row", "word", "witness", "other")
        .select("row", "word", "plain", "other", "witness")
    )
    found = {
        row: (row, word, other, witness)
        for row, word, plain, other, witness in near.iter_rows()
        if edit_between(other, plain).kinship <= 1
    }
    return list(found.values())


def find(profile: TableProfile) -> Iterator[RowSpelling]:
    varied = [each for each in profile.columns if len(each.values) > each.rows / 4]
    texts = [
        each for each in varied if each.content in WORDS | {Content.URL, Content.ID, Content.EMAIL}
    ]
    texts = [each for each in texts if LOWER in each.texts.classes][: _MOST_WITNESSES + 1]
    for column in texts if len(texts) > 1 else ():
        if column.content in WORDS - {Content.PROSE}:
            yield RowSpelling(column, tuple(each for each in texts if each is not column))
