"""Many texts as one array of characters, so that signals need no loop over values."""

from functools import cache, cached_property

import numpy as np
import polars as pl

from cellsift.support.arrays import Floats, Hashes, Ints
from cellsift.support.hashing import combine

EDGE, DIGIT, LOWER, UPPER, SPACE, OTHER_SYMBOL = range(6)
PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\t\n"
"""Each of these is a class of its own, numbered on from `OTHER_SYMBOL`."""
POINT = OTHER_SYMBOL + 1 + PUNCTUATION.index(".")
CLASS_COUNT = OTHER_SYMBOL + 1 + len(PUNCTUATION)
SLOTS = 6
"""How many of a text's numbers are read."""

_HEAD, _TAIL = 150, 10
_BASE = 0x9E3779B97F4A7C15
_MAX_DIGITS = 9


def powers(count: int, base: int = _BASE) -> Hashes:
    """The weights of a polynomial hash, modulo 2**64."""
    factors = np.full(count, base, np.uint64)
    return np.cumprod(factors, out=factors)


_PLACE_WEIGHTS = powers(_HEAD + _TAIL + 2)


@cache
def _alphabet(size: int) -> tuple[Ints, Hashes]:
    """The class and the lower-case form of the first `size` code points."""
    points = np.arange(size, dtype=np.uint32)
    points[0xD800:0xE000] = 0xFFFD
    characters = points.view("U1")
    classes = np.full(size, OTHER_SYMBOL, np.uint8)
    # Letters with no case, and the marks and vowel signs that join letters, count as lower case.
    classes[np.strings.isalpha(characters)] = LOWER
    for start, stop in ((0x300, 0x370), (0x591, 0x5BE), (0x64B, 0x660), (0x900, 0xE4F)):
        classes[start:stop] = LOWER
    upper = np.strings.isupper(characters)
    classes[upper] = UPPER
    classes[np.strings.isdecimal(characters)] = DIGIT
    classes[[0, ord(" ")]] = EDGE, SPACE
    classes[[ord(mark) for mark in PUNCTUATION]] = np.arange(OTHER_SYMBOL + 1, CLASS_COUNT)
    points[upper] = np.strings.lower(characters[upper]).view(np.uint32)
    points[classes == DIGIT] = ord("0")
    return classes, points.astype(np.uint64)


def class_of(point: int) -> int:
    classes, _ = _alphabet(128 if point < 128 else 0x10000)
    return int(classes[min(point, len(classes) - 1)])


class Runs:
    """Stretches of one class. Each text's runs begin with its edge."""

    def __init__(self, classes: Ints, text_starts: Ints) -> None:
        changes = np.empty(len(classes), np.bool_)
        np.not_equal(classes[1:], classes[:-1], out=changes[1:])
        changes[text_starts] = True
        self.starts = np.flatnonzero(changes)
        self.classes = classes[self.starts]
        self.firsts = np.flatnonzero(self.classes == EDGE)
        """The run at which each text begins."""

    @cached_property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.firsts)), np.diff(self.firsts, append=len(self.starts)))

    def hashes(self, symbols: Ints) -> Hashes:
        """A hash of each text's sequence of `symbols`, one symbol a run."""
        places = np.arange(len(symbols)) - self.firsts.take(self.owners)
        return np.add.reduceat(_PLACE_WEIGHTS.take(places) * symbols.astype(np.uint64), self.firsts)


class Texts:
    """Each text is preceded by an edge character; very long ones lose their middle."""

    def __init__(self, series: pl.Series) -> None:
        self.series = series
        self.lengths = series.str.len_chars().to_numpy().astype(np.intp)
        self.clipped = series
        if self.lengths.max(initial=0) > _HEAD + _TAIL:
            ends = series.str.head(_HEAD) + series.str.tail(_TAIL)
            self.clipped = ends.zip_with(pl.Series(self.lengths > _HEAD + _TAIL), series)
        self.sizes = np.minimum(self.lengths, _HEAD + _TAIL) + 1
        self.starts = np.cumsum(self.sizes) - self.sizes
        joined = "\0" + self.clipped.str.join("\0").item()
        self.is_ascii = joined.isascii()
        self.points = np.frombuffer(joined.encode("utf-32-le"), np.uint32).astype(np.intp)
        if np.count_nonzero(self.points) != len(self.points) - len(series):
            self.points[self.points == 0] = 1
            self.points[self.starts] = 0
        classes, self._folded = _alphabet(128 if self.is_ascii else 0x10000)
        self.classes = classes.take(self.points, mode="clip")
        self.runs = Runs(self.classes, self.starts)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def folded(self) -> Hashes:
        """The characters in lower case, with every digit as 0."""
        return self._folded.take(self.points, mode="clip")

    @cached_property
    def run_lengths(self) -> Ints:
        return np.diff(self.runs.starts, append=len(self.points))

    @cached_property
    def shapes(self) -> dict[str, Hashes]:
        """Ways to say what a text looks like, from the finest to the coarsest."""
        runs = self.runs
        wordy = (runs.classes == UPPER) | (runs.classes == SPACE)
        outline = Runs(np.where(wordy, LOWER, runs.classes), runs.firsts)
        ends = self.starts + self.sizes - 1
        first, second = (self._point(np.minimum(self.starts + step, ends)) for step in (1, 2))
        last, before = self._point(ends), self._point(np.maximum(ends - 1, self.starts))
        return {
            "pattern": runs.hashes(runs.classes + CLASS_COUNT * self.run_lengths),
            "shape": runs.hashes(runs.classes),
            "outline": outline.hashes(outline.classes),
            "symbols": np.bitwise_or.reduceat(
                np.uint64(1) << runs.classes.astype(np.uint64), runs.firsts
            ),
            "length": self.lengths.astype(np.uint64),
            "prefix": combine(first, second),
            "suffix": combine(last, before),
        }

    @cached_property
    def slots(self) -> Floats:
        """The first numbers in each text, texts by `SLOTS`; -1 where a text has fewer."""
        slots = np.full((len(self), SLOTS), -1.0)
        runs = np.flatnonzero(self.runs.classes == DIGIT)
        if not len(runs):
            return slots
        starts, lengths = self.runs.starts[runs], self.run_lengths[runs]
        numbers = np.zeros(len(runs))
        for place in range(min(lengths.max(), _MAX_DIGITS)):
            # ASCII, Arabic and full-width digits all keep their value in the low four bits.
            digits = self.points.take(starts + place, mode="clip") & 15
            numbers = np.where(place < lengths, numbers * 10 + digits, numbers)
        dotted = (np.diff(runs) == 2) & (self.classes[starts[1:] - 1] == POINT)
        # One point makes a fraction; more make a date, a version or an address.
        chain = np.pad(dotted, 1)
        fractions = np.flatnonzero(dotted & ~chain[:-2] & ~chain[2:]) + 1
        places = np.minimum(lengths[fractions], _MAX_DIGITS)
        numbers[fractions - 1] += numbers[fractions] / 10.0**places
        numbers, owners = (
            np.delete(numbers, fractions),
            self.runs.owners[np.delete(runs, fractions)],
        )
        counts = np.bincount(owners, minlength=len(self))
        ranks = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
        early = ranks < SLOTS
        slots[owners[early], ranks[early]] = numbers[early]
        return slots

    @cached_property
    def letter_sums(self) -> Hashes:
        """The same for any order of a text's characters."""
        return np.add.reduceat(self.points * self.points, self.starts).view(np.uint64)

    def words(self, shortest: int, longest: int) -> tuple[Ints, Ints, Ints, Hashes]:
        """The owner, start, length and case-blind hash of each run of letters."""
        letters = (self.runs.classes == LOWER) | (self.runs.classes == UPPER)
        bounds = np.flatnonzero(np.diff(letters, prepend=False, append=False))
        positions = np.append(self.runs.starts, len(self.points))
        starts, stops = positions[bounds[::2]], positions[bounds[1::2]]
        kept = np.flatnonzero((stops - starts >= shortest) & (stops - starts <= longest))
        starts, stops = starts[kept], stops[kept]
        owners = self.runs.owners[bounds[::2][kept]]
        if not len(kept):
            return owners, starts, starts, np.empty(0, np.uint64)
        sums = np.cumsum(self.folded * powers(len(self.points)))
        back = powers(len(self.points), pow(_BASE, -1, 1 << 64))
        hashes = (sums[stops - 1] - sums[starts - 1]) * back[starts - 1]
        return owners, starts, stops - starts, hashes

    def _point(self, positions: Ints) -> Hashes:
        return self.points.take(positions).view(np.uint64)
