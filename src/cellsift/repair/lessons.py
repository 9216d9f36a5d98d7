"""What the user's corrections teach about one column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cellsift.repair.labelled import Correction, Labelled, Row
from cellsift.repair.memory import remember
from cellsift.repair.profile import Profile
from cellsift.repair.record import Record
from cellsift.repair.shapes import look
from cellsift.repair.steps import Substitute
from cellsift.repair.synthesis import Program, programs_for, programs_from_row

Lesson = tuple[str, float]
"""A repair, and the odds that it is right."""

_MOST_CORRECTIONS = 60
_TRIED_PER_CORRECTION = 3
_KEPT_PER_CORRECTION = 3
_MOST_RULES = 12
_FORMAT_ODDS = 15
"""From these odds, a rule also says which cells are wrong."""


@dataclass(frozen=True, eq=False)
class Rule:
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
        """Its vote against other rules that explain the same corrections."""
        record = min(len(self.hits), 30) - len(self.misses) - self.harms
        return float(8.0**record / self.program.doubt**3)

    def odds(self, seen: str) -> float:
        """That it is right about a value of this look; corrections of its like count most."""
        hits = sum(1 if look(hit.old) == seen else 0.6 for hit in self.hits)
        misses = sum(1 if look(miss.old) == seen else 0.2 for miss in self.misses)
        # Among many corrections, some program will fit one or two by chance.
        doubt = self.program.doubt * (1 + self.others / len(self.hits) ** 2)
        return hits * min(hits, 3) ** 0.5 / (doubt + self.harms + misses)


class Lessons:
    def __init__(self, column: str, profile: Profile, labelled: Labelled) -> None:
        self._column = column
        self._profile = profile
        self._corrections = labelled.corrections[-_MOST_CORRECTIONS:]
        self._right = labelled.right_rows[-_MOST_CORRECTIONS:]
        self._wrong, self._right_values = labelled.wrong, labelled.right
        self._remembered = remember(labelled, profile)
        self._by_look: dict[str, list[tuple[Rule, float]]] = {}
        self._rules = self._choose([self._tested(program) for program in self._shortlist()])
        self._records = {rule: Record(rule.program, rule.hits, profile) for rule in self._rules}
        self.sources = sorted({rule.program.source or column for rule in self._rules} - {column})
        """The other columns that `mend` reads."""

    def mend(self, value: str, read: Sequence[str]) -> Lesson | None:
        """What the corrections make of a wrong value; `read` is its row's `sources`."""
        ruled = self._ruled(value, dict(zip(self.sources, read, strict=True)))
        if ruled and ruled[0] in self._wrong:
            ruled = self._with_second_fault_mended(*ruled)
        remembered = self._remembered.get(value)
        if not (ruled and remembered):
            return ruled or remembered
        (text, odds), (_, other_odds) = sorted((ruled, remembered), key=lambda each: -each[1])
        return (text, odds) if ruled[0] == remembered[0] else (text, odds / (1 + other_odds))

    def _with_second_fault_mended(self, text: str, odds: float) -> Lesson:
        """For a repair that the user has itself corrected elsewhere."""
        again, its_odds = self._remembered.get(text, (text, 0))
        return (again, min(odds, its_odds)) if its_odds > 1 else (text, min(odds, 3))

    def _ruled(self, value: str, row: Row) -> Lesson | None:
        seen = look(value)
        if seen not in self._by_look:
            self._by_look[seen] = [(rule, rule.odds(seen)) for rule in self._rules]
        votes: dict[str, float] = {}
        best: dict[str, float] = {}
        for rule, odds in self._by_look[seen]:
            result = _run(rule.program, value, row)
            if result is not None:
                fit = self._records[rule].fit(value, result)
                if rule.program.source is None and any(m.old == value for m in rule.misses):
                    odds = min(odds, 0.5)  # The user has mended this very value otherwise.
                votes[result] = max(votes.get(result, 0), rule.weight * fit**2)
                best[result] = max(best.get(result, 0), odds * fit)
        if not votes:
            return None
        winner = max(votes, key=votes.__getitem__)
        chance = best[winner] / (1 + best[winner]) * votes[winner] / sum(votes.values())
        return winner, chance / (1 - chance)

    def fault_chance(self, value: str) -> float:
        """That a value is wrong, by being written in a form that the user has corrected."""
        for rule in self._formats:
            result = _run(rule.program, value, {})
            # Case varies for good reasons, and one addition says little about other values.
            if result is None or result.casefold() == value.casefold():
                continue
            if len(result) <= len(value) or len(rule.hits) > 1:
                odds = rule.odds(look(value)) * self._records[rule].fit(value, result)
                if odds >= _FORMAT_ODDS:
                    return odds / (1 + odds)
        return 0.0

    @property
    def knows_formats(self) -> bool:
        return bool(self._formats)

    @cached_property
    def _formats(self) -> list[Rule]:
        """The faultless rules that leave every value known to be right as it is."""
        return [
            rule
            for rule in self._rules
            if rule.program.source is None
            and not rule.misses
            and rule.odds(look(rule.hits[0].old)) >= _FORMAT_ODDS
            and not any(_run(rule.program, value, {}) for value in self._right_values)
        ]

    def would_change(self, value: str) -> bool:
        """Whether this value has a fault that the rules mend, so that it is no repair itself."""
        return any(
            rule.program.source is None and _run(rule.program, value, {}) is not None
            for rule in self._rules
            if rule.program.doubt < 0.5 and not rule.harms and not rule.misses
        )

    def _shortlist(self) -> list[Program]:
        """For each correction, its simplest programs and those that explain most others too."""
        proposals = [
            (
                *programs_for(each.old, each.new),
                *programs_from_row(each.row, self._column, each.new),
            )
            for each in self._corrections
        ]
        votes = Counter(program for programs in proposals for program in programs)
        chosen: list[Program] = []
        for programs in proposals:
            # One that explains few of many corrections cannot reach useful odds; see `Rule.odds`.
            hopeful = [p for p in programs if p.doubt * len(proposals) < 3 * votes[p] ** 3]
            simplest = sorted(hopeful, key=lambda program: program.doubt)
            widest = sorted(simplest, key=lambda program: -votes[program])
            chosen += widest[:_TRIED_PER_CORRECTION] + simplest[:_TRIED_PER_CORRECTION]
        return list(dict.fromkeys([*chosen, *_merged_substitutions(list(votes))]))

    def _tested(self, program: Program) -> Rule:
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
        harms += 0.5 * sum(self._profile.counts[result] > 2 for result in results if result)
        return Rule(program, list(hits.values()), list(misses.values()), harms, others)

    def _choose(self, rules: list[Rule]) -> list[Rule]:
        """The best rule for each correction, and its close rivals."""
        rules = sorted(rules, key=lambda rule: -rule.weight)
        chosen = set()
        for correction in self._corrections:
            able = [rule for rule in rules if any(hit is correction for hit in rule.hits)]
            close = [rule for rule in able if rule.weight > able[0].weight / 50]
            chosen.update(close[:_KEPT_PER_CORRECTION])
        hopeful = [
            rule for rule in rules if rule in chosen and rule.odds(look(rule.hits[0].old)) > 0.3
        ]
        return hopeful[:_MOST_RULES]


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
