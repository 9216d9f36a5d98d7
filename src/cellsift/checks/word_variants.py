"""A word written with other capitals or accents than the column usually gives it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.checks.blemish import WEAKEST
from cellsift.checks.habit import Habit, evidence
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.profile.words import tokens_of
from cellsift.representation.column import Column
from cellsift.support.wording import counted, quote
from cellsift.values.spelling import replace_word
from cellsift.values.variants import unaccented

_INNER_CAPITALS = Habit(0.85, 0.2)
_FIRST_CAPITAL = Habit(0.8, 0.1)
_ACCENTS = Habit(0.75, 0.1)


@dataclass(frozen=True, eq=False)
class WordVariants(ValueRule):
    kind = "word_variants"
    error_kind = "format"
    is_general = True

    def sentence(self) -> str:
        return f"each word of {self.column.name} is written in one way"

    def violations(self, column: Column) -> Iterator[Violation]:
        forms = self._forms
        usual = forms.unique("plain", keep="first").filter(pl.col("values") > 1)
        if not usual.height or (column.is_reference and not forms["plain"].is_duplicated().any()):
            return
        tokens = self._tokens if column.is_reference else _tokens(column.values)
        odd = tokens.join(usual.rename({"word": "usual"}), on="plain")
        odd = odd.filter(pl.col("word") != pl.col("usual"))
        odd = odd.join(forms.select("word", own="weight"), on="word", how="left").sort("at", "word")
        columns = ("at", "word", "usual", "weight", "values", pl.col("own").fill_null(1))
        for at, word, right, weight, values, own in odd.select(columns).iter_rows():
            value = column.values[at]
            habit = self._habit(value, word, right)
            if habit and (strength := habit.strength(weight, own)) >= WEAKEST:
                reason = (
                    f"{quote(word)} is written {quote(right)} in {counted(values, 'other value')}"
                )
                yield Violation(at, strength, reason, replace_word(value, word, right), right)

    def _habit(self, value: str, word: str, usual: str) -> Habit | None:
        """None where the place in a sentence, or the whole value's case, explains the word's."""
        if word.lower() != usual.lower():
            is_bare = word.isascii() and word[0].isupper() == usual[0].isupper()
            return _ACCENTS if is_bare and word.isupper() == usual.isupper() else None
        if value.isupper() or usual.isupper() or (word.isupper() and usual.islower()):
            return None
        if word[1:] != usual[1:]:
            return None if word.isupper() and usual.istitle() else _INNER_CAPITALS
        is_name = self._is_titled and len(word) > 3
        return _FIRST_CAPITAL if is_name and word.islower() else None

    @cached_property
    def _tokens(self) -> pl.DataFrame:
        return _tokens(self.column.values)

    @cached_property
    def _forms(self) -> pl.DataFrame:
        """Each way that a word is written, the most used first."""
        weights = evidence(self.column.counts)[self._tokens["at"].to_numpy()]
        forms = self._tokens.with_columns(weight=weights).group_by("word", "plain")
        found = forms.agg(pl.col("weight").sum(), values=pl.col("at").n_unique())
        return found.sort("weight", "word", descending=True)

    @cached_property
    def _is_titled(self) -> bool:
        """Whether its longer words nearly always begin with a capital."""
        forms = self._forms.filter(pl.col("word").str.len_chars() > 3)
        lower = forms.filter(pl.col("word").str.contains("^[a-z]"))
        is_prose = self.column.content == Content.PROSE
        return not is_prose and float(lower["weight"].sum()) < 0.1 * float(forms["weight"].sum())


def _tokens(values: pl.Series) -> pl.DataFrame:
    tokens = tokens_of(values).filter(pl.col("word").str.len_bytes() > 2)
    return tokens.with_columns(plain=unaccented(tokens["word"]))


def find(profile: TableProfile) -> list[WordVariants]:
    return [WordVariants(column) for column in profile.columns if column.content in WORDS]
