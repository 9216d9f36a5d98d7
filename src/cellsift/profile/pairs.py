"""Two columns on one scale, the gap between them, and which of them moved when it is odd."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import QUANTITIES, Content
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.values.sentinels import is_sentinel

if TYPE_CHECKING:
    from cellsift.profile.table import TableProfile

_MOST_COLUMNS = 30
_WITNESSES = 3
Numbers = Mapping[ColumnProfile, Floats]
"""Of some rows."""
_Range = tuple[ColumnProfile | None, float, float]


def comparable_groups(profile: "TableProfile") -> Iterator[list[ColumnProfile]]:
    """The dates, the years and the quantities, where there are two or more."""
    for contents in ({Content.DATE}, {Content.YEAR}, QUANTITIES):
        members = [c for c in profile.columns if c.content in contents and len(c.values) > 5]
        if len(members) > 1:
            yield members[:_MOST_COLUMNS]


class Pair:
    """`peers` are on the same scale, and bear witness."""

    def __init__(
        self, first: ColumnProfile, second: ColumnProfile, peers: Sequence[ColumnProfile]
    ) -> None:
        self.first, self.second = first, second
        others = [each for each in peers if each not in (first, second)]
        self._witnesses = sorted(others, key=lambda each: abs(each.at - first.at))[:_WITNESSES]
        self.read = sorted([first, second, *self._witnesses], key=lambda each: each.at)
        self._are_dates = first.content is Content.DATE
        # A date with no time of day lasts all day.
        self._by_day = self._are_dates and any(
            each.share(each.numbers % 1 > 0) < 0.5 for each in (first, second)
        )

    def other(self, column: ColumnProfile) -> ColumnProfile:
        return self.second if column is self.first else self.first

    def gaps(self, numbers: Numbers) -> Floats:
        """The second less the first. A stand-in for a missing value leaves none."""
        first, second = numbers[self.first], numbers[self.second]
        gaps = np.floor(second) - np.floor(first) if self._by_day else second - first
        odd = np.flatnonzero(gaps < 0)
        for each in (first, second):
            gaps[odd[is_sentinel(each[odd], self._are_dates)]] = np.nan
        return gaps

    @cached_property
    def own_gaps(self) -> Floats:
        """In the rows learned from."""
        return self.gaps({each: each.row_numbers for each in (self.first, self.second)})

    @cached_property
    def usual_gaps(self) -> Floats:
        """The same, sorted and without NaN."""
        return np.sort(self.own_gaps[np.isfinite(self.own_gaps)])

    def distinct(self, *rows: Mask) -> list[int]:
        """How many different pairs of values each set of rows holds."""
        pairs = self.first.codes.astype(np.int64) * len(self.second.values) + self.second.codes
        return [len(np.unique(pairs[each])) for each in rows]

    def blame(self, column: ColumnProfile, numbers: Numbers, rows: Ints) -> Floats:
        """The chance that this column's cell is wrong in rows where the pair is.

        Both cells may be, as when they were swapped, so the two chances add up to more than 1.
        On a tie the second column is the likelier, since it is the one filled in later.
        """
        own, other = (self._oddness(each, numbers, rows) for each in (column, self.other(column)))
        is_likelier = own >= other if column is self.second else own > other
        return np.maximum(1 / (1 + 0.6 * (other / own) ** 2), 0.8 * is_likelier)

    def _oddness(self, column: ColumnProfile, numbers: Numbers, rows: Ints) -> Floats:
        """How far a cell lies outside its usual range, alone or beside a third column.

        In a column of distinct values, one that repeats is odd too.
        """
        oddness, own = np.ones(len(rows)), numbers[column][rows]
        for witness, low, high in self._usual_ranges[column]:
            found = own - numbers[witness][rows] if witness else own
            scale = high - low + np.ptp(self.usual_gaps[[0, -1]]) / 1000 + 1e-9
            oddness += 3 * np.nan_to_num(np.maximum(low - found, found - high).clip(0)) / scale
        is_repeated = column.counts > 1
        if column.share(is_repeated) < 0.05:
            oddness *= 1 + 2 * np.isin(own, column.numbers[is_repeated])
        return oddness

    @cached_property
    def _usual_ranges(self) -> dict[ColumnProfile, list[_Range]]:
        """Of each column alone, and less each witness."""
        ranges: dict[ColumnProfile, list[_Range]] = {}
        for column in (self.first, self.second):
            ranges[column] = []
            for witness in (None, *self._witnesses):
                usual = column.row_numbers - (witness.row_numbers if witness else 0)
                if len(usual := usual[np.isfinite(usual)]) >= 10:
                    low, high = np.quantile(usual, [0.05, 0.95])
                    ranges[column].append((witness, low, high))
        return ranges
