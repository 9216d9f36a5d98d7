"""A number that leaps out of a smooth series, which then carries on as before."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.checks.rule import Rule, TableRule, Violation
from cellsift.profile.series import RowOrder, Series
from cellsift.profile.sizes import holds_sizes
from cellsift.profile.table import TableProfile
from cellsift.support.arrays import Floats, Ints
from cellsift.support.wording import quote

_FEWEST_STEPS = 20
_WIDEST = 5
_REACH = 15
"""A leap is measured against the steps within this many rows."""
_NOTABLE, _SPIKE = 2.5, 6


class _Leaps(NamedTuple):
    starts: Ints
    widths: Ints
    sizes: Floats
    """In multiples of the largest ordinary step nearby."""


@dataclass(frozen=True, eq=False)
class Smooth(TableRule):
    kind = "smooth"
    error_kind = "outlier"

    order: RowOrder

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key.name for key in self.order.keys)

    def sentence(self) -> str:
        return f"{self.column.name} changes little from row to row{self.order.within}"

    def violations(self, cells: pl.DataFrame) -> Iterator[Violation]:
        series, texts = self.order.series(self.column, cells), cells.to_series(self.column.at)
        if not _is_smooth(series):
            return
        leaps = _find_leaps(series)
        # Where lesser leaps are common, a greater one is the same thing on a bad day.
        lesser = np.searchsorted(np.sort(leaps.sizes), [leaps.sizes / 4, leaps.sizes / 1.5])
        company = lesser[1] - lesser[0]
        for place in np.flatnonzero(leaps.sizes >= _SPIKE):
            start, width, size = (each[place] for each in leaps)
            odds = size / 4 / (1 + company[place] / 3) / width**0.5
            odds /= 1 + np.count_nonzero(leaps.sizes >= size / 1.5) / len(series.rows) * 100
            if not self.order.is_in_time(cells, series.rows[start - 1 : start + width + 1]):
                continue
            ends = sorted(series.rows[[start - 1, start + width]].tolist())
            before, after = (quote(texts[row]) for row in ends)
            reason = (
                f"leaps out of its series between {before} and {after}, "
                f"{size:,.0f} times as far as the rows around it ever move"
            )
            for row in series.rows[start : start + width].tolist():
                yield Violation(row, min(odds / (1 + odds), 0.95), f"{quote(texts[row])} {reason}")


def find(profile: TableProfile) -> Iterator[Rule]:
    order = profile.row_order
    for column in profile.columns if order.clock else ():
        if holds_sizes(column) and not order.reads(column) and len(column.values) > 10:
            series = order.series(column)
            # Rows drawn from a long series lie far apart, so the whole table has the last word.
            if _is_smooth(series, 0.9 if profile.is_sample else 0.5):
                yield Smooth(column, order, obeying=len(series.rows), tested=len(series.rows))


def _is_smooth(series: Series, most: float = 0.5) -> bool:
    """Whether the series moves, and neighbours differ far less than distant rows do."""
    first = series.numbers[:20_000]
    near = abs(series.steps[: len(first) - 1])
    near = near[~np.isnan(near)]
    if len(near) < _FEWEST_STEPS or np.count_nonzero(near) < 0.5 * len(near):
        return False
    far = abs(first - np.random.default_rng(0).permutation(first))
    return bool(np.quantile(near, 0.75) < most * np.quantile(far, 0.75))


def _find_leaps(series: Series) -> _Leaps:
    """Runs of a few numbers that one step leads into and an opposite step leads back from."""
    steps = series.steps
    sizes = np.nan_to_num(abs(steps))
    if not sizes.any():
        return _Leaps(*np.zeros((3, 0), np.intp))
    usual = float(np.median(sizes[sizes > 0][:20_000]))
    starts = np.flatnonzero(sizes > _NOTABLE * np.maximum(np.append(0, sizes[:-1]), usual)) + 1
    offsets = np.arange(-_REACH - 1, _REACH + _WIDEST + 1)
    near = np.diff(series.around(starts, offsets), axis=1)
    out, later = near[:, _REACH], near[:, _REACH + 1 : _REACH + 1 + _WIDEST]
    returns = abs(later / out[:, None] + 1) < 0.5
    kept = np.flatnonzero(returns.any(axis=1))
    starts, near, widths = starts[kept], abs(near[kept]), returns[kept].argmax(axis=1) + 1
    each = np.arange(len(kept))
    leap = np.minimum(near[:, _REACH], near[each, _REACH + widths])
    near[:, _REACH] = near[each, _REACH + widths] = np.nan
    ordinary = np.sort(np.nan_to_num(near), axis=1)
    # One other spike nearby must not hide this one, so its two steps count for less.
    scale = np.maximum(np.minimum(2 * ordinary[:, -3], ordinary[:, -1]), usual)
    kept = np.flatnonzero((leap > _NOTABLE * scale) & ((near > 0).sum(axis=1) >= 6))
    return _Leaps(starts[kept], widths[kept], (leap / scale)[kept])
