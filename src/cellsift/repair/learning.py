"""What the user's corrections teach about one column."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from rapidfuzz.distance import Indel

from cellsift.profile.meaning import ChangeOfForm, change_of_form
from cellsift.repair.labelled import Correction, Labelled, LearnedRepair, Row
from cellsift.repair.memory import remember, respellings
from cellsift.repair.record import Record
from cellsift.repair.slips import Witnesses
from cellsift.repair.steps import Substitute
from cellsift.repair.synthesis import Program, programs_for, programs_from_row
from cellsift.repair.taught_forms import TaughtForms
from cellsift.repair.usage import PATTERN_LENGTH, Usage
from cellsift.values.dates import FIRST_YEAR, full_year, read_moments
from cellsift.values.shapes import shape_of

_MOST_CORRECTIONS = 60
_TRIED_PER_CORRECTION = 3
_KEPT_PER_CORRECTION = 3
_MOST_PROGRAMS = 12
_MAIN_SHARE = 0.05
_TAUGHT_ODDS = 200
"""For a change of form that the user has made."""


@dataclass(frozen=True, eq=False)
class TestedProgram:
    """A program and its record on the labelled cells."""

    program: Program
    hits: list[Correction]
    misses: list[Correction]
    harms: float
    """What the right cells that it would change count for, in misses."""
    others: int
    """The column's corrections that it says nothing about."""

    @cached_property
    def weight(self) -> float:
        """Its vote against other programs that explain the same corrections."""
        record = min(len(self.hits), 30) - len(self.misses) - self.harms
        return float(8.0**record / self.program.doubt**3)

    def odds(self, shape: str) -> float:
        """That it is right about a value of this shape; corrections of its like count most."""
        hits = sum(1 if _shape(hit.old) == shape else 0.6 for hit in self.hits)
        misses = sum(1 if _shape(miss.old) == shape else 0.2 for miss in self.misses)
        # Among many corrections, some program will fit one or two by chance.
        doubt = self.program.doubt * (1 + self.others / len(self.hits) ** 2)
        return hits * min(hits, 3) ** 0.5 / (doubt + self.harms + misses)


class LearnedRepairs:
    def __init__(self, column: str, usage: Usage, labelled: Labelled, witnesses: Witnesses) -> None:
        self._column, self._usage, self._labelled = column, usage, labelled
        self._corrections = labelled.corrections[-_MOST_CORRECTIONS:]
        self._right = labelled.right_rows[-_MOST_CORRECTIONS:]
        self._remembered = remember(labelled, usage)
        self.respellings = respellings(labelled, usage, witnesses)
        self._forms = TaughtForms(labelled.corrections, usage.conventions)
        self._by_shape: dict[str, list[tuple[TestedProgram, float]]] = {}
        self._programs = self._choose([self._tested(program) for program in self._shortlist()])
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
            if 3 * len(each.misses) < len(each.hits) and (text := _run(each.program, value, {})):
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
        shape = _shape(value)
        if shape not in self._by_shape:
            self._by_shape[shape] = [(each, each.odds(shape)) for each in self._programs]
        votes: dict[str, float] = {}
        best: dict[str, LearnedRepair] = {}
        for each, odds in self._by_shape[shape]:
            if (text := _run(each.program, value, row)) is None:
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
            tested.program.source is None and _run(tested.program, value, {}) is not None
            for tested in self._programs
            if tested.program.doubt < 0.5 and not tested.harms and not tested.misses
        )

    @cached_property
    def _first_year(self) -> int:
        """The column's own, unless the user has put a year of two digits in another century."""
        style = self._usage.column.date_style
        first_year = style.first_year if style else FIRST_YEAR
        for old, new, _ in self._corrections:
            for moment in read_moments(new, first_year).values() if read_moments(old) else ():
                year = moment.day.year
                if str(year) not in old and full_year(year % 100, first_year) != year:
                    first_year = year - 25 if year < first_year else year - 74
        return first_year

    def _shortlist(self) -> list[Program]:
        """For each correction, its simplest programs and those that explain most others too."""
        proposals = [
            (
                *programs_for(each.old, each.new, self._first_year),
                *programs_from_row(each.row, self._column, each.new),
            )
            for each in self._corrections
        ]
        votes = Counter(program for programs in proposals for program in programs)
        chosen: list[Program] = []
        for programs in proposals:
            # One that explains few of many corrections cannot reach useful odds.
            hopeful = [p for p in programs if p.doubt * len(proposals) < 3 * votes[p] ** 3]
            simplest = sorted(hopeful, key=lambda program: program.doubt)
            widest = sorted(simplest, key=lambda program: -votes[program])
            chosen += widest[:_TRIED_PER_CORRECTION] + simplest[:_TRIED_PER_CORRECTION]
        return list(dict.fromkeys([*chosen, *_merged_substitutions(list(votes))]))

    def _tested(self, program: Program) -> TestedProgram:
        hits: dict[str, Correction] = {}
        misses: dict[str, Correction] = {}
        others = 0
        for correction in self._corrections:
            result = _run(program, correction.old, correction.row)
            others += result is None
            if result is not None:
                read = correction.row[program.source or self._column]
                (hits if result == correction.new else misses)[read] = correction
        results = [_run(program, row[self._column], row) for row in self._right]
        # A fault such as a swapped day and month looks just like a right value, so a change to
        # a right cell counts for little, unless it makes another good value of it.
        harms = 0.3 * sum(result is not None for result in results) / (len(results) + 2)
        harms *= program.source is None
        harms += 0.5 * sum(self._usage.counts[result] > 2 for result in results if result)
        return TestedProgram(program, list(hits.values()), list(misses.values()), harms, others)

    def _choose(self, programs: list[TestedProgram]) -> list[TestedProgram]:
        """The best program for each correction, and its close rivals."""
        programs = sorted(programs, key=lambda tested: -tested.weight)
        chosen = set()
        for correction in self._corrections:
            able = [tested for tested in programs if any(hit is correction for hit in tested.hits)]
            close = [tested for tested in able if tested.weight > able[0].weight / 50]
            chosen.update(close[:_KEPT_PER_CORRECTION])
        hopeful = [
            tested
            for tested in programs
            if tested in chosen and tested.odds(_shape(tested.hits[0].old)) > 0.3
        ]
        return hopeful[:_MOST_PROGRAMS]


def _shape(text: str) -> str:
    return shape_of(text[:PATTERN_LENGTH])


def _run(program: Program, value: str, row: Row) -> str | None:
    result = program(value if program.source is None else row.get(program.source) or "")
    return result if result and result != value else None


def _merged_substitutions(programs: list[Program]) -> list[Program]:
    """One program for all the odd characters, and one for all the words, corrected so far."""
    steps = [p.steps[0] for p in programs if p.steps and isinstance(p.steps[0], Substitute)]
    merged = []
    for whole_words in (False, True):
        alike = [step for step in steps if step.whole_words == whole_words and step.doubt < 0.5]
        pairs = dict(pair for step in alike for pair in step.pairs)
        if len(alike) > 1:
            merged.append(Program((Substitute(tuple(sorted(pairs.items())), whole_words),)))
    return merged
