"""Two dates that are far apart, in columns whose dates lie close together in the other rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.content import Content
from cellsift.profile.pairs import Pair, comparable_groups
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.representation.column import Column
from cellsift.support.wording import counted, quote
from cellsift.values.slips import redated

_MOST_COLUMNS = 8
_WIDEST = 90
_SAME = Habit(0.9, 0.02)
_CLOSE = Habit(0.9, 0.06)


@dataclass(frozen=True, eq=False)
class DateGap(RowRule):
    """Each of the two columns has such a rule."""

    kind = "date_gap"
    error_kind = "conflict"

    pair: Pair
    low: float
    high: float
    """The usual days from the pair's first date to its second."""
    strength: float

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.pair.other(self.column).name,)

    def sentence(self) -> str:
        return f"{self.column.name} is {self._usually} {self.keys[0]}"

    def parameters(self) -> dict[str, Any]:
        return {"days": self._days}

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        numbers = {each: columns[each.at].numbers for each in self.pair.read}
        rows = np.flatnonzero(_is_far(self.pair.gaps(numbers), self.low, self.high))
        if not len(rows):
            return
        other = columns[self.pair.other(self.column).at]
        texts = columns[self.column.at].cells
        blames = self.pair.blame(self.column, numbers, rows).tolist()
        low, high = (
            (self.low, self.high) if self.column is self.pair.second else (-self.high, -self.low)
        )
        # Another month fits any wide window by chance.
        is_brief = high - low <= 5
        for row, blame in zip(rows.tolist(), blames, strict=True):
            beside = np.floor(other.numbers[row])
            slips = redated(numbers[self.column][row], beside + low, beside + high + 0.99999)
            slip, meant = next(
                (each for each in slips if is_brief or not each[0].endswith("month")), ("", None)
            )
            reason = (
                f"{quote(texts[row])} is not {self._usually} {self.keys[0]} "
                f"({quote(other.cells[row])}), unlike in {self.support()}"
                + f", and would be if it {slip}"
                * bool(slip)
            )
            strength = self.strength * blame * (1 if slip or self.low == self.high else 0.35)
            expected = None if meant is None else self._writer.write(meant, texts[row])
            yield Violation(row, strength, reason, expected, slip)

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.column)

    @property
    def _days(self) -> int:
        return int(np.ceil(max(abs(self.low), abs(self.high))))

    @property
    def _usually(self) -> str:
        return f"within {counted(self._days, 'day')} of" if self._days else "the same day as"


def find(profile: TableProfile) -> Iterator[Rule]:
    for members in comparable_groups(profile):
        dates = [each for each in members if each.content is Content.DATE][:_MOST_COLUMNS]
        for first, second in combinations(dates, 2):
            pair = Pair(first, second, members)
            gaps = pair.own_gaps
            if len(pair.usual_gaps) < 20:
                continue
            low, high = np.quantile(pair.usual_gaps, [0.04, 0.96], method="nearest").tolist()
            if high - low > _WIDEST or max(abs(low), abs(high)) > 2 * _WIDEST:
                continue
            is_far = _is_far(gaps, low, high)
            is_near = np.isfinite(gaps) & ~is_far
            strength = (_SAME if low == high else _CLOSE).strength(*pair.distinct(is_near, is_far))
            obeying, tested = int(is_near.sum()), len(pair.usual_gaps)
            if strength > 0.3:
                yield from (
                    DateGap(c, pair, low, high, strength, obeying=obeying, tested=tested)
                    for c in (first, second)
                )


def _is_far(gaps: np.ndarray, low: float, high: float) -> np.ndarray:
    margin = 0.999 if low == high else 3 * (high - low) + 20
    return np.asarray((gaps < low - margin) | (gaps > high + margin))
