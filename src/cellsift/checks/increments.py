"""A total or a balance that is not the previous row's plus this row's change."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, TableRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.series import RowOrder, read_cells
from cellsift.profile.sizes import holds_sizes
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.support.arrays import Floats, Mask
from cellsift.support.wording import quote

_MOST_COLUMNS = 40
_SCREENED = 300
_FEWEST_CHANGES = 8
_ADDS_UP = Habit(0.92, 0.1)
_REVISION = 0.55
"""How much less sure a lone break is, as the total may have been revised there."""


@dataclass(frozen=True, eq=False)
class Accumulates(TableRule):
    """The total and the change each have such a rule."""

    kind = "accumulates"
    error_kind = "conflict"

    total: ColumnProfile
    change: ColumnProfile
    order: RowOrder

    @property
    def keys(self) -> tuple[str, ...]:
        other = self.change if self.column is self.total else self.total
        return (other.name, *(key.name for key in self.order.keys))

    def sentence(self) -> str:
        return f"{self.total.name} grows by {self.change.name} from row to row{self.order.within}"

    def violations(self, cells: pl.DataFrame) -> Iterator[Violation]:
        series, texts = self.order.series(self.total, cells), cells.to_series(self.column.at)
        steps = series.steps
        changes = read_cells(self.change, cells.to_series(self.change.at))[series.rows[1:]]
        excess = np.where(_agree(steps, changes), 0, steps - changes)
        is_broken = abs(excess) > 0
        # A wrong total is too much after the row before it and too little before the next.
        is_undone = is_broken[:-1] & _agree(excess[:-1], -excess[1:])
        strength = _ADDS_UP.strength(self.obeying, self.tested - self.obeying)
        meant: Floats
        if self.column is self.total:
            places = np.flatnonzero(is_undone)
            meant = series.numbers[places] + changes[places]
            said = f"is not the previous {self.total.name} plus {self.change.name}"
        else:
            is_whole = np.pad(excess == 0, 1, constant_values=True)
            places = np.flatnonzero(is_broken & is_whole[:-2] & is_whole[2:])
            meant, strength = steps[places], strength * _REVISION
            said = f"is not the change in {self.total.name} since the previous row"
        writer = Writer(self.column)
        for row, number in zip(series.rows[places + 1].tolist(), meant.tolist(), strict=True):
            reason = f"{quote(texts[row])} {said}, unlike in {self.support()}"
            yield Violation(row, strength, reason, writer.write(round(number, 6)))


def _agree(first: Floats, second: Floats) -> Mask:
    return abs(first - second) < 1e-6


def find(profile: TableProfile) -> Iterator[Rule]:
    """The rows of a sample do not follow one another, so it shows no such rule."""
    members = [each for each in profile.columns if len(each.values) > 5 and holds_sizes(each)]
    if profile.is_sample or len(members := members[:_MOST_COLUMNS]) < 2:
        return
    numbers = np.array([each.row_numbers for each in members])
    found = profile.row_order
    for total in members:
        for order in [found] if found.clock else [RowOrder(), RowOrder(direction=-1)]:
            series = order.series(total)
            steps = series.steps
            moves = np.flatnonzero(abs(steps) > 0)
            some = moves[:: len(moves) // _SCREENED + 1]
            agreeing = _agree(steps[some], numbers[:, series.rows[some + 1]]).sum(axis=1)
            change = members[agreeing.argmax()]
            if agreeing.max() < max(_FEWEST_CHANGES, 0.7 * len(some)) or change is total:
                continue
            changes = change.row_numbers[series.rows[moves + 1]]
            obeying, tested = (
                int(_agree(steps[moves], changes).sum()),
                int(np.isfinite(changes).sum()),
            )
            for column in (total, change):
                yield Accumulates(column, total, change, order, obeying=obeying, tested=tested)
