"""Numbers, dates and the numbers inside codes: how far each lies from the column's."""

from typing import ClassVar

import numpy as np

from cellsift.representation.signals.signal import Readings, Values
from cellsift.support.arrays import Floats
from cellsift.values.texts import SLOTS, Texts

_LEVELS = np.array([0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98])
_STEPS = (5, 10, 100, 1000)


class Spread:
    """Quantiles of a set of numbers, and distances measured in them."""

    def __init__(self, numbers: Floats, counts: Floats) -> None:
        order = np.argsort(numbers)
        self.sorted, mass = numbers[order], np.cumsum(counts[order])
        self.quantiles = self.sorted[np.searchsorted(mass, _LEVELS * mass[-1])]
        # Mostly-constant columns have no spread by rows, so the distinct values lend theirs.
        middle = np.median(np.abs(self.sorted - self.quantiles[3]))
        self._floor = 0.05 * middle + 1e-9 * abs(self.quantiles[3]) + 1e-12

    def beyond(self, numbers: Floats, level: int) -> Floats:
        """How far outside a central range each number lies, in widths of that range."""
        low, high = self.quantiles[level], self.quantiles[-1 - level]
        outside = np.maximum(np.maximum(numbers - high, low - numbers), 0)
        return np.minimum(np.log1p(outside / (high - low + self._floor)), 6)

    def isolation(self, numbers: Floats) -> Floats:
        """The gap to the next number toward the middle, against the distance to the middle."""
        middle = self.quantiles[3]
        below = np.searchsorted(self.sorted, numbers) - 1
        above = below + 1 + (self.sorted.take(below + 1, mode="clip") == numbers)
        inward = self.sorted.take(np.where(numbers > middle, below, above), mode="clip")
        width = self.quantiles[4] - self.quantiles[2] + self._floor
        return np.minimum(np.log1p(abs(numbers - inward) / (abs(inward - middle) + width)), 6)


class Quantities:
    FEATURES: ClassVar[tuple[str, ...]] = (
        *("is_number", "is_date", "impossible_date", "reordered_date"),
        *("is_negative", "is_zero", "is_whole", "roundness"),
        *("is_high", "beyond_half", "beyond_most", "beyond_all", "isolation"),
        *("log_beyond_most", "log_beyond_all", "slot_beyond_most", "slot_beyond_all"),
    )

    def __init__(self, reference: Values) -> None:
        texts, counts = reference.texts, reference.counts
        filled = counts * (texts.lengths > 0)
        self._spread: Spread | None = None
        self._slot_spreads: list[Spread] = []
        profile = reference.column.profile
        if not profile.has_digits:
            return
        self._dates, numbers = profile.date_style, profile.numbers
        known = ~np.isnan(numbers)
        if profile.is_quantity:
            self._spread = Spread(numbers[known], counts[known])
            self._log_spread = Spread(_logs(numbers[known]), counts[known])
        if self._spread is None or self._dates is not None:
            used = (texts.slots >= 0).sum(axis=1)
            self._slot_count = np.bincount(used, filled * (used > 0)).argmax()
            usual = used == self._slot_count
            self._slot_spreads = [
                Spread(texts.slots[usual, slot], counts[usual]) for slot in range(self._slot_count)
            ]

    def measure(self, values: Values) -> Readings:
        readings = self._measure_slots(values.texts) if self._slot_spreads else {}
        if self._spread is None:
            return readings
        numbers, impossible = values.column.value_numbers, np.zeros(len(values.texts), np.bool_)
        if self._dates and len(unread := np.flatnonzero(np.isnan(numbers))):
            impossible[unread] = self._dates.read(Texts(values.texts.series.gather(unread)))[1]
        known = ~np.isnan(numbers)
        is_number = known & (self._dates is None)
        reordered = (
            self._dates.fits_another_order(values.texts, impossible) if self._dates else False
        )
        quantiles = self._spread.quantiles
        safe = np.where(known, numbers, quantiles[3])
        logs = np.where(known & (safe != 0), _logs(safe), self._log_spread.quantiles[3])
        return readings | {
            "number": numbers,
            "usual_low": np.broadcast_to(quantiles[1], len(numbers)),
            "usual_high": np.broadcast_to(quantiles[-2], len(numbers)),
            "is_number": is_number,
            "is_date": known & ~is_number,
            "impossible_date": impossible & ~np.bool_(reordered),
            "reordered_date": impossible & reordered,
            "is_negative": is_number & (safe < 0),
            "is_zero": is_number & (safe == 0),
            "is_whole": is_number & (safe == np.rint(safe)),
            "roundness": is_number * sum(safe / step == np.rint(safe / step) for step in _STEPS),
            "is_high": safe > quantiles[3],
            "beyond_half": self._spread.beyond(safe, 2),
            "beyond_most": self._spread.beyond(safe, 1),
            "beyond_all": self._spread.beyond(safe, 0),
            "isolation": self._spread.isolation(safe) * known,
            "log_beyond_most": self._log_spread.beyond(logs, 1),
            "log_beyond_all": self._log_spread.beyond(logs, 0),
        }

    def _measure_slots(self, texts: Texts) -> Readings:
        slots = texts.slots
        usual = slots[:, self._slot_count - 1] >= 0
        if self._slot_count < SLOTS:
            usual &= slots[:, self._slot_count] < 0
        spreads = list(enumerate(self._slot_spreads))
        most, every = ([s.beyond(slots[:, at], level) for at, s in spreads] for level in (1, 0))
        oddest = np.argmax(most, axis=0)
        quantiles = np.array([spread.quantiles for _, spread in spreads])
        return {
            "slot_beyond_most": usual * np.max(most, axis=0),
            "slot_beyond_all": usual * np.max(every, axis=0),
            "odd_slot": slots[np.arange(len(slots)), oddest],
            "slot_low": quantiles[:, 1].take(oddest),
            "slot_high": quantiles[:, -2].take(oddest),
        }


def _logs(numbers: Floats) -> Floats:
    return np.log(abs(numbers) + 1e-6)
