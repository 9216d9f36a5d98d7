"""A word written with other capitals or accents, or shorter, than the column usually has it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.checks.blemish import WEAKEST
from cellsift.checks.habit import Habit
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.content import WORDS, Content, names_people
from cellsift.profile.table import TableProfile
from cellsift.profile.words import tokens_of
from cellsift.representation.column import Column
from cellsift.support.wording import counted, quote
from cellsift.values.spelling import replace_word
from cellsift.values.variants import FULL_FORMS, unaccented

_INNER_CAPITALS = Habit(0.85, 0.2)
_SLIPPED_SHIFT = Habit(0.9, 0.5)
_FIRST_CAPITAL = Habit(0.8, 0.1)
_ACCENTS = Habit(0.75, 0.1)
_SHORT_FORM = Habit(0.75, 0.03)
_CARE = Habit(1, 0.03)
"""In a column where many values have such a word, nobody was keeping to one way."""
_SURNAME = re.compile("(Mac|De|Di|Du|La|Le|Van)[A-Z][a-z]")
"""MacKenzie and Mackenzie are both right."""
_SHORT_FORMS = {
    short: full for short, full in FULL_FORMS.items() if len(short) > 2 and full != "and"
}


@dataclass(frozen=True, eq=False)
class WordVariants(ValueRule):
    kind = "word_variants"
    error_kind = "format"
    is_general = True

    def sentence(self) -> str:
        return f"each word of {self.column.name} is written in one way"

    def violations(self, column: Column) -> Iterator[Violation]:
        found = self._own if column.is_reference else self._among(column.values)
        if found:
            care = _CARE.strength(len(self.column.values) + 100, len(self._own))
            found = [each._replace(strength=each.strength * care) for each in found]
        return (each for each in found if each.strength >= WEAKEST)

    @cached_property
    def _own(self) -> list[Violation]:
        if not self._forms["plain"].is_duplicated().any():
            return []
        return self._judge(self.column.values, self.column.words.tokens, self._forms)

    def _among(self, values: pl.Series) -> list[Violation]:
        tokens = tokens_of(values)
        forms = _with_plain(tokens.select("word").unique())
        forms = forms.join(self._forms.drop("plain"), on="word", how="left").fill_null(1)
        return self._judge(values, tokens, forms)

    def _judge(
        self, values: pl.Series, tokens: pl.DataFrame, forms: pl.DataFrame
    ) -> list[Violation]:
        usual = self._forms.unique("plain", keep="first").filter(pl.col("uses") > 1)
        odd = forms.join(usual, on="plain", suffix="_usual").filter(
            pl.col("word") != pl.col("word_usual")
        )
        found = []
        columns = ("at", "word", "weight", "word_usual", "weight_usual", "uses_usual")
        rows = tokens.join(odd, on="word").sort("at", "word").select(columns)
        for at, word, weight, right, usual_weight, uses in rows.iter_rows():
            habit = self._habit(values[at], word, right)
            if habit and (strength := habit.strength(usual_weight, weight)) >= WEAKEST:
                times = counted(uses, "time")
                reason = f"{quote(word)} is written {quote(right)} {times} in this column"
                found.append(
                    Violation(at, strength, reason, replace_word(values[at], word, right), right)
                )
        return found

    def _habit(self, value: str, word: str, usual: str) -> Habit | None:
        """None where the place in a sentence, or the whole value's case, explains the word's."""
        is_cased_alike = (
            word[0].isupper() == usual[0].isupper() and word.isupper() == usual.isupper()
        )
        if word.lower() in _SHORT_FORMS and usual.lower() != word.lower():
            return _SHORT_FORM if is_cased_alike and self.column.content != Content.PROSE else None
        if word.lower() != usual.lower():
            is_bare = word.isascii() and not usual.isascii() and not names_people(self.column)
            return _ACCENTS if is_bare and is_cased_alike else None
        if usual.istitle() and (word.swapcase() == usual or word[:2].isupper() != word.isupper()):
            return _SLIPPED_SHIFT
        if word.isupper() or usual.isupper():
            return None
        if word[1:] != usual[1:]:
            return None if _SURNAME.match(word) or _SURNAME.match(usual) else _INNER_CAPITALS
        return _FIRST_CAPITAL if self._is_titled and len(word) > 3 and word.islower() else None

    @cached_property
    def _forms(self) -> pl.DataFrame:
        """Each way that a word is written, the most used first."""
        words = self.column.words
        forms = words.tokens.with_columns(weight=words.token_weights).group_by("word")
        found = _with_plain(forms.agg(pl.col("weight").sum(), uses=pl.len()))
        return found.sort("weight", "word", descending=True)

    @cached_property
    def _is_titled(self) -> bool:
        """Whether its longer words nearly always begin with a capital."""
        forms = self._forms.filter(pl.col("word").str.len_chars() > 3)
        is_lower = forms["word"].str.contains("^[a-z]").to_numpy()
        weights, is_prose = forms["weight"].to_numpy(), self.column.content == Content.PROSE
        return not is_prose and bool(weights @ is_lower < 0.1 * weights.sum())


def _with_plain(forms: pl.DataFrame) -> pl.DataFrame:
    forms = forms.filter(pl.col("word").str.len_bytes() > 2)
    return forms.with_columns(plain=unaccented(forms["word"]).replace(_SHORT_FORMS))


def find(profile: TableProfile) -> list[WordVariants]:
    return [WordVariants(column) for column in profile.columns if column.content in WORDS]
