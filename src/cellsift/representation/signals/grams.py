"""The rarest characters and character sequences in a value."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from cellsift.representation.signals.signal import Readings, Values
from cellsift.support.arrays import Ints
from cellsift.values.texts import Texts

_FAMILIES = ("character", "bigram", "trigram", "transition")
_MULTIPLIERS = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35], np.uint32)
_PLENTY = 60_000


class Grams:
    FEATURES: ClassVar[tuple[str, ...]] = (
        *(f"{family}_support" for family in _FAMILIES),
        "lone_trigrams",
    )

    def __init__(self, reference: Values) -> None:
        texts = reference.texts
        self._bits = min(max((4 * len(texts.points)).bit_length(), 10), 17)
        self._rows: dict[str, Ints] = {}
        for family, slots, starts in self._slots(texts):
            owners = np.repeat(np.arange(len(texts)), np.diff(starts, append=len(slots)))
            pairs = np.sort((owners << self._bits) | slots)
            pairs = pairs[np.diff(pairs, prepend=-1) != 0]
            rows = np.bincount(
                pairs & ((1 << self._bits) - 1),
                reference.counts[pairs >> self._bits],
                minlength=1 << self._bits,
            )
            rows[0] = _PLENTY
            self._rows[family] = np.minimum(rows, _PLENTY).astype(np.uint16)

    def measure(self, values: Values) -> Readings:
        readings: Readings = {}
        texts = values.texts
        for family, slots, starts in self._slots(texts):
            rows = self._rows[family].take(slots)
            fewest = np.minimum.reduceat(rows, starts)
            others = np.clip(fewest - values.counts, 0, 1000)
            readings[f"{family}_support"] = np.log1p(others)
            if family == "character":
                packed = (rows.astype(np.intp) << 21) | texts.points
                readings["rarest_character"] = np.minimum.reduceat(packed, starts) & 0x1FFFFF
                readings["character_rows"] = fewest
            if family == "trigram":
                lone = rows <= np.repeat(values.counts.astype(np.uint16), texts.sizes)
                readings["lone_trigrams"] = np.log1p(np.add.reduceat(lone, starts, dtype=np.int32))
        return readings

    def _slots(self, texts: Texts) -> Iterator[tuple[str, Ints, Ints]]:
        """Each family's grams as slots of a table. Slot 0 takes those that span two texts."""
        characters = np.append(texts.folded.astype(np.uint32), np.uint32(0))
        grams = characters[:-1] * _MULTIPLIERS[0]
        yield "character", self._slot(grams), texts.starts
        grams += characters[1:] * _MULTIPLIERS[1]
        yield "bigram", self._slot(grams), texts.starts
        grams[1:] += characters[:-2] * _MULTIPLIERS[2]
        grams[texts.starts] = 0
        yield "trigram", self._slot(grams), texts.starts
        classes = np.append(texts.runs.classes.astype(np.uint32), np.uint32(0))
        grams = classes[:-1] * _MULTIPLIERS[0] + classes[1:] * _MULTIPLIERS[1]
        grams[1:] += classes[:-2] * _MULTIPLIERS[2]
        grams[texts.runs.firsts] = 0
        yield "transition", self._slot(grams), texts.runs.firsts

    def _slot(self, grams: Ints) -> Ints:
        return (grams >> np.uint32(32 - self._bits)).astype(np.intp)
