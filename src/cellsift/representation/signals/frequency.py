"""How rare a value is."""

from typing import ClassVar

import numpy as np

from cellsift.representation.signals.signal import Readings, Values
from cellsift.support.arrays import Floats


class Rarity:
    """For a count, the share of rows whose value is no more frequent than that."""

    def __init__(self, counts: Floats) -> None:
        self._counts = np.sort(counts)
        self._shares = np.pad(np.cumsum(self._counts, dtype=np.float64), (1, 0)) / max(
            counts.sum(), 1
        )
        self._floor = 1 / max(counts.sum(), 1)

    def log_share(self, counts: Floats) -> Floats:
        shares = self._shares[np.searchsorted(self._counts, counts, side="right")]
        return np.log(np.maximum(shares, self._floor))


class Frequency:
    FEATURES: ClassVar[tuple[str, ...]] = (
        "log_count",
        "is_single",
        "share",
        "below_top",
        "value_rarity",
    )

    def __init__(self, reference: Values) -> None:
        self._rows = reference.counts.sum()
        self._top = reference.counts.max()
        self._rarity = Rarity(reference.counts)

    def measure(self, values: Values) -> Readings:
        counts = np.maximum(values.counts, 1)
        return {
            "log_count": np.log(counts),
            "is_single": counts == 1,
            "share": np.sqrt(counts / self._rows),
            "below_top": np.log(self._top / counts),
            "value_rarity": self._rarity.log_share(counts),
        }
