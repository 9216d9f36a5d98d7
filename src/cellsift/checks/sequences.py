"""A date or a counter that is out of sequence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.checks.rule import Rule, TableRule, Violation
from cellsift.profile.content import Content
from cellsift.profile.series import RowOrder, Series, out_of_order
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.support.wording import quote
from cellsift.values.slips import redated

_COUNTED = (Content.DATE, Content.YEAR, Content.ID, Content.COUNT)
_FEWEST_STEPS = 10
_MOST_FALLS = 0.05
_WIDEST = 3


@dataclass(frozen=True, eq=False)
class InSequence(TableRule):
    kind = "in_sequence"
    error_kind = "conflict"

    order: RowOrder
    sign: int
    """-1 where the values fall."""

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key.name for key in self.order.keys)

    def sentence(self) -> str:
        way = "rising" if self.sign > 0 else "falling"
        return f"{self.column.name} comes in {way} order{self.order.within}"

    def violations(self, cells: pl.DataFrame) -> Iterator[Violation]:
        series = RowOrder(self.order.keys, None, self.sign).series(self.column, cells)
        texts = cells.to_series(self.column.at)
        yield from self._off_the_beat(series, texts)
        if self.column.content is Content.DATE:
            yield from self._misdated(series, texts)

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.column)

    def _off_the_beat(self, series: Series, texts: pl.Series) -> Iterator[Violation]:
        """Where values come at even steps, one that is not what both its neighbours imply."""
        steps = series.steps
        known = steps[~np.isnan(steps)]
        beat = float(np.median(known[:10_000])) if len(known) >= _FEWEST_STEPS else 0
        is_even = abs(steps - beat) < 1e-4 * beat
        # Working days pause at weekends, but numbers that skip are no sequence.
        least = 0.7 if self.column.content is Content.DATE else 0.97
        if beat <= 0 or is_even.sum() + 2 < least * len(known):
            return
        starts = np.flatnonzero(~is_even & ~np.isnan(steps)) + 1
        offsets = np.arange(-2, _WIDEST + 2)
        due = series.numbers[starts - 1, None] + beat * (offsets + 1)
        is_due = abs(series.around(starts, offsets) - due) < 1e-4 * beat
        resumes = is_due[:, 3:-1] & is_due[:, 4:] & is_due[:, :1]
        if not resumes.any():
            return
        # Each series is moved to a stretch of its own, to be searched with the others.
        shifts = series.groups * (np.ptp(series.numbers) + 10 * beat)
        held = np.sort(series.numbers + shifts)
        sought = due + shifts[starts, None]
        is_elsewhere = (
            np.diff(np.searchsorted(held, [sought - beat / 9, sought + beat / 9]), axis=0)[0] > 0
        )
        for each in np.flatnonzero(resumes.any(axis=1)):
            start, width = int(starts[each]), int(resumes[each].argmax()) + 1
            between = self._between(series, texts, start, start + width)
            for place, number in enumerate(due[each, 2 : 2 + width], start):
                # Where the value due is on another row, the rows are merely out of order.
                if not is_elsewhere[each, place - start + 2]:
                    row, strength = int(series.rows[place]), 0.9 if width == 1 else 0.7
                    reason = f"{quote(texts[row])} breaks an even sequence, {between}"
                    expected = self._writer.write(number, texts[row])
                    yield Violation(row, strength, reason, expected, "step")

    def _misdated(self, series: Series, texts: pl.Series) -> Iterator[Violation]:
        """A row may have been added late, so a date must also fit once one slip is undone."""
        steps = series.steps
        if np.count_nonzero(steps < 0) > _MOST_FALLS * np.count_nonzero(steps > 0) + 1:
            return
        for run in out_of_order(series):
            ends = series.around(np.array([run.start]), np.array([-1, run.stop - run.start]))[0]
            if np.isnan(ends).any() or run.share < 0.5:
                continue
            between = self._between(series, texts, run.start, run.stop)
            for place in range(run.start, run.stop):
                for slip, meant in redated(series.numbers[place], *ends):
                    by_chance = (ends[1] - ends[0] + 1) / (30 if slip.endswith("month") else 365)
                    strength = 0.9 / (1 + 8 * by_chance)
                    row = int(series.rows[place])
                    reason = (
                        f"{quote(texts[row])} is out of sequence "
                        f"{between}, and would fit if it {slip}"
                    )
                    yield Violation(
                        row, strength, reason, self._writer.write(meant, texts[row]), slip
                    )
                    break

    def _between(self, series: Series, texts: pl.Series, start: int, stop: int) -> str:
        before, after = (texts[row] for row in sorted(series.rows[[start - 1, stop]].tolist()))
        return f"between {quote(before)} and {quote(after)}"


def find(profile: TableProfile) -> Iterator[Rule]:
    orders = [RowOrder()]
    if (found := profile.row_order).keys:
        orders.append(RowOrder(found.keys))
    for column in profile.columns:
        if column.content not in _COUNTED or len(column.values) < _FEWEST_STEPS:
            continue
        for order in orders[::-1] if found.reads(column) else orders:
            steps = order.series(column).steps
            rises, falls = int(np.count_nonzero(steps > 0)), int(np.count_nonzero(steps < 0))
            most, fewest = max(rises, falls), min(rises, falls)
            is_counter = (
                column.content is not Content.COUNT
                or profile.is_sample
                or (np.count_nonzero(abs(steps) == 1) > 0.7 * len(steps))
            )
            if is_counter and most >= _FEWEST_STEPS and fewest <= 3 * _MOST_FALLS * most:
                sign = 1 if rises > falls else -1
                yield InSequence(column, order, sign, obeying=most, tested=most + fewest)
                break
