"""Finds the slip of one character that makes a value read most like the rest of its column.

Two n-gram models judge each edit, one of characters and one of character classes. A value's own
n-grams are left out of the counts that judge it, so a typo cannot vouch for itself.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from cellsift.support.arrays import Floats, Hashes, Ints, Mask
from cellsift.values.shapes import pattern_of

DROP, SWAP, INSERT, REPLACE = range(4)
EDIT_FEATURES = ("letter_gain", "class_gain", "lead", "edits_digit", "edits_letter")
"""How much likelier each model finds the edited value; how far that leads the value's best other
edit; and what the character is that is dropped, moved or written."""

_ORDER = 5
_CONTEXT = _ORDER - 1
_SCORED = _ORDER + 1
_START, _END = "\2", "\3"
_GAP = "\0" * (_SCORED + 1)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SMOOTHING = np.float32(1.5)
# Log-probabilities are summed as integers, so that a sum does not depend on the batch.
_UNITS = 256
_KEPT = 3

# The edits tried at each site. Where a character is written, 1 takes it from the two characters
# on each side and 2 from the one on each side.
_KINDS = np.array([DROP, SWAP, INSERT, INSERT, REPLACE])
_FILLERS = np.array([0, 0, 1, 2, 1])
_LEFT = list(range(-_CONTEXT, 0))
# By kind of edit: where each character of the edited window comes from, relative to the site.
_SOURCES = np.array(
    [
        [*_LEFT, *range(1, _SCORED + 1)],
        [*_LEFT, 1, 0, *range(2, _SCORED)],
        [*_LEFT, 0, *range(_SCORED - 1)],
        [*_LEFT, *range(_SCORED)],
    ]
)
_WRITTEN = np.array([0, 2, 1, 1])
_REMOVED = np.array([1, 2, 0, 1])
# By order, place in the window and kind of edit: whether that n-gram was in the value already.
_UNTOUCHED = np.array(
    [
        [(at < 0) | (at - order >= _WRITTEN) for at in range(-_CONTEXT, _SCORED)]
        for order in range(_ORDER)
    ],
    dtype=np.float32,
)


def _joined(values: Sequence[str]) -> str:
    return _GAP + _START + (_END + _GAP + _START).join(values) + _END + _GAP


def _codes(text: str) -> Hashes:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)


class _Grams:
    """Hashed counts of n-grams. Arrays of codes run along their first axis."""

    def __init__(self, codes: Hashes, bits: int) -> None:
        self._shift = np.uint64(64 - bits)
        real = np.flatnonzero(codes)
        self._total = np.float32(len(real))
        self.counts = [
            np.bincount(slots[real], minlength=1 << bits).clip(max=2**15 - 1).astype(np.int16)
            for slots in self.slots(codes)
        ]

    def slot(self, hashes: Hashes) -> Ints:
        return (hashes >> self._shift).view(np.int64)

    def slots(self, codes: Hashes) -> list[Ints]:
        """For each order, the slot of the n-gram that ends at each place."""
        hashes = (codes + np.uint64(1)) * _MIX
        found = [self.slot(hashes)]
        for back in range(1, _ORDER):
            hashes[back:] ^= codes[:-back]
            hashes *= _MIX
            found.append(self.slot(hashes))
        return found

    def fit(self, codes: Hashes, own: Sequence[Floats] | Floats) -> Ints:
        """The log-probability of each code after the first few, which are only context."""
        chance: Floats = np.array(0.01, np.float32)
        context: Floats = np.array(self._total)
        for counts, slots, left_out in zip(self.counts, self.slots(codes), own, strict=True):
            seen = np.maximum(counts.take(slots[_CONTEXT - 1 :]) - left_out[_CONTEXT - 1 :], 0)
            chance = (np.minimum(seen[1:], context) + _SMOOTHING * chance) / (context + _SMOOTHING)
            context = seen[:-1]
        return (np.log(chance) * _UNITS).astype(np.int32) * (codes[_CONTEXT:] > ord(_START))


class NgramModel:
    def __init__(self, values: Sequence[str]) -> None:
        """`values` are distinct."""
        self._learned = set(values)
        text = _joined(values)
        self._codes = _codes(text)
        self._bits = max(12, (4 * (len(text) - len(_GAP) * len(values))).bit_length())
        self._letters = _Grams(self._codes, self._bits)
        self._classes = _Grams(_codes(pattern_of(text)), 14)

    def edits(self, values: Sequence[str]) -> Iterator[tuple[int, str, list[float]]]:
        """Up to three edits that make each value likelier: its position, text and features."""
        text = _joined(values)
        codes, classes = _codes(text), _codes(pattern_of(text))
        lengths = np.array([len(value) for value in values])
        spans = lengths + len(_GAP) + 2
        starts = np.cumsum(spans) - spans + len(_GAP) + 1
        learned = np.array([value in self._learned for value in values], np.float32)
        own = [np.append(np.repeat(learned, spans), np.zeros(len(_GAP), np.float32))] * _ORDER
        views = ((self._letters, codes), (self._classes, classes))
        fits = [np.append(np.zeros(_CONTEXT, int), grams.fit(seen, own)) for grams, seen in views]

        owner, site = _weak_sites(fits[0] + fits[1], starts, spans)
        owner, site, kind, written = self._tries(codes, owner, site)
        written_text = written.astype(np.uint32).tobytes().decode("utf-32-le")

        def gain(view: int, new: Hashes, tried: Ints) -> Floats:
            (grams, seen), at, how = views[view], site[tried], kind[tried]
            window = seen[at + _SOURCES.T[:, how]]
            window[_CONTEXT] = np.where(how >= INSERT, new[tried], window[_CONTEXT])
            after = grams.fit(window, _UNTOUCHED[:, :, how] * learned[owner[tried]]).sum(axis=0)
            sums = np.cumsum(fits[view])
            before = sums[at + _SCORED + _REMOVED[how] - _WRITTEN[how] - 1] - sums[at - 1]
            return (after - before) / _UNITS

        letter_gain = gain(0, written, np.arange(len(site)))
        hopeful = np.flatnonzero(letter_gain > -1)
        class_gain = gain(1, _codes(pattern_of(written_text)), hopeful)
        best, lead = _best(owner[hopeful], letter_gain[hopeful] + class_gain)
        kept = hopeful[best]
        gains = np.arcsinh(np.column_stack([letter_gain[kept], class_gain[best], lead]) / 3)
        chosen = np.column_stack([kept, owner[kept], kind[kept], (site - starts[owner])[kept]])
        for (at, index, how, offset), gained in zip(chosen.tolist(), gains.tolist(), strict=True):
            character = written_text[at] if how >= INSERT else values[index][offset]
            edited = _edited(values[index], how, offset, character)
            yield index, edited, [*gained, character.isdecimal(), character.isalpha()]

    def _between(self, codes: Hashes, left: Ints, right: Ints, reach: int) -> Ints:
        """The slot of what stands on both sides of a gap."""
        hashes = np.zeros(len(left), np.uint64)
        for step in range(reach):
            hashes = ((hashes ^ codes[left - step]) * _MIX ^ codes[right + step]) * _MIX
        return self._letters.slot(hashes)

    @cached_property
    def _fillers(self) -> list[Ints]:
        """For wide and narrow surroundings, the character that most often stands between."""
        codes = self._codes
        tables: list[Ints] = []
        at = np.flatnonzero(codes > ord(_END))
        slots = self._letters.slots(codes)
        for reach in (2, 1):
            counts = self._letters.counts[2 * reach][slots[2 * reach][at + reach]]
            table = np.zeros(1 << self._bits, np.uint64)
            ranked = counts.astype(np.uint64) << np.uint64(32) | codes[at]
            np.maximum.at(table, self._between(codes, at - 1, at + 1, reach), ranked)
            tables.append(table.astype(np.uint32))
        return tables

    def _tries(self, codes: Hashes, owner: Ints, site: Ints) -> tuple[Ints, Ints, Ints, Hashes]:
        """The edits possible at each site: owner, site, kind and the character written."""
        written = np.zeros((len(site), len(_KINDS)), np.uint64)
        for at, (kind, filler) in enumerate(zip(_KINDS, _FILLERS, strict=True)):
            if filler:
                slots = self._between(codes, site - 1, site + _REMOVED[kind], 3 - filler)
                written[:, at] = self._fillers[filler - 1][slots]
        before, here, after = codes[site - 1], codes[site], codes[site + 1]
        inside = here > ord(_END)
        # In a run of one character, each place gives the same text; only the first is tried.
        possible: list[Mask] = [
            inside & (here != before),
            inside & (after > ord(_END)) & (here != after),
            (written[:, 2] > 0) & (written[:, 2] != before),
            (written[:, 3] > 0) & (written[:, 3] != before) & (written[:, 3] != written[:, 2]),
            inside & (written[:, 4] > 0) & (written[:, 4] != here),
        ]
        which, edit = np.nonzero(np.column_stack(possible))
        return owner[which], site[which], _KINDS[edit], written[which, edit]


def _weak_sites(fit: Ints, starts: Ints, spans: Ints) -> tuple[Ints, Ints]:
    """The two least likely places in each value, and the two places before each."""
    ranked = np.where(fit < 0, fit.astype(np.int64) << 32, 0) + np.arange(len(fit))
    ends = starts + spans - len(_GAP) - 2
    wanted = np.zeros(len(fit), bool)
    for _ in range(2):
        weakest = np.minimum(np.minimum.reduceat(ranked, starts) & 0xFFFFFFFF, ends)
        ranked[weakest] = len(fit)
        wanted[np.maximum(weakest[:, None] - np.arange(3), starts[:, None])] = True
    site = np.flatnonzero(wanted)
    return np.searchsorted(starts, site, side="right") - 1, site


def _best(owner: Ints, gain: Floats) -> tuple[Ints, Floats]:
    """Each owner's best edits, and their lead over its best other one."""
    order = np.lexsort((-gain, owner))
    owner, gain = np.append(owner[order], -1), np.append(np.maximum(gain[order], 0), 0)
    place = np.arange(len(order))
    first = np.searchsorted(owner[:-1], owner[:-1])
    second = np.where(owner[first + 1] == owner[first], gain[first + 1], 0)
    lead = gain[:-1] - np.where(place == first, second, gain[first])
    kept = (place - first < _KEPT) & (gain[:-1] > 0) & (lead > -8)
    return order[kept], lead[kept]


def _edited(value: str, kind: int, at: int, character: str) -> str:
    if kind == DROP:
        return value[:at] + value[at + 1 :]
    if kind == SWAP:
        return value[:at] + value[at + 1] + value[at] + value[at + 2 :]
    return value[:at] + character + value[at + (kind == REPLACE) :]
