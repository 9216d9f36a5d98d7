"""Mends an unlisted word to one of the column's language that is a single slip away."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from cellsift.support.arrays import Ints
from cellsift.values.lexicon import LONGEST, load_lexicon
from cellsift.values.spelling import corrections, recased, spell, vocabulary_of
from cellsift.values.texts import Texts
from cellsift.values.typos import edit_between

_WORDS = re.compile(rf"(?<![^\W\d_])[^\W\d_]{{4,{LONGEST - 1}}}(?![^\W\d_])")
_MOST_WAYS = 3
_RIVAL = 0.05
"""A word is no rival to one that explains the slip more than twenty times as well."""


def listed_words(values: pl.Series) -> tuple[Ints, Ints]:
    """For each value, how many of its words are in the English word list, and how many not."""
    texts = Texts(values)
    owners, _, _, hashes = texts.words(3, LONGEST)
    listed = load_lexicon().holds(hashes)
    size = len(values)
    return np.bincount(owners[listed], minlength=size), np.bincount(owners[~listed], minlength=size)


def word_mends(values: Sequence[str], language: str) -> Iterator[tuple[int, list[str]]]:
    """For each value with such mends: its position and the likeliest few."""
    words = [(at, word) for at, value in enumerate(values) for word in _WORDS.finditer(value)]
    if not words:
        return
    vocabulary = vocabulary_of(language)
    is_odd = vocabulary.frequency(spell([word[0] for _, word in words]).hashes) == 0
    odd = [words[at] for at in np.flatnonzero(is_odd).tolist()]
    found: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for place, meant, frequency in corrections([word[0] for _, word in odd], language):
        at, word = odd[place]
        mended = values[at][: word.start()] + _cased(meant, word[0]) + values[at][word.end() :]
        found[at][mended] = frequency * edit_between(meant, word[0].lower()).chance
    for at, ways in found.items():
        best = sorted(ways, key=ways.__getitem__, reverse=True)[:_MOST_WAYS]
        yield at, [text for text in best if ways[text] > _RIVAL * ways[best[0]]]


def _cased(word: str, written: str) -> str:
    """The slip may have hit the case too, as in `oNrth` or `SCrHOOL`."""
    capitals = sum(map(str.isupper, written))
    return recased(word, "A" if 2 * capitals > len(written) else "Aa" if capitals else "a")
