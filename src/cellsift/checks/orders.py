"""Two numbers or dates out of their usual order: a low above the high, an end before the start."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import QUANTITIES, Content
from cellsift.profile.pairs import Pair, comparable_groups
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote
from cellsift.values.headers import header_words

_ROWS = 1500
_MOST_BROKEN = 0.1
_PER_COLUMN = 2
_FIRST = "min|minimum|low|lower|lowest|start|begin|from|first|open|opened|birth|born|von|debut"
_LAST = "max|maximum|high|upper|highest|end|finish|to|last|close|closed|death|died|bis|fin|until"
_NAMED, _DATES, _NUMBERS = Habit(0.95, 0.12), Habit(0.85, 0.03), Habit(0.55, 0.005)


@dataclass(frozen=True, eq=False)
class Ordered(RowRule):
    """One side of an order. Each of its two columns has such a rule."""

    kind = "ordered"
    error_kind = "conflict"

    pair: Pair
    strength: float
    is_named: bool
    """Whether the headers say so too."""

    @property
    def lesser(self) -> int:
        return self.pair.first.at

    @property
    def greater(self) -> int:
        return self.pair.second.at

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.pair.other(self.column).name,)

    def sentence(self) -> str:
        return f"{self.column.name} is never {self._wrong_side} {self.keys[0]}"

    def parameters(self) -> dict[str, Any]:
        return {"at_most" if self.column is self.pair.first else "at_least": self.keys[0]}

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        by_column = {each: columns[each.at].numbers for each in self.pair.read}
        gaps = self.pair.gaps(by_column)
        rows = np.flatnonzero(gaps < 0)
        if not len(rows):
            return
        strengths = self.strength * self.pair.blame(self.column, by_column, rows)
        if not self.is_named:
            # Gaps that thin out towards zero cross it now and then, and that is no error.
            usual = self.pair.usual_gaps
            inside = np.searchsorted(usual, -gaps[rows], "right") - np.searchsorted(usual, 0)
            strengths *= inside / (inside + 3 * (self.tested - self.obeying) + 1)
        own, other = columns[self.column.at], columns[self.pair.other(self.column).at]
        for row, strength in zip(rows.tolist(), strengths.tolist(), strict=True):
            reason = (
                f"{quote(own.cells[row])} is {self._wrong_side} {self.keys[0]} "
                f"({quote(other.cells[row])}), unlike in {self.support()}"
            )
            yield Violation(row, strength, reason)

    @property
    def _wrong_side(self) -> str:
        words = ("above", "below") if self.column.content in QUANTITIES else ("after", "before")
        return words[self.column is self.pair.second]


def find(profile: TableProfile) -> Iterator[Rule]:
    for members in comparable_groups(profile):
        numbers = np.array([each.row_numbers[:: -(-profile.rows // _ROWS)] for each in members])
        used = np.zeros(len(members), np.intp)
        for first, second in _candidates(numbers, members):
            if max(used[first], used[second]) >= 2 * _PER_COLUMN:
                continue
            pair = Pair(members[first], members[second], members)
            is_named = _is_named(pair.first, pair.second)
            habit = _NAMED if is_named else _NUMBERS if pair.first.content in QUANTITIES else _DATES
            strength = habit.strength(*pair.distinct(pair.own_gaps >= 0, pair.own_gaps < 0))
            if strength > 0.1:
                used[[first, second]] += 1
                tested, obeying = len(pair.usual_gaps), int(np.count_nonzero(pair.own_gaps >= 0))
                for column in (pair.first, pair.second):
                    yield Ordered(column, pair, strength, is_named, obeying=obeying, tested=tested)


def _candidates(numbers: Floats, members: Sequence[ColumnProfile]) -> list[tuple[int, int]]:
    """Pairs of a lesser and a greater column, those least likely by chance first."""
    shuffled = numbers[:, np.random.default_rng(0).permutation(numbers.shape[1])]
    below = (numbers[:, None] < numbers).sum(axis=2)
    filled = np.isfinite(numbers).astype(np.float32)
    tested = np.maximum(filled @ filled.T, 1)
    broken = below.T / tested
    # Columns whose ranges barely overlap are in order by size alone, which is no rule.
    chance = (numbers[:, None] > shuffled).sum(axis=2) / np.maximum(
        filled @ np.isfinite(shuffled).T, 1
    )
    is_ordered = (broken <= _MOST_BROKEN) & (tested >= 10) & (below > 0.1 * tested)
    found = []
    for first, second in np.argwhere(is_ordered).tolist():
        is_unlikely = chance[first, second] >= max(0.08, 3 * broken[first, second])
        if _is_named(members[first], members[second]):
            found.append((-1.0, first, second))
        elif is_unlikely and (
            tested[first, second] >= 50 or members[first].content is Content.DATE
        ):
            found.append((-chance[first, second], first, second))
    return [(first, second) for _, first, second in sorted(found)]


def _is_named(lesser: ColumnProfile, greater: ColumnProfile) -> bool:
    """Whether the headers differ just as "min temp" and "max temp" do."""
    first, last = (set(header_words(each.name).split()) for each in (lesser, greater))
    first, last = first - last, last - first
    is_time = lesser.content not in QUANTITIES
    firsts, lasts = (words.split("|")[: None if is_time else 5] for words in (_FIRST, _LAST))
    return bool(first and last and first <= {*firsts} and last <= {*lasts})
