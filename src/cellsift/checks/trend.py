"""Numbers that follow another column closely, and the rows that stray from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote

_BIN_ROWS = 11
_MOST_BINS = 200
_MOST_COLUMNS = 30
_SCREEN_ROWS = 300
_FEWEST_VALUES = 30
_LEAST_CORRELATION = 0.75
_LOOSEST = 0.3
"""The most spread about the trend, as a share of the column's whole spread."""
_STRAY = 3
_STRONGEST = 0.4
"""Real series stray too, so this is evidence for the networks and never a verdict."""


@dataclass(frozen=True, eq=False)
class Trend(RowRule):
    kind = "trend"
    error_kind = "outlier"

    guide: ColumnProfile
    knots: Floats
    levels: Floats
    spreads: Floats

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.guide.name,)

    def sentence(self) -> str:
        return f"{self.column.name} follows {self.guide.name}"

    def parameters(self) -> dict[str, Any]:
        return {"keys": list(self.keys)}

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        column, guide = columns[self.column.at], columns[self.guide.at]
        level, spread = (
            np.interp(guide.numbers, self.knots, each, np.nan, np.nan)
            for each in (self.levels, self.spreads)
        )
        strays = abs(column.numbers - level) / spread
        rows = np.flatnonzero(strays > _STRAY)
        strengths = _STRONGEST * np.minimum(np.log(strays[rows]) / 5, 1)
        texts = zip(
            column.cells.gather(rows).to_list(), guide.cells.gather(rows).to_list(), strict=True
        )
        for row, strength, (text, key) in zip(
            rows.tolist(), strengths.tolist(), texts, strict=True
        ):
            reason = (
                f"{self.sentence()}, and {quote(text)} is far from the other rows near {quote(key)}"
            )
            yield Violation(row, strength, reason)


def find(profile: TableProfile) -> Iterator[Trend]:
    varied = [c for c in profile.columns if len(c.values) >= _FEWEST_VALUES and c.is_quantity]
    if len(varied := varied[:_MOST_COLUMNS]) < 2:
        return
    step = -(-profile.rows // _SCREEN_ROWS)
    numbers = np.array([each.row_numbers[::step] for each in varied])
    known = np.isfinite(numbers)
    ranks = numbers.argsort(axis=1, kind="stable").argsort(axis=1)
    ranks = (ranks - known.sum(axis=1, keepdims=True) / 2) * known
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-9)
    correlations = abs(ranks @ ranks.T - np.eye(len(varied))).round(4)
    for column, row in zip(varied, correlations, strict=True):
        guides = [varied[row.argmax()]] * bool(row.max() >= _LEAST_CORRELATION)
        guides += [each for each in varied if each.at in profile.related.get(column.at, ())]
        if trend := next(filter(None, (_fit(guide, column) for guide in guides)), None):
            yield trend


def _fit(guide: ColumnProfile, column: ColumnProfile) -> Trend | None:
    """Medians of bins along the guide, which a few wrong cells do not move."""
    x, y = guide.row_numbers, column.row_numbers
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    bins = min(len(known) // _BIN_ROWS, _MOST_BINS)
    if bins < 5:
        return None
    order = known[np.argsort(x[known], kind="stable")]
    rows = order[np.linspace(0, len(order) - 1, bins * _BIN_ROWS).astype(np.intp)].reshape(bins, -1)
    knots, levels = x[rows[:, _BIN_ROWS // 2]], np.sort(y[rows])[:, _BIN_ROWS // 2]
    strays = abs(y[rows] - np.interp(x[rows], knots, levels))
    whole, usual = np.median(abs(y[rows] - np.median(levels))), np.median(strays)
    if usual >= _LOOSEST * whole:
        return None
    spreads = np.pad(np.sort(strays)[:, -4] + usual + 1e-3 * whole, 1, "edge")
    spreads = np.max([spreads[:-2], spreads[1:-1], spreads[2:]], axis=0)
    obeying = int(np.sum(strays <= _STRAY * spreads[:, None]))
    return Trend(column, guide, knots, levels, spreads, obeying=obeying, tested=strays.size)
