"""The series that a table's rows form: the whole table in its order, or one for each key."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from cellsift.profile.clock import Clock, find_clocks
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.distinct import Distinct
from cellsift.support.arrays import Floats, Hashes, Ints, Mask
from cellsift.support.hashing import combine, encode, hash_texts
from cellsift.values.dates import YEAR_FIRST
from cellsift.values.iso_dates import read_iso_days
from cellsift.values.numbers import read_numbers

if TYPE_CHECKING:
    from cellsift.profile.table import TableProfile

_MOST_KEYS = 6
_SHORTEST = 5
_IN_ORDER = 0.9
_MOVING = 0.2
_LONGEST_RUN = 6


@dataclass(frozen=True, eq=False)
class Series:
    """A column's numbers, series after series, without the rows that have none."""

    rows: Ints
    numbers: Floats
    groups: Ints

    @property
    def steps(self) -> Floats:
        """From each number to the next; NaN from one series to another."""
        return np.where(self.groups[1:] == self.groups[:-1], np.diff(self.numbers), np.nan)

    def around(self, places: Ints, offsets: Ints) -> Floats:
        """Places by offsets; NaN outside the place's own series."""
        others = places[:, None] + offsets
        inside: Mask = (others >= 0) & (others < len(self.rows))
        inside &= self.groups.take(others, mode="clip") == self.groups[places, None]
        return np.where(inside, self.numbers.take(others, mode="clip"), np.nan)


@dataclass(frozen=True, eq=False)
class RowOrder:
    keys: tuple[ColumnProfile, ...] = ()
    """Rows with the same keys form one series."""
    clock: Clock | None = None
    """What each series follows, if it follows time."""
    direction: int = 1
    """-1 where the newest row comes first."""

    @property
    def within(self) -> str:
        """For the end of a rule's sentence."""
        return f" within each {' and '.join(key.name for key in self.keys)}" * bool(self.keys)

    def reads(self, column: ColumnProfile) -> bool:
        return column in self.keys or bool(self.clock and column in self.clock.columns)

    def series(self, column: ColumnProfile, cells: pl.DataFrame | None = None) -> Series:
        """Oldest first, in a whole table or else in the rows learned from."""
        if cells is None or all(
            cells.to_series(c.at).equals(c.cells) for c in (column, *self.keys)
        ):
            numbers, keys = column.row_numbers, [key.hashes for key in self.keys]
        else:
            numbers = read_cells(column, cells.to_series(column.at))
            keys = [hash_texts(cells.to_series(key.at)) for key in self.keys]
        return self._grouped(numbers, keys)

    def _grouped(self, numbers: Floats, keys: list[Hashes]) -> Series:
        rows = np.flatnonzero(np.isfinite(numbers))[:: self.direction]
        if not keys or not len(rows):
            return Series(rows, numbers[rows], np.zeros(len(rows), np.uint8))
        firsts, groups = encode((keys[0] if len(keys) == 1 else combine(*keys))[rows])
        # NumPy sorts small integers in one pass.
        groups = groups.astype(np.min_scalar_type(len(firsts)))
        order = np.argsort(groups, kind="stable")
        return Series(rows[order], numbers[rows[order]], groups[order])

    def is_in_time(self, cells: pl.DataFrame, rows: Ints) -> bool:
        """Whether the clock never runs back over these rows of a series."""
        return self.clock is None or not (np.diff(self.clock.times(cells[rows])) < 0).any()


def read_cells(column: ColumnProfile, cells: pl.Series) -> Floats:
    """Each row's number, in a column of any length."""
    if not column.date_style and len(column.values) > column.rows / 20:
        return read_numbers(cells, column.decimal_comma)
    is_iso = column.date_style is not None and column.date_style.order == YEAR_FIRST
    quick = read_iso_days(cells, column.values[int(column.counts.argmax())]) if is_iso else None
    numbers = np.full(len(cells), np.nan) if quick is None else quick
    if len(rest := np.flatnonzero(np.isnan(numbers))):
        distinct = Distinct(cells.gather(rest))
        numbers[rest] = column.read(distinct.texts)[distinct.codes]
    return numbers


def find_row_order(profile: "TableProfile") -> RowOrder:
    """The fewest keys within which a clock moves on from row to row."""
    clocks = {clock: clock.times() for clock in find_clocks(profile.columns)}
    parts = {column for clock in clocks for column in clock.columns}
    measures = (Content.DATE, Content.YEAR, Content.MEASURE, Content.MONEY, Content.EMPTY)
    keys = [
        each
        for each in profile.columns
        if clocks and 1 < len(each.values) <= profile.rows / _SHORTEST
        if each.content not in measures and each not in parts
    ][:_MOST_KEYS]
    for size in range(3):
        shares: dict[RowOrder, float] = {}
        for chosen in combinations(keys, size):
            for clock, times in clocks.items():
                series = RowOrder()._grouped(times, [key.hashes for key in chosen])
                shares |= {RowOrder(chosen, clock, way): s for way, s in _shares_moving(series)}
        if shares and max(shares.values()) >= _IN_ORDER:
            return max(shares, key=lambda order: round(shares[order], 2))
    # Several rows may share a day, as in a log.
    for clock, times in clocks.items():
        steps = np.diff(times[np.isfinite(times)])
        for way in (1, -1):
            moves, returns = ((steps * sign > 0).sum() for sign in (way, -way))
            if moves >= max(_MOVING * len(steps), 20 * returns, 2 * _SHORTEST):
                return RowOrder((), clock, way)
    return RowOrder()


def _shares_moving(times: Series) -> list[tuple[int, float]]:
    steps = times.steps
    count = np.count_nonzero(~np.isnan(steps))
    if count < max(len(steps) * (1 - 1 / _SHORTEST), _SHORTEST):
        return []
    return [(way, float(np.count_nonzero(steps * way > 0) / count)) for way in (1, -1)]


class Run(NamedTuple):
    """Places in a series without which it would not fall."""

    start: int
    stop: int
    witness: int
    """The place on the other side of the fall."""
    share: float
    """Of the blame, which the other side of the fall may deserve as well."""


def out_of_order(series: Series) -> Iterator[Run]:
    """For each fall, the shortest run that explains it. A lasting drop has none."""
    falls = np.flatnonzero(series.steps < 0)
    before = series.around(falls, -np.arange(_LONGEST_RUN + 1))
    after = series.around(falls, 1 + np.arange(_LONGEST_RUN + 1))
    highs = np.cumprod(before > after[:, :1], axis=1).sum(axis=1)
    lows = np.cumprod(after < before[:, :1], axis=1).sum(axis=1)
    # A run that reaches an end of its series has nothing to be measured against.
    for lengths, side in ((highs, before), (lows, after)):
        lengths[(lengths > 1) & (lengths == np.isfinite(side).sum(axis=1))] = _LONGEST_RUN + 1
    for each in np.flatnonzero(np.minimum(highs, lows) <= _LONGEST_RUN):
        fall, high, low = int(falls[each]), int(highs[each]), int(lows[each])
        misfits = (
            _misfit(before[each], after[each], high),
            _misfit(-after[each], -before[each], low),
        )
        share = misfits[1] / sum(misfits)
        if share >= 0.25:
            yield Run(fall + 1 - high, fall + 1, fall + 1, share)
        if share <= 0.75:
            yield Run(fall + 1, fall + 1 + low, fall, 1 - share)


def _misfit(before: Floats, after: Floats, dropped: int) -> float:
    """How unlikely it is that the last `dropped` numbers before a fall are the wrong ones."""
    if dropped > _LONGEST_RUN:
        return 1e9
    kept = np.concatenate([before[dropped:][::-1], after])
    steps, bridge = np.diff(kept), len(before) - dropped - 1
    steps[max(bridge, 0)] /= dropped + 1
    known = steps[steps >= 0]
    usual = float(np.median(known)) if len(known) else 0.0
    unit = usual or float(known.sum()) / max(len(known), 1) or 1.0
    bends = np.nan_to_num(abs(steps[max(bridge - 1, 0) : bridge + 2] - usual))
    return float(6.0**dropped * (0.5 + bends.sum() / unit) ** 2)
