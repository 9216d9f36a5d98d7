"""Everything that can be proposed for a column's values, without looking at their rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.repair.lessons import Correction, Lessons, Row
from cellsift.repair.memory import remember
from cellsift.repair.neighbours import Neighbours
from cellsift.repair.profile import Profile
from cellsift.repair.sources import Source
from cellsift.repair.spelling import Edits
from cellsift.repair.tidying import Tidier

_LONGEST_SPELLED = 300
_SPELLED_AT_ONCE = 300
"""Few enough for the arrays to stay in the processor's cache."""


@dataclass
class Labelled:
    """What the user has said about one column."""

    corrections: list[Correction] = field(default_factory=list)
    right: list[Row] = field(default_factory=list)
    wrong: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Proposals:
    owners: list[int]
    texts: list[str]
    sources: list[Source]
    unexplained: list[int]
    """The values that are not simply one edit from a far more frequent one."""
    edits: list[Edits]
    """Slips undone in the unexplained values."""


class Column:
    def __init__(self, cells: pl.Series, labelled: Labelled) -> None:
        self.name = cells.name
        self.corrections = labelled.corrections
        self._right_rows = labelled.right
        mended = [correction.new for correction in self.corrections]
        self.right = {row[self.name] for row in labelled.right} | set(mended)
        self.profile = Profile(cells, labelled.wrong - self.right, mended)
        self._tidier = Tidier(self.profile)

    @cached_property
    def lessons(self) -> Lessons:
        return Lessons(self.name, self.profile, self.corrections, self._right_rows)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.profile)

    def taught(self, value: str, row: Row) -> tuple[str, float] | None:
        """The repair that the user's corrections point to, and its odds."""
        mended = self.lessons.mend(value, row) if self.lessons else None
        remembered = self._remembered.get(value)
        if not (mended and remembered):
            return mended or remembered
        (text, odds), (_, other_odds) = sorted((mended, remembered), key=lambda each: -each[1])
        return (text, odds) if mended[0] == remembered[0] else (text, odds / (1 + other_odds))

    @cached_property
    def _remembered(self) -> dict[str, tuple[str, float]]:
        return remember(self.corrections, self.profile, self.right)

    def propose(self, values: Sequence[str]) -> Proposals:
        counts = self.profile.counts
        found: list[tuple[int, str, Source]] = []
        explained = set()
        for owner, text, distance in self._neighbours.near(values):
            found.append((owner, text, Source.NEAR))
            value = values[owner]
            if distance == 1 and len(text) > 3 and counts[text] >= 3 * max(counts[value], 2):
                explained.add(owner)
        for owner, value in enumerate(values):
            if owner in explained and not any(map(str.isdecimal, value)):
                continue
            for source, tidied in self._tidier.proposals(value):
                if tidied is not None and tidied != value:
                    found.append((owner, tidied, source))
        for commonest in self.profile.values[:1]:
            if counts[commonest] > max(self.profile.rows / 5, 1):
                found += [(owner, commonest, Source.COMMONEST) for owner in range(len(values))]
        unexplained = [
            owner
            for owner, value in enumerate(values)
            if owner not in explained and 0 < len(value) <= _LONGEST_SPELLED and counts[value] < 10
        ]
        edits = []
        for start in range(0, len(unexplained) if self.profile.values else 0, _SPELLED_AT_ONCE):
            owners = unexplained[start : start + _SPELLED_AT_ONCE]
            spelled = self.profile.spelling.edits([values[owner] for owner in owners])
            edits.append(replace(spelled, owner=np.array(owners)[spelled.owner]))
        return Proposals(
            [each[0] for each in found],
            [each[1] for each in found],
            [each[2] for each in found],
            unexplained,
            edits,
        )
