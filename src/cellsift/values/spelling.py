"""Which words exist, how common they are in a language, and which are one slip from another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.support.arrays import Floats, Hashes, Ints, Mask
from cellsift.values.lexicon import LONGEST, Spellings, filter_holds, load_lexicon
from cellsift.values.texts import Texts, powers
from cellsift.weights import load_weights

LANGUAGES = {
    "en": "English",
    "de": "German",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "nl": "Dutch",
    "pt": "Portuguese",
    "ru": "Russian",
}
_POWERS = powers(LONGEST + 2)
_SCREEN_BITS = 20
_BLOCK = 128


def spell(words: Sequence[str] | pl.Series) -> Spellings:
    """Each of one or more words as letters and a hash, whatever its case."""
    texts = Texts(pl.Series(words, dtype=pl.String))
    return Spellings(texts, texts.starts + 1, np.minimum(texts.lengths, LONGEST))


def short_hashes(hashes: Hashes) -> Ints:
    """The high half, which depends on every letter."""
    return (hashes >> np.uint64(32)).astype(np.uint32)


def is_listed(words: Spellings) -> Mask:
    """Whether each is a word, a name or a place in any language that the table knows."""
    return filter_holds(load_weights("spelling")["listed"], words.hashes)


def is_familiar(words: Spellings, language: str | None) -> Mask:
    """Whether each is in a desk dictionary of English, or among a language's common words."""
    familiar = load_lexicon().holds(words.hashes)
    return familiar | (vocabulary_of(language or "en").frequency(words.hashes) > 0)


class Correction(NamedTuple):
    at: int
    """The place of the word that it corrects."""
    word: str
    """In lower case."""
    frequency: float


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words of a language or of a column, each with its share of the running text."""

    hashes: Ints
    """Ascending."""
    frequencies: Floats
    alphabet: Hashes

    @staticmethod
    def of(words: Spellings, frequencies: Floats) -> "Vocabulary":
        hashes, firsts = np.unique(short_hashes(words.hashes), return_index=True)
        letters, counts = np.unique(words.letters[words.inside], return_counts=True)
        commonest = letters[np.argsort(-counts, kind="stable")[:36]]
        return Vocabulary(hashes, frequencies[firsts].astype(np.float32), commonest)

    def frequency(self, hashes: Hashes) -> Floats:
        """0 for a word that it lacks."""
        keys = short_hashes(hashes)
        places = np.searchsorted(self.hashes, keys) % len(self.hashes)
        return self.frequencies[places] * (self.hashes[places] == keys)

    def corrections(self, words: Sequence[str]) -> list[Correction]:
        """Its words that are a letter added, dropped, changed or exchanged from each of these.

        Words in order of length are searched fastest.
        """
        return [
            each._replace(at=start + each.at)
            for start in range(0, len(words), _BLOCK)
            for each in self._corrections([word.lower() for word in words[start : start + _BLOCK]])
        ]

    def _corrections(self, words: list[str]) -> list[Correction]:
        spelt, found = spell(words), set()
        letters = np.pad(spelt.letters, ((0, 0), (0, 1)))
        weights, next_weights = _POWERS[: letters.shape[1]], _POWERS[1 : letters.shape[1] + 1]
        staying = np.cumsum(letters * weights, axis=1) - letters * weights
        moving = np.cumsum((letters * next_weights)[:, ::-1], axis=1)[:, ::-1]
        new = weights[:, None] * self.alphabet
        # By the number of letters taken out and put in: hashes as words by places by letters.
        edits = {
            (0, 1): (staying + moving)[:, :, None] + new,
            (1, 1): (spelt.hashes[:, None] - letters * weights)[:, :, None] + new,
            (1, 0): spelt.shortened()[:, :, None],
            (2, 2): spelt.swapped()[:, :, None],
        }
        for (taken, put), hashes in edits.items():
            slots = (hashes >> np.uint64(64 - _SCREEN_BITS)).view(np.int64)
            screened = np.flatnonzero(self._screen.take(slots))
            hits = screened[self.frequency(hashes.ravel()[screened]) > 0]
            for at, place, letter in np.column_stack(np.unravel_index(hits, hashes.shape)).tolist():
                word = words[at]
                if place + taken <= len(word):
                    middle = ("", chr(self.alphabet[letter]), word[place : place + 2][::-1])[put]
                    found.add((at, word[:place] + middle + word[place + taken :]))
        pairs = sorted((at, word) for at, word in found if word != words[at])
        if not pairs:
            return []
        frequencies = self.frequency(spell([word for _, word in pairs]).hashes).tolist()
        return [Correction(*pair, each) for pair, each in zip(pairs, frequencies, strict=True)]

    @cached_property
    def _screen(self) -> Mask:
        screen = np.zeros(1 << _SCREEN_BITS, np.bool_)
        screen[self.hashes >> (32 - _SCREEN_BITS)] = True
        return screen


@cache
def vocabulary_of(language: str) -> Vocabulary:
    arrays = load_weights("spelling")
    hashes, bits, alphabet = (arrays[f"{language}_{part}"] for part in ("words", "bits", "letters"))
    return Vocabulary(hashes, np.exp2(bits / np.float32(-8)), alphabet)


def corrections(words: Sequence[str], language: str = "en") -> list[Correction]:
    """The common words of a language that are one slip from each of these."""
    found = vocabulary_of(language).corrections(words)
    # Of the hundreds of edits tried on a word, one may share a common word's short hash.
    listed = is_listed(spell([each.word for each in found])) if found else ()
    return list(compress(found, listed))


def language_of(words: Spellings, counts: Floats) -> str | None:
    """The language in which these words are likeliest; None if most are in no language."""
    floor = 1e-8
    best, best_score = None, 0.0
    for language in LANGUAGES:
        frequencies = vocabulary_of(language).frequency(words.hashes)
        covered = np.average(frequencies > 0, weights=counts)
        score = np.average(np.log1p(frequencies / floor), weights=counts)
        if covered > 0.4 and score > best_score:
            best, best_score = language, score
        if covered > 0.95:
            break
    return best


def recased(word: str, like: str) -> str:
    """A lower-case word in the case of another."""
    if like.isupper():
        return word.upper()
    return word.capitalize() if like[:1].isupper() else word


def replace_word(text: str, old: str, new: str) -> str:
    return re.sub(r"[^\W_]+", lambda word: new if word[0] == old else word[0], text)
