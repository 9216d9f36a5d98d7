"""A running total that falls."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, TableRule, Violation
from cellsift.profile.content import QUANTITIES, Content
from cellsift.profile.series import RowOrder, out_of_order
from cellsift.profile.table import TableProfile
from cellsift.support.wording import quote
from cellsift.values.headers import is_headed

_FEWEST_RISES = 15
_TOTALS = r"cum\w*|running|odometer|mileage|meter|reading|to date|ytd|kumul\w*|acumulad\w*"
_NAMED, _COUNT, _MEASURE = Habit(0.95, 0.15), Habit(0.92, 0.04), Habit(0.85, 0.01)


@dataclass(frozen=True, eq=False)
class NeverFalls(TableRule):
    kind = "never_falls"
    error_kind = "conflict"

    order: RowOrder
    habit: Habit

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key.name for key in self.order.keys)

    def sentence(self) -> str:
        return f"{self.column.name} never falls as time goes on{self.order.within}"

    def violations(self, cells: pl.DataFrame) -> Iterator[Violation]:
        series, texts = self.order.series(self.column, cells), cells.to_series(self.column.at)
        steps = series.steps
        is_fall = steps < 0
        # A sample hides small falls, and a short later batch has few rises.
        rises = max(int((steps > 0).sum()), self.obeying)
        firmness = self.habit.strength(rises, int(is_fall.sum()))
        # Falls that follow one another are a decline, and a running total has none.
        if firmness < 0.1 or (is_fall[1:] & is_fall[:-1]).sum() > 0.2 * is_fall.sum():
            return
        for run in out_of_order(series):
            near = series.rows[min(run.start, run.witness) : max(run.stop, run.witness + 1)]
            if not self.order.is_in_time(cells, near):
                continue
            is_high = series.numbers[run.start] > series.numbers[run.witness]
            other = quote(texts[int(series.rows[run.witness])])
            than = f"more than the later {other}" if is_high else f"less than the earlier {other}"
            strength = firmness * run.share * (1 if run.stop - run.start == 1 else 0.8)
            for row in series.rows[run.start : run.stop].tolist():
                reason = f"{quote(texts[row])} is {than}, in a total that otherwise never falls"
                yield Violation(row, strength, reason)


def find(profile: TableProfile) -> Iterator[Rule]:
    order = profile.row_order
    for column in profile.columns if order.clock else ():
        if column.content in QUANTITIES and not order.reads(column):
            steps = order.series(column).steps
            rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
            habit = _COUNT if column.content is Content.COUNT else _MEASURE
            habit = _NAMED if is_headed(column.name, _TOTALS) else habit
            if rises >= _FEWEST_RISES and habit.strength(rises, falls) > 0.3:
                yield NeverFalls(column, order, habit, obeying=rises, tested=rises + falls)
