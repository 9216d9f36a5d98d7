"""How rare a value's look is: its pattern of characters, its length, its two ends."""

from typing import ClassVar

import numpy as np

from cellsift.representation.signals.frequency import Rarity
from cellsift.representation.signals.signal import Readings, Values
from cellsift.support.hashing import Totals

SHAPES = ("pattern", "shape", "outline", "symbols", "length", "prefix", "suffix")


class Shapes:
    FEATURES: ClassVar[tuple[str, ...]] = (
        *(f"{shape}_{measure}" for shape in SHAPES for measure in ("share", "rarity", "kin")),
        "length_deviation",
    )

    def __init__(self, reference: Values) -> None:
        self._rows = reference.counts.sum()
        weights = np.column_stack([reference.counts, reference.own])
        self._totals = {name: Totals(reference.texts.shapes[name], weights) for name in SHAPES}
        self._rarities = {name: Rarity(each.sums[:-1, 0]) for name, each in self._totals.items()}
        filled = reference.counts * (reference.texts.lengths > 0) + 1e-9
        lengths = np.log1p(reference.texts.lengths)
        self._length = np.average(lengths, weights=filled)
        self._length_spread = np.average(abs(lengths - self._length), weights=filled) + 0.05

    def measure(self, values: Values) -> Readings:
        readings: Readings = {}
        for name, totals in self._totals.items():
            places = totals.index.find(values.texts.shapes[name])
            rows, kin = np.maximum(totals.sums.T, 1)
            readings[f"{name}_rows"] = totals.sums[:, 0].take(places)
            readings[f"{name}_share"] = np.log(rows / self._rows).take(places)
            readings[f"{name}_rarity"] = self._rarities[name].log_share(rows).take(places)
            readings[f"{name}_kin"] = np.log(kin).take(places)
        deviation = (np.log1p(values.texts.lengths) - self._length) / self._length_spread
        readings["length_deviation"] = np.arcsinh(deviation)
        return readings
