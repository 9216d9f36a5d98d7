"""What a program has done to the corrected cells, and whether a new result is of that kind."""

from collections.abc import Sequence

from cellsift.repair.labelled import Correction
from cellsift.repair.sense import makes_sense
from cellsift.repair.steps import Cut
from cellsift.repair.synthesis import Program
from cellsift.repair.usage import Usage
from cellsift.values.shapes import shape_of

_UNLIKE = 0.03
_TRIED = 3


class Record:
    def __init__(self, program: Program, hits: Sequence[Correction], usage: Usage) -> None:
        self._usage = usage
        self._borrows = program.source is not None
        results = [hit.new for hit in hits]
        self._were_known = all(result in usage.counts for result in results)
        self._least_pattern = min(usage.pattern_count(result) for result in results)
        dates = usage.column.date_style
        self._dates = dates if dates and all(map(dates.read_one, results)) else None
        cuts = not self._borrows and any(isinstance(step, Cut) for step in program.steps)
        self._is_tried = len(hits) >= _TRIED
        self._dropped = {self._cut(hit.old, hit.new) for hit in hits} if cuts else set()

    def fit(self, value: str, result: str) -> float:
        """Below 1 where a change is stranger than those that the user made."""
        if not (self._is_tried or self._borrows or makes_sense(value, result)):
            return _UNLIKE**2
        if self._dates and not self._dates.read_one(result):
            return _UNLIKE**2
        # Cutting "CA" off a town is no reason to cut off "Springs".
        if self._dropped and self._cut(value, result) not in self._dropped:
            return _UNLIKE * (3 if result in self._usage.counts else 1)
        if result in self._usage.counts:
            return 1.0
        # A part of another cell could be anything at all.
        least = 0.01 if self._borrows else 0.1
        fit = min(1.0, least + 10 * self._usage.novelty) if self._were_known else 1.0
        if self._least_pattern > 5:
            fit *= min(1.0, 0.15 + 20 * self._usage.pattern_count(result) / self._least_pattern)
        return fit

    def _cut(self, old: str, new: str) -> frozenset[str]:
        """The classes of character in the part that is cut off, or the word itself at first."""
        part = old.replace(new, "", 1)
        is_word = "a" in shape_of(part) and part.strip().isalpha()
        return frozenset([part] if is_word and not self._is_tried else shape_of(part))
