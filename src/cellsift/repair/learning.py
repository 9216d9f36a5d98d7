"""What the user's corrections teach about one column."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rapidfuzz.distance import Indel

from cellsift.profile.meaning import ChangeOfForm, change_of_form
from cellsift.repair.labelled import Labelled, LearnedRepair, Row
from cellsift.repair.memory import remember, respellings
from cellsift.repair.programs import TestedProgram, best_programs, changed_by
from cellsift.repair.record import Record
from cellsift.repair.slips import Witnesses
from cellsift.repair.taught_forms import TaughtForms
from cellsift.repair.usage import Usage, shape_of_start

_MAIN_SHARE = 0.05
_TAUGHT_ODDS = 200
"""For a change of form that the user has made."""


class LearnedRepairs:
    def __init__(self, column: str, usage: Usage, labelled: Labelled, witnesses: Witnesses) -> None:
        self._column, self._usage, self._labelled = column, usage, labelled
        self._remembered = remember(labelled, usage)
        self.respellings = respellings(labelled, usage, witnesses)
        self._forms = TaughtForms(labelled.corrections, usage.conventions)
        self._by_shape: dict[str, list[tuple[TestedProgram, float]]] = {}
        self._programs = best_programs(column, usage, labelled)
        self._records = {each: Record(each.program, each.hits, usage) for each in self._programs}
        self.sources = sorted({each.program.source or column for each in self._programs} - {column})
        """The other columns that `mend` reads."""
        self._of_form = [each for each in self._programs if self._changes_form(each)]
        for value in {row[column] for row in labelled.right_rows}:
            for repair in self._rewritings(value):
                self._forms.withdraw(value, repair.text)

    def mend(self, value: str, read: Sequence[str]) -> LearnedRepair | None:
        """What the corrections make of a wrong value; `read` is its row's `sources`."""
        if taught := self._taught(value):
            return self._with_second_fault_mended(taught[0])
        voted = self._voted(value, dict(zip(self.sources, read, strict=True)))
        voted = voted and self._with_second_fault_mended(voted)
        remembered = self._remembered.get(value)
        if not (voted and remembered):
            return voted or remembered
        best, other = sorted((voted, remembered), key=lambda each: -each.odds)
        return best if best.text == other.text else best._replace(odds=best.odds / (1 + other.odds))

    @property
    def knows_faults(self) -> bool:
        return bool(self._forms or self.respellings)

    def is_faulty(self, value: str) -> bool:
        """Whether a value is written in a way that the user has corrected."""
        if value in self._labelled.right or not (taught := self._taught(value)):
            return False
        # Case varies for good reasons, so only the very value that was corrected is at fault.
        return value in self._remembered or not (taught[1] and taught[1].is_respelling)

    def has_taught(self, change: ChangeOfForm, value: str, text: str) -> bool:
        """Whether the user has made a change like this one, and it is what they would write."""
        taught = self._taught(value) if self._forms.covers(change) else None
        return taught is not None and taught[0].text == text and not self._is_still_odd(text)

    def _taught(self, value: str) -> tuple[LearnedRepair, ChangeOfForm | None] | None:
        """The value in the form that the user's corrections gave to its like."""
        if value in self.respellings:
            return self._remembered[value]._replace(odds=_TAUGHT_ODDS), None
        for repair in self._rewritings(value):
            if change := self._forms.between(value, repair.text):
                return repair, change
        return None

    def _rewritings(self, value: str) -> Iterator[LearnedRepair]:
        if (same := self._remembered.get(value)) and same.example in self._forms.pairs:
            yield same._replace(odds=_TAUGHT_ODDS)
        for each in self._of_form:
            is_reliable = 3 * len(each.misses) < len(each.hits)
            if is_reliable and (text := changed_by(each.program, value, {})):
                yield LearnedRepair(text, _TAUGHT_ODDS, each.hits[0][:2])

    def _changes_form(self, tested: TestedProgram) -> bool:
        is_own = tested.program.source is None
        return is_own and all(hit[:2] in self._forms.pairs for hit in tested.hits)

    def _with_second_fault_mended(self, repair: LearnedRepair) -> LearnedRepair:
        """For a repair that the user has itself corrected elsewhere, or that looks misspelt."""
        if repair.text not in self._labelled.wrong and not self._is_still_odd(repair.text):
            return repair
        again = self._remembered.get(repair.text)
        if again and again.odds > 1:
            return again._replace(odds=min(repair.odds, again.odds))
        return repair._replace(odds=min(repair.odds, 3))

    def _is_still_odd(self, text: str) -> bool:
        """Whether it looks like one of the column's main values, badly written."""
        usage = self._usage
        least = max(_MAIN_SHARE * usage.rows, 10 * usage.counts[text], 10)
        main = takewhile(lambda value: usage.counts[value] > least, usage.values)
        is_wordy = text not in self._labelled.right and sum(map(str.isalpha, text)) > 3
        return is_wordy and any(Indel.normalized_similarity(text, each) >= 0.7 for each in main)

    def _voted(self, value: str, row: Row) -> LearnedRepair | None:
        shape = shape_of_start(value)
        if shape not in self._by_shape:
            self._by_shape[shape] = [(each, each.odds(shape)) for each in self._programs]
        votes: dict[str, float] = {}
        best: dict[str, LearnedRepair] = {}
        for each, odds in self._by_shape[shape]:
            if (text := changed_by(each.program, value, row)) is None:
                continue
            # Dropping the `.00` of one price is no reason to drop the `.25` of another.
            if each in self._of_form and not change_of_form(value, text, self._usage.conventions):
                continue
            fit = self._records[each].fit(value, text)
            if each.program.source is None and any(miss.old == value for miss in each.misses):
                odds = min(odds, 0.5)  # The user has mended this very value otherwise.
            votes[text] = max(votes.get(text, 0), each.weight * fit**2)
            if text not in best or odds * fit > best[text].odds:
                best[text] = LearnedRepair(text, odds * fit, each.hits[0][:2])
        if not votes:
            return None
        winner = best[max(votes, key=votes.__getitem__)]
        chance = winner.odds / (1 + winner.odds) * votes[winner.text] / sum(votes.values())
        return winner._replace(odds=chance / (1 - chance))

    def would_change(self, value: str) -> bool:
        """Whether this value has a fault that the programs mend, so that it is no repair itself."""
        return any(
            tested.program.source is None and changed_by(tested.program, value, {}) is not None
            for tested in self._programs
            if tested.program.fluke_odds < 0.5 and not tested.harms and not tested.misses
        )
