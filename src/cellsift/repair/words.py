"""Mends an unlisted word to an English one that is a single slip away."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

import numpy as np
import polars as pl

from cellsift.support.arrays import Ints
from cellsift.values.lexicon import LONGEST, SHORTENED, Spellings, load_lexicon
from cellsift.values.texts import Texts, powers

_SHORTEST = 4
_MOST_WAYS = 3
_LETTERS = np.frombuffer(ascii_lowercase.encode(), np.uint8).astype(np.uint64)


def listed_words(values: pl.Series) -> tuple[Ints, Ints]:
    """For each value, how many of its words are in the English word list, and how many not."""
    texts = Texts(values)
    owners, _, _, hashes = texts.words(3, LONGEST)
    listed = load_lexicon().holds(hashes)
    size = len(values)
    return np.bincount(owners[listed], minlength=size), np.bincount(owners[~listed], minlength=size)


def word_mends(values: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """For each value with one to three such mends: its position and the mended values."""
    texts, lexicon = Texts(pl.Series(values, dtype=pl.String)), load_lexicon()
    owners, starts, lengths, hashes = texts.words(_SHORTEST, LONGEST - 1)
    odd = ~lexicon.holds(hashes) & (texts.sizes > texts.lengths)[owners]
    owners, starts, lengths = owners[odd], starts[odd], lengths[odd]
    words = Spellings(texts, starts, lengths)
    offsets = (starts - texts.starts[owners] - 1).tolist()
    found: dict[int, dict[str, None]] = {}

    def add(word: int, place: int, removed: int, letter: str = "") -> None:
        value, at = values[owners[word]], offsets[word] + place
        if removed == 2:
            letter = value[at + 1] + value[at]
        elif letter and _wants_capital(value[offsets[word] :][: lengths[word]], place, value):
            letter = letter.upper()
        found.setdefault(int(owners[word]), {})[value[:at] + letter + value[at + removed :]] = None

    for word, place in np.argwhere(lexicon.holds(words.shortened()) & words.inside).tolist():
        add(word, place, 1)
    for word, place in np.argwhere(lexicon.holds(words.swapped()) & words.inside[:, 1:]).tolist():
        add(word, place, 2)
    short = np.flatnonzero(lexicon.holds(words.hashes, SHORTENED))
    for at, place, letter in np.argwhere(lexicon.holds(_lengthened(words, short))).tolist():
        if place <= lengths[short[at]]:
            add(short[at], place, 0, ascii_lowercase[letter])
    return ((owner, list(ways)) for owner, ways in found.items() if len(ways) <= _MOST_WAYS)


def _wants_capital(word: str, place: int, value: str) -> bool:
    return word.isupper() or (place == 0 and word.islower() and not value.islower())


def _lengthened(words: Spellings, chosen: np.ndarray) -> np.ndarray:
    """The hash of each chosen word with each letter put in at each place."""
    letters = np.pad(words.letters[chosen], ((0, 0), (0, 1)))
    weights = powers(letters.shape[1] + 1)
    staying = np.cumsum(letters * weights[:-1], axis=1) - letters * weights[:-1]
    moving = np.cumsum((letters * weights[1:])[:, ::-1], axis=1)[:, ::-1]
    return (staying + moving)[:, :, None] + weights[:-1, None] * _LETTERS
