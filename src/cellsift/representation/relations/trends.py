"""Numbers that follow a correlated column closely, and the rows that stray from it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cellsift.representation.column import Column
from cellsift.support.arrays import Floats

FEATURES = ("off_trend", "trend_strength")

_BIN_ROWS = 11
_MOST_BINS = 200
_CANDIDATES = 3
_LOOSEST = 0.4


@dataclass(frozen=True, eq=False)
class Trend:
    guide: int
    column: int
    knots: Floats
    levels: Floats
    spreads: Floats
    looseness: float
    """The spread about the trend, as a share of the column's whole spread."""


def find_trends(columns: list[Column], related: Mapping[int, tuple[int, ...]]) -> tuple[Trend, ...]:
    varied = {at for at, c in enumerate(columns) if "number" in c.readings and len(c.texts) >= 30}
    trends = []
    for at in sorted(varied):
        guides = [guide for guide in related.get(at, ()) if guide in varied][:_CANDIDATES]
        fits = [trend for guide in guides if (trend := _fit(columns, guide, at))]
        if fits:
            trends.append(min(fits, key=lambda trend: trend.looseness))
    return tuple(trends)


def _fit(columns: list[Column], guide: int, column: int) -> Trend | None:
    """Medians of bins along the guide, which a few wrong cells do not move."""
    x, y = columns[guide].numbers, columns[column].numbers
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    bins = min(len(known) // _BIN_ROWS, _MOST_BINS)
    if bins < 5:
        return None
    order = known[np.argsort(x[known], kind="stable")]
    rows = order[np.linspace(0, len(order) - 1, bins * _BIN_ROWS).astype(np.intp)].reshape(bins, -1)
    knots, levels = x[rows[:, _BIN_ROWS // 2]], np.sort(y[rows])[:, _BIN_ROWS // 2]
    strays = abs(y[rows] - np.interp(x[rows], knots, levels))
    whole = np.median(abs(y[rows] - np.median(levels)))
    usual = np.median(strays)
    if usual >= _LOOSEST * whole:
        return None
    spreads = np.sort(strays)[:, -4] + usual + 1e-3 * whole
    return Trend(guide, column, knots, levels, spreads, usual / whole)


def measure(trends: tuple[Trend, ...], columns: list[Column]) -> None:
    for trend in trends:
        column, x = columns[trend.column], columns[trend.guide].numbers
        along = (x >= trend.knots[0]) & (x <= trend.knots[-1]) & np.isfinite(column.numbers)
        place = np.interp(np.where(along, x, trend.knots[0]), trend.knots, range(len(trend.knots)))
        left = np.minimum(place.astype(np.intp), len(trend.knots) - 2)
        level = trend.levels[left] + (place - left) * np.diff(trend.levels)[left]
        spread = np.maximum(trend.spreads[left], trend.spreads[left + 1])
        stray = np.minimum(np.log1p(abs(column.numbers - level) / spread), 6)
        column.context["off_trend"] = np.where(along, stray, 0)
        column.context["trend_strength"] = along * -np.log(trend.looseness + 0.002)
        column.context["trend_level"] = level
