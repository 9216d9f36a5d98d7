"""Everything that can be proposed for a column's values, without looking at their rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cellsift.repair.changes import count_changes
from cellsift.repair.labelled import Labelled
from cellsift.repair.neighbours import Neighbours
from cellsift.repair.profile import Profile
from cellsift.repair.risks import Risk, risk_of
from cellsift.repair.sources import Proposals, Source
from cellsift.repair.tidying import Tidier

if TYPE_CHECKING:
    from cellsift.repair.lessons import Lessons

_LONGEST_SPELLED = 120
_SPELLED_AT_ONCE = 300
"""Few enough for the arrays to stay in the processor's cache."""
_NEARLY_CONSTANT = 0.95
_WHOLE_MENDS = 1 << Source.DECODED | 1 << Source.EMPTIED
"""A value that one of these applies to is odd for that reason alone."""


class Column:
    def __init__(self, name: str, profile: Profile, labelled: Labelled) -> None:
        self.profile = profile
        self.labelled = labelled
        self.changes = count_changes(labelled.corrections)
        self.lessons: Lessons | None = None
        if labelled.corrections:
            from cellsift.repair import lessons

            self.lessons = lessons.Lessons(name, self.profile, labelled)
        self._tidier = Tidier(self.profile)

    @property
    def sources(self) -> Sequence[str]:
        """The other columns that the lessons read."""
        return self.lessons.sources if self.lessons else ()

    @cached_property
    def risks_taken(self) -> set[Risk]:
        """Those of the user's own corrections."""
        taken = set()
        for old, new, _ in self.labelled.corrections:
            tidied = self._tidier.proposals(old)
            sources = sum({1 << source for source, text in tidied if text == new})
            taken.add(risk_of(old, new, sources, self.profile))
        return taken

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.profile, self.labelled)

    def propose(self, found: Sequence[Proposals]) -> list[Proposals]:
        """Add to each value's proposals, and give back those that may hold a slip."""
        profile, counts = self.profile, self.profile.counts
        for commonest in profile.values[:1]:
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
        for start in range(0, len(misspelt) if profile.values else 0, _SPELLED_AT_ONCE):
            self._spell(misspelt[start : start + _SPELLED_AT_ONCE])
        return misspelt

    @cached_property
    def _nearly_constant(self) -> bool:
        """Otherwise the commonest value is a mere guess. One-off values may all be its typos."""
        repeated = [count for count in self.profile.counts.values() if count > 1]
        commonest = self.profile.counts[self.profile.values[0]]
        return commonest > max(_NEARLY_CONSTANT * sum(repeated), self.profile.rows / 2)

    def _may_hold_a_slip(self, proposals: Proposals) -> bool:
        value, profile = proposals.value, self.profile
        if len(value) > _LONGEST_SPELLED or profile.counts[value] > 3:
            return False
        if any(bits & _WHOLE_MENDS for bits in proposals.sources.values()):
            return False
        return not profile.looks_usual(value) or profile.vocabulary.has_own_word(value)

    def _spell(self, misspelt: Sequence[Proposals]) -> None:
        values = [each.value for each in misspelt]
        for at, text in self.profile.vocabulary.mends(values):
            misspelt[at].add(Source.COLUMN_WORD, text)
        for at, text, features in self.profile.spelling.edits(values):
            misspelt[at].add(Source.SPELLING, text)
            misspelt[at].edits.setdefault(text, features)
