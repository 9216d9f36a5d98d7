"""A list of English words and names, and what a slip of the finger does to one."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cellsift.support.arrays import Floats, Hashes, Ints, Mask
from cellsift.support.hashing import combine
from cellsift.values.texts import Texts, powers
from cellsift.weights import load_weights

SHORTEST, LONGEST = 3, 20
WHOLE, SHORTENED = 0, 1
"""The two sets in the filter: the words, and the words less one letter."""

_POWERS = powers(LONGEST)


class Spellings:
    """Words as a padded matrix of lower-case characters, and the hashes of their variants."""

    def __init__(self, texts: Texts, starts: Ints, lengths: Ints) -> None:
        width = int(lengths.max(initial=SHORTEST))
        self.inside = np.arange(width) < lengths[:, None]
        places = starts[:, None] + np.arange(width)
        self.letters = texts.folded.take(places, mode="clip") * self.inside
        self.lengths = lengths
        self._powers = _POWERS[:width]
        self._sums = np.cumsum(self.letters * self._powers, axis=1)
        self.hashes = self._sums[:, -1]

    def words(self) -> np.ndarray:
        return self.letters.astype(np.uint32).view(f"U{len(self._powers)}")[:, 0]

    def shortened(self) -> Hashes:
        """The hash of each word less each of its letters."""
        moved = np.zeros_like(self._sums)
        moved[:, :-1] = self.letters[:, 1:] * self._powers[:-1]
        after = np.cumsum(moved[:, ::-1], axis=1)[:, ::-1]
        return self._sums - self.letters * self._powers + after

    def swapped(self) -> Hashes:
        """The hash of each word with each two adjacent letters exchanged."""
        steps = np.diff(self.letters, axis=1) * np.diff(self._powers)
        return self.hashes[:, None] - steps

    def trigrams(self) -> Ints:
        """Each letter with its two neighbours, as a number in base 27."""
        ranks = np.clip(self.letters.astype(np.intp) - (ord("a") - 1), 0, 26)
        edged = np.pad(ranks, ((0, 0), (1, 1)))
        return (edged[:, :-2] * 27 + edged[:, 1:-1]) * 27 + edged[:, 2:]


def filter_places(hashes: Hashes, subset: int, size: int) -> list[Ints]:
    """The bits that stand for each hash in a Bloom filter of `size` bits, a power of two."""
    places: list[Ints] = []
    for _ in range(4):
        hashes = combine(hashes, subset + 1)
        places.append((hashes >> np.uint64(65 - size.bit_length())).view(np.int64))
    return places


def filter_holds(bits: Ints, hashes: Hashes, subset: int = WHOLE) -> Mask:
    places = filter_places(hashes, subset, 8 * len(bits))
    return np.bitwise_and.reduce([bits.take(at >> 3) >> (at & 7) for at in places]) & 1 == 1


@dataclass(frozen=True, eq=False)
class Lexicon:
    bits: Ints
    surprises: Floats
    """How unlikely each letter trigram is in English."""

    def holds(self, hashes: Hashes, subset: int = WHOLE) -> Mask:
        return filter_holds(self.bits, hashes, subset)

    def is_one_slip_away(self, words: Spellings) -> Mask:
        """Whether a letter added, dropped or exchanged turns a listed word into each of these."""
        added = (self.holds(words.shortened()) & words.inside).any(axis=1)
        swapped = (self.holds(words.swapped()) & words.inside[:, 1:]).any(axis=1)
        return added | swapped | self.holds(words.hashes, SHORTENED)

    def surprise(self, words: Spellings) -> Floats:
        return (self.surprises.take(words.trigrams()) * words.inside).max(axis=1)


@cache
def load_lexicon() -> Lexicon:
    arrays = load_weights("lexicon")
    return Lexicon(arrays["bits"], arrays["surprises"])
