"""Everything that can be proposed for a column's values, without looking at their rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cellsift.profile.content import WORDS
from cellsift.repair.amounts import Amounts
from cellsift.repair.changes import count_changes
from cellsift.repair.labelled import Labelled
from cellsift.repair.neighbours import Neighbours
from cellsift.repair.slips import Witnesses
from cellsift.repair.sources import Proposals, Source
from cellsift.repair.tidying import Tidier
from cellsift.repair.usage import Usage
from cellsift.repair.words import word_mends

if TYPE_CHECKING:
    from cellsift.repair.learning import LearnedRepairs

_LONGEST_SPELLED = 120
_SPELLED_AT_ONCE = 300
"""Few enough for the arrays to stay in the processor's cache."""
_NEARLY_CONSTANT = 0.95
_WHOLE_MENDS = 1 << Source.DECODED | 1 << Source.EMPTIED
"""A value that one of these applies to is odd for that reason alone."""


class ColumnRepairs:
    def __init__(self, name: str, usage: Usage, labelled: Labelled) -> None:
        self.usage = usage
        self.labelled = labelled
        self.witnesses = Witnesses(usage)
        self.changes = count_changes(labelled.corrections)
        self.learned: LearnedRepairs | None = None
        if labelled.corrections:
            from cellsift.repair import learning

            self.learned = learning.LearnedRepairs(name, usage, labelled, self.witnesses)

    @property
    def sources(self) -> Sequence[str]:
        """The other columns that the learned programs read."""
        return self.learned.sources if self.learned else ()

    @cached_property
    def amounts(self) -> Amounts | None:
        return Amounts.of(self.usage.conventions)

    @cached_property
    def _tidier(self) -> Tidier:
        return Tidier(self.usage, self.amounts)

    @cached_property
    def _language(self) -> str | None:
        column = self.usage.column
        return column.words.language if column.content in WORDS else None

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.usage, self.labelled)

    def propose(self, found: Sequence[Proposals]) -> None:
        """Add to each value's proposals."""
        usage, counts = self.usage, self.usage.counts
        for commonest in usage.values[:1]:
            if counts[commonest] > 1 and self._nearly_constant:
                for each in found:
                    each.add(Source.COMMONEST, commonest)
        found = [each for each in found if each.value]
        explained = set()
        for at, text, distance in self._neighbours.near([e.value for e in found]) if found else ():
            found[at].add(Source.NEAR, text)
            lead = counts[text] / max(counts[found[at].value], 2)
            if distance == 1 and len(text) > 3 and lead >= 3:
                explained.add(at)
        misspelt = []
        for at, each in enumerate(found):
            if at not in explained or any(map(str.isdecimal, each.value)):
                for source, tidied in self._tidier.proposals(each.value):
                    each.add(source, tidied)
            if at not in explained and self._may_hold_a_slip(each):
                misspelt.append(each)
        for start in range(0, len(misspelt) if usage.values else 0, _SPELLED_AT_ONCE):
            self._spell(misspelt[start : start + _SPELLED_AT_ONCE])

    @cached_property
    def _nearly_constant(self) -> bool:
        """Otherwise the commonest value is a mere guess. One-off values may all be its typos."""
        repeated = [count for count in self.usage.counts.values() if count > 1]
        commonest = self.usage.counts[self.usage.values[0]]
        return commonest > max(_NEARLY_CONSTANT * sum(repeated), self.usage.rows / 2)

    def _may_hold_a_slip(self, proposals: Proposals) -> bool:
        value, usage = proposals.value, self.usage
        if len(value) > _LONGEST_SPELLED or usage.counts[value] > 3:
            return False
        if any(bits & _WHOLE_MENDS for bits in proposals.sources.values()):
            return False
        return not usage.looks_usual(value) or usage.words.has_own_word(value)

    def _spell(self, misspelt: Sequence[Proposals]) -> None:
        values = [each.value for each in misspelt]
        for at, text in self.usage.words.mends(values):
            misspelt[at].add(Source.COLUMN_WORD, text)
        for at, mends in word_mends(values, self._language) if self._language else ():
            for text in mends:
                misspelt[at].add(Source.WORD if len(mends) == 1 else Source.EITHER_WORD, text)
        for at, text, features in self.usage.ngrams.edits(values):
            misspelt[at].add(Source.SPELLING, text)
            misspelt[at].edits.setdefault(text, features)
