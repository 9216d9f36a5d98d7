"""A rule whose exceptions follow a pattern does not hold where that pattern is."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Mask

_MOST_COLUMNS = 60
_FEWEST_ROWS = 3
_CHANCE = 1e-3
"""That errors which fall at random would cluster so, over all the groups tried."""
_UNEXPLAINED = 0.1
"""The strength of a violation among the exceptions: labels may yet show it to be an error."""


class Exceptions(NamedTuple):
    """The rows that hold one of these values in one column."""

    column: int = 0
    values: tuple[str, ...] = ()

    def rows(self, columns: Sequence[Column]) -> Mask:
        column = columns[self.column]
        return column.values.is_in(self.values).to_numpy()[column.codes]

    def strengths(self, columns: Sequence[Column], strength: float | np.ndarray) -> np.ndarray:
        return np.where(self.rows(columns), np.minimum(strength, _UNEXPLAINED), strength)


def find_exceptions(
    profile: TableProfile, broken: Mask, tested: Mask, blamed: Collection[int]
) -> tuple[Exceptions, Mask]:
    """The values of another column that best account for the broken rows, and their rows."""
    best, covered, most = Exceptions(), np.zeros(len(broken), np.bool_), 0
    if broken.sum() < _FEWEST_ROWS:
        return best, covered
    rate = broken.sum() / tested.sum()
    candidates = [
        each
        for each in profile.columns
        if each.at not in blamed and 1 < len(each.values) <= each.rows / 2
    ][:_MOST_COLUMNS]
    for column in candidates:
        breaks = np.bincount(column.codes[broken], minlength=len(column.values))
        if breaks.max() < _FEWEST_ROWS:
            continue
        trials = np.bincount(column.codes[tested], minlength=len(column.values))
        shares = np.clip(breaks / np.maximum(trials, 1), 1e-9, 1 - 1e-9)
        # Chernoff's bound on so many breaks in one group.
        surprise = trials * (
            shares * np.log(shares / rate)
            + (1 - shares) * np.log((1 - shares) / max(1 - rate, 1e-9))
        )
        marked = (breaks >= _FEWEST_ROWS) & (shares > 2 * rate)
        marked &= surprise > np.log(len(candidates) * len(column.values) / _CHANCE)
        if breaks[marked].sum() > most:
            best = Exceptions(column.at, tuple(column.values.filter(marked)))
            covered, most = marked[column.codes], breaks[marked].sum()
    return best, covered


def firmness(obeying: float, broken: float) -> float:
    """The chance that a break is an error, for a rule between columns with this record.

    It passes a half where 24 independent cases obey for each one that does not.
    """
    return 0.95 * obeying**2 / (obeying**2 + (23 * (broken + 0.25)) ** 2)
