"""Pairs of dates or numbers that nearly always come in one order."""

from dataclasses import dataclass

import numpy as np

from cellsift.representation.column import Column

FEATURES = ("too_early", "too_late", "too_small", "too_large", "order_gap")

_MOST_COLUMNS = 30
_ROWS = 1500
_MOST_BROKEN = 0.08
_PER_COLUMN = 2


@dataclass(frozen=True)
class Order:
    lesser: int
    greater: int
    dates: bool
    obeying: int
    tested: int
    usual_gap: float


def find_orders(columns: list[Column]) -> tuple[Order, ...]:
    numeric = [at for at, column in enumerate(columns) if "number" in column.readings]
    dates = [at for at in numeric if columns[at].holds_dates]
    numbers = [at for at in numeric if not columns[at].holds_dates]
    return (*_among(columns, dates[:_MOST_COLUMNS]), *_among(columns, numbers[:_MOST_COLUMNS]))


def _among(columns: list[Column], members: list[int]) -> list[Order]:
    if len(members) < 2:
        return []
    step = -(-len(columns[0].codes) // _ROWS)
    numbers = np.array([columns[at].numbers[::step] for at in members])
    shuffled = numbers[:, np.random.default_rng(0).permutation(numbers.shape[1])]
    below = (numbers[:, None] < numbers).sum(axis=2)
    filled = np.isfinite(numbers).astype(np.float32)
    tested = np.maximum(filled @ filled.T, 1)
    broken = below.T / tested
    # Columns whose ranges barely overlap are in order by size alone, which is no rule.
    chance = (numbers[:, None] > shuffled).sum(axis=2) / np.maximum(
        filled @ np.isfinite(shuffled).T, 1
    )
    is_rule = (broken <= _MOST_BROKEN) & (chance >= np.maximum(0.08, 3 * broken))
    is_rule &= (tested >= 20) & (below > 0.2 * tested)
    orders: list[Order] = []
    for first, second in sorted(np.argwhere(is_rule).tolist(), key=lambda at: -chance[*at]):
        lesser, greater = members[first], members[second]
        if sum(order.greater == greater for order in orders) < _PER_COLUMN:
            gaps = columns[greater].numbers - columns[lesser].numbers
            counts = int(np.sum(gaps >= 0)), int(np.isfinite(gaps).sum())
            usual = float(np.median(gaps[gaps > 0]))
            orders.append(Order(lesser, greater, columns[lesser].holds_dates, *counts, usual))
    return orders


def measure(orders: tuple[Order, ...], columns: list[Column]) -> None:
    for order in orders:
        lesser, greater = columns[order.lesser], columns[order.greater]
        excess = np.fmax(lesser.numbers - greater.numbers, 0)
        weight = (excess > 0) * -np.log(1.005 - order.obeying / order.tested) / 4
        greater.raise_to("too_early" if order.dates else "too_small", weight)
        lesser.raise_to("too_late" if order.dates else "too_large", weight)
        for column in (lesser, greater):
            column.raise_to("order_gap", np.minimum(np.log1p(excess / order.usual_gap), 5))
