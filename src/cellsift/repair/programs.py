"""Tests the programs that a column's corrections propose, and keeps the best."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from cellsift.repair.labelled import Correction, Labelled, Row
from cellsift.repair.steps import Substitute
from cellsift.repair.synthesis import Program, programs_for, programs_from_row
from cellsift.repair.usage import Usage, shape_of_start
from cellsift.values.dates import FIRST_YEAR, full_year, read_moments

_MOST_CORRECTIONS = 60
_TRIED_PER_CORRECTION = 3
_KEPT_PER_CORRECTION = 3
_MOST_PROGRAMS = 12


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
        return float(8.0**record / self.program.fluke_odds**3)

    def odds(self, shape: str) -> float:
        """That it is right about a value of this shape; corrections of its like count most."""
        hits = sum(1 if shape_of_start(hit.old) == shape else 0.6 for hit in self.hits)
        misses = sum(1 if shape_of_start(miss.old) == shape else 0.2 for miss in self.misses)
        # Among many corrections, some program will fit one or two by chance.
        fluke_odds = self.program.fluke_odds * (1 + self.others / len(self.hits) ** 2)
        return hits * min(hits, 3) ** 0.5 / (fluke_odds + self.harms + misses)


def best_programs(column: str, usage: Usage, labelled: Labelled) -> list[TestedProgram]:
    """The weightiest first."""
    return _Search(column, usage, labelled).run()


class _Search:
    def __init__(self, column: str, usage: Usage, labelled: Labelled) -> None:
        self._column, self._usage = column, usage
        self._corrections = labelled.corrections[-_MOST_CORRECTIONS:]
        self._right = labelled.right_rows[-_MOST_CORRECTIONS:]

    def run(self) -> list[TestedProgram]:
        return self._choose([self._tested(program) for program in self._shortlist()])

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
            hopeful = [p for p in programs if p.fluke_odds * len(proposals) < 3 * votes[p] ** 3]
            simplest = sorted(hopeful, key=lambda program: program.fluke_odds)
            widest = sorted(simplest, key=lambda program: -votes[program])
            chosen += widest[:_TRIED_PER_CORRECTION] + simplest[:_TRIED_PER_CORRECTION]
        return list(dict.fromkeys([*chosen, *_merged_substitutions(list(votes))]))

    def _tested(self, program: Program) -> TestedProgram:
        hits: dict[str, Correction] = {}
        misses: dict[str, Correction] = {}
        others = 0
        for correction in self._corrections:
            result = changed_by(program, correction.old, correction.row)
            others += result is None
            if result is not None:
                read = correction.row[program.source or self._column]
                (hits if result == correction.new else misses)[read] = correction
        results = [changed_by(program, row[self._column], row) for row in self._right]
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
            if tested in chosen and tested.odds(shape_of_start(tested.hits[0].old)) > 0.3
        ]
        return hopeful[:_MOST_PROGRAMS]


def changed_by(program: Program, value: str, row: Row) -> str | None:
    """What it makes of the value; None if that is no change."""
    result = program(value if program.source is None else row.get(program.source) or "")
    return result if result and result != value else None


def _merged_substitutions(programs: list[Program]) -> list[Program]:
    """One program for all the odd characters, and one for all the words, corrected so far."""
    steps = [p.steps[0] for p in programs if p.steps and isinstance(p.steps[0], Substitute)]
    merged = []
    for whole_words in (False, True):
        alike = [
            step for step in steps if step.whole_words == whole_words and step.fluke_odds < 0.5
        ]
        pairs = dict(pair for step in alike for pair in step.pairs)
        if len(alike) > 1:
            merged.append(Program((Substitute(tuple(sorted(pairs.items())), whole_words),)))
    return merged
