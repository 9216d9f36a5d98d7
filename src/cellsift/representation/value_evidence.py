"""The signals of one column, against which any value can be measured."""

import numpy as np

from cellsift.representation.column import Column
from cellsift.representation.signals import SIGNALS, VALUE_FEATURES
from cellsift.representation.signals.quantities import Quantities
from cellsift.representation.signals.shapes import SHAPES
from cellsift.representation.signals.signal import Values
from cellsift.support.arrays import Floats, Mask
from cellsift.support.hashing import Index, padded

_OPEN_ENDED = 25
"""With this many different values, a column is expected to gain more."""
_YEAR = 365


class ValueEvidence:
    def __init__(self, reference: Column) -> None:
        """Learn from `reference`, and fill in its readings."""
        counts = np.bincount(reference.codes).astype(np.float32)
        values = Values(reference.texts, counts, reference)
        self.rows = len(reference.codes)
        self._index = Index(reference.hashes[reference.firsts])
        self._counts = padded(counts)
        self._signals = [signal(values) for signal in SIGNALS]
        self._read(reference, values)
        features = reference.matrix(VALUE_FEATURES)
        means = np.einsum("fv,v->f", features, counts) / self.rows
        self.means = np.sign(means) * np.sqrt(abs(means))
        """What is unremarkable here. The root sets a share of 1% well apart from one of 6%."""
        ordinary = np.argsort(reference.codes, kind="stable")[:: -(-self.rows // 200)]
        self._typical = np.median(features[:, reference.codes[ordinary]], axis=1)
        self._rows_with = dict(
            zip(VALUE_FEATURES, (means * self.rows).round().tolist(), strict=True)
        )
        self._values = reference.texts.series
        self._usual = {"value": self._commonest(counts, counts * (reference.texts.lengths > 0))}
        for shape in SHAPES:
            rows = reference.readings[f"{shape}_rows"] * (reference.texts.lengths > 0)
            self._usual[shape] = self._commonest(counts, rows)
        self._numbers = np.sort(reference.readings.get("number", np.empty(0)))
        self._numbers = self._numbers[~np.isnan(self._numbers)]

    def rows_with(self, mark: str) -> float:
        """How many reference rows have a yes-or-no feature."""
        return self._rows_with[mark]

    def commonest(self, shape: str) -> tuple[str, int]:
        """An example of the commonest filled shape, or value, and how many rows have that."""
        return self._usual[shape]

    def _commonest(self, counts: Floats, rows: Floats) -> tuple[str, int]:
        example = int(np.argmax(counts * (rows == rows.max())))
        return self._values[example], int(rows[example])

    def measure(self, column: Column, is_new: bool) -> None:
        counts = self._counts[self._index.find(column.hashes[column.firsts])]
        self._read(column, Values(column.texts, counts, column))
        if is_new:
            self._welcome(column, counts == 0)

    def _read(self, column: Column, values: Values) -> None:
        column.reference_rows, column.readings["count"] = self.rows, values.counts
        for signal in self._signals:
            column.readings |= signal.measure(values)

    def _welcome(self, column: Column, unseen: Mask) -> None:
        """A later batch brings new keys and dates. Well-formed ones read as typical values."""
        reading = dict(zip(VALUE_FEATURES, column.matrix(VALUE_FEATURES), strict=True))
        usual_pattern = column.readings["pattern_rows"] >= max(0.05 * self.rows, 1)
        usual_shape = column.readings["shape_rows"] >= max(0.05 * self.rows, 1)
        is_number, is_whole = reading["is_number"] > 0, reading["is_whole"] > 0
        no_date = reading["impossible_date"] + reading["reordered_date"] > 0
        valid = usual_pattern & (reading["has_digit"] > 0) & ~no_date
        if len(self._numbers):
            number, lowest, highest = column.readings["number"], *self._numbers[[0, -1]]
            timely = (number >= lowest - _YEAR) & (number <= highest + 10 * _YEAR)
            valid = np.where(reading["is_date"] > 0, usual_shape & timely, valid)
            if len(self._numbers) > 0.9 * self.rows and highest - lowest < 3 * self.rows:
                valid |= is_whole & usual_shape & (number > highest) & (number < 1000 * highest)
        if len(self._counts) > _OPEN_ENDED:
            misspelt = (reading["likeness"] > 0.7) | (reading["slipped_word"] > 0)
            marked = reading["is_placeholder"] + reading["is_garbled"] + reading["is_empty"] > 0
            valid |= usual_shape & (reading["has_digit"] == 0) & ~misspelt & ~marked
        for name, typical in zip(VALUE_FEATURES, self._typical, strict=True):
            # A measurement may be new, but it must still be of a plausible size.
            kept = is_number & ~is_whole if name in Quantities.FEATURES else False
            column.readings[name] = np.where(
                unseen & valid & ~np.bool_(kept), typical, reading[name]
            )
