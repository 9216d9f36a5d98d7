"""Words that exist in no language, and are one slip from a word of the column or its language.

Each such word is either a slip or a name that no list has. The odds follow Kernighan, Church and
Gale's noisy channel, with both rates taken from the column: where many words are unlisted, one
more is no surprise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cellsift.checks.blemish import WEAKEST
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.content import WORDS, names_people
from cellsift.profile.table import TableProfile
from cellsift.profile.words import Words
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Ints
from cellsift.support.wording import quote
from cellsift.values.lexicon import load_lexicon
from cellsift.values.spelling import (
    LANGUAGES,
    corrections,
    is_familiar,
    recased,
    replace_word,
    spell,
    vocabulary_of,
)
from cellsift.values.typos import edit_between

_SHORTEST = 4
_CERTAINTY = 0.95
_SLIP_RATE, _UNLISTED_RATE, _PRIOR_WORDS = 0.002, 0.02, 200
"""The shares of slips and of unlisted words that are expected, and the words that is worth."""
_FOREIGN = 0.2
"""What a rare or foreign word counts for among the unlisted ones, which come with such words."""
_LETTER_CHOICES = 9
_LANGUAGE_WORDS = 30_000
_RELATIVES = {True: 0.004, False: 0.15}
"""How many unlisted relatives a common word has, and how many a name or a term."""
_MOST_EXAMINED = 600
"""Among more unlisted words than this, only a long one could be told for a slip."""


class _Suspect(NamedTuple):
    word: int
    ratio: float
    """How much likelier its spelling is as a slip than as an unlisted word."""
    right: str | None
    """None where two words are about as likely."""
    is_in_column: bool


@dataclass(frozen=True, eq=False)
class Misspellings(ValueRule):
    kind = "spelling"
    error_kind = "typo"
    is_general = True

    def sentence(self) -> str:
        return f"the words of {self.column.name} are spelt right"

    def violations(self, column: Column) -> Iterator[Violation]:
        if not len(self._words):
            return
        if column.is_reference:
            words, suspects = self._words, self._own_suspects
        else:
            words = Words(column.values, np.ones(len(column.values)))
            suspects = self._suspects(words) if len(words) else []
        if not suspects:
            return
        places = np.full(len(words), -1)
        places[[each.word for each in suspects]] = np.arange(len(suspects))
        tokens = np.flatnonzero(places[words.codes] >= 0)
        odds = self._prior_odds * self._fitting(words, tokens)
        odds *= np.array([each.ratio for each in suspects])[places[words.codes[tokens]]]
        strengths = _CERTAINTY * odds / (1 + odds)
        found: dict[int, Violation] = {}
        for place in np.argsort(-strengths, kind="stable")[: np.sum(strengths >= WEAKEST)].tolist():
            at, written = words.tokens.row(int(tokens[place]))
            suspect, strength = suspects[places[words.codes[tokens[place]]]], strengths[place]
            if not (written.islower() or written.istitle() or written.isupper()):
                continue
            right = self._as_written(suspect, written)
            if at not in found:
                expected = right and replace_word(column.values[at], written, right)
                reason = self._reason(written, right, suspect.is_in_column)
                found[at] = Violation(at, float(strength), reason, expected)
            elif strength >= 0.5 and right and (mended := found[at].expected):
                found[at] = found[at]._replace(expected=replace_word(mended, written, right))
        yield from found.values()

    @property
    def _words(self) -> Words:
        return self.column.words

    @cached_property
    def _own_suspects(self) -> list[_Suspect]:
        return self._suspects(self._words)

    @cached_property
    def _prior_odds(self) -> float:
        """Slips to unlisted words in the column, by expectation-maximisation."""
        words, suspects = self._words, self._own_suspects
        ratios = np.array([each.ratio for each in suspects])
        strangeness = np.where(
            words.is_unlisted, 1, _FOREIGN * ~is_familiar(words.spellings, words.language)
        )
        unlisted = float(strangeness @ (words.lengths >= _SHORTEST))
        slips = 0.0
        for _ in range(5):
            names = unlisted - slips + _UNLISTED_RATE * _PRIOR_WORDS
            odds = (slips + _SLIP_RATE * (_PRIOR_WORDS + words.weights.sum() / 4)) / names
            slips = float(np.sum(odds * ratios / (1 + odds * ratios)))
        return odds

    @cached_property
    def _shortest(self) -> int:
        """The length from which words are examined."""
        lengths = np.sort(self._words.lengths[self._words.is_unlisted])
        return max(
            _SHORTEST, int(lengths[-_MOST_EXAMINED]) + 1 if len(lengths) > _MOST_EXAMINED else 0
        )

    def _suspects(self, words: Words) -> list[_Suspect]:
        own = self._words
        odd = np.flatnonzero(words.is_unlisted & (words.lengths >= self._shortest))
        odd = odd[np.argsort(words.lengths[odd], kind="stable")]
        if not len(odd):
            return []
        texts = words.distinct.gather(odd).to_list()
        total = own.weights.sum()
        uses = np.maximum(own.vocabulary.frequency(words.spellings.hashes[odd]) * total, 1)
        # Each right word's share of the text, and the number of words that it was one of.
        rights: list[dict[str, tuple[float, int]]] = [{} for _ in texts]
        common = set()
        for at, right, share in corrections(texts, own.language) if own.language else ():
            rights[at][right] = share, _LANGUAGE_WORDS
            common.add(right)
        in_column = set()
        for at, right, share in own.vocabulary.corrections(texts):
            # The column speaks for a word by as much as it uses it more.
            if (lead := share * total - uses[at]) > 0.01:
                rights[at][right] = lead / (total + _PRIOR_WORDS), len(own) + _PRIOR_WORDS
                in_column.add(right)
        # A word that is often used is seldom a slip; one with letters that English never joins is.
        weights = 1 / uses**3
        if own.language == "en":
            weights *= np.exp(load_lexicon().surprise(spell(texts)) / 2)
        suspects = []
        for word, text, found, weight in zip(odd.tolist(), texts, rights, weights, strict=True):
            ways = {right: _ratio(text, right, *found[right], right in common) for right in found}
            if ways:
                best, ratio = max(ways, key=ways.__getitem__), sum(ways.values())
                sure = best if ways[best] > 0.6 * ratio else None
                suspects.append(_Suspect(word, ratio * weight, sure, best in in_column))
        return suspects

    def _fitting(self, words: Words, tokens: Ints) -> Floats:
        """Less than 1 for a word whose value has others that are foreign to the column."""
        is_known = self._words.vocabulary.frequency(words.spellings.hashes) > 0
        is_known &= ~words.is_unlisted
        if self._words.language:
            is_known = vocabulary_of(self._words.language).frequency(words.spellings.hashes) > 0
        is_long = (words.lengths >= _SHORTEST)[words.codes]
        others = np.bincount(words.owners, is_long)[words.owners[tokens]] - 1
        known = np.bincount(words.owners, is_long & is_known[words.codes])[words.owners[tokens]]
        return ((known + 1) / (others + 1)) ** 2

    def _as_written(self, suspect: _Suspect, written: str) -> str | None:
        """The right word in the wrong one's case, unless that has lost its first letter."""
        if suspect.right and suspect.is_in_column and suspect.right[1:] == written:
            own = self._words
            return own.tokens["word"][int(own.firsts[own.distinct.index_of(suspect.right)])]
        return suspect.right and recased(suspect.right, written)

    def _reason(self, written: str, right: str | None, is_in_column: bool) -> str:
        if right is None:
            return f"{quote(written)} is no known word, and is one slip from several"
        right = quote(right)
        if is_in_column or self._words.language is None:
            return f"{quote(written)} is no known word, and is one slip from this column's {right}"
        language = LANGUAGES[self._words.language]
        return f"{quote(written)} is no known word, and is one slip from the {language} {right}"


def _ratio(written: str, right: str, share: float, words: int, is_common: bool) -> float:
    """An unlisted word comes about by chance, or as a relative of one of `words` others."""
    edit = edit_between(right, written)
    by_chance = _LETTER_CHOICES ** -(len(written) + 1.0)
    as_relative = edit.chance * edit.kinship * _RELATIVES[is_common] / words
    return share * edit.chance / (by_chance + as_relative)


def find(profile: TableProfile) -> list[Misspellings]:
    worded = (column for column in profile.columns if column.content in WORDS)
    return [Misspellings(column) for column in worded if not names_people(column)]
