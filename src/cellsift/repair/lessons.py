"""What the user's corrections teach about one column."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from cellsift.repair.profile import Profile
from cellsift.repair.shapes import collapsed, shape
from cellsift.repair.steps import Substitute
from cellsift.repair.synthesis import Program, programs_for, programs_from_row

Row = Mapping[str, str]

_MOST_CORRECTIONS = 60
_TRIED_PER_CORRECTION = 3
_KEPT_PER_CORRECTION = 3
_MOST_RULES = 12


@dataclass(frozen=True)
class Correction:
    old: str
    new: str
    row: Row

    @cached_property
    def look(self) -> str:
        return collapsed(shape(self.old))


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

    def odds(self, look: str) -> float:
        """That it is right about a value; corrections of values that look alike count most."""
        hits = sum(1 if hit.look == look else 0.6 for hit in self.hits)
        misses = sum(1 if miss.look == look else 0.2 for miss in self.misses)
        # Among many corrections, some program will fit one or two by chance.
        doubt = self.program.doubt * (1 + self.others / len(self.hits) ** 2)
        return hits * min(hits, 3) ** 0.5 / (doubt + self.harms + misses)


class Lessons:
    def __init__(
        self, column: str, profile: Profile, corrections: Sequence[Correction], right: Sequence[Row]
    ) -> None:
        self._column = column
        self._profile = profile
        self._corrections = corrections[-_MOST_CORRECTIONS:]
        self._right = right[-_MOST_CORRECTIONS:]
        self._by_look: dict[str, list[tuple[Rule, float]]] = {}
        self._rules = self._choose([self._tested(program) for program in self._shortlist()])
        self._usual = {rule: self._usual_results(rule) for rule in self._rules}
        self.sources = sorted({rule.program.source or column for rule in self._rules} - {column})
        """The other columns that `mend` reads."""

    def __bool__(self) -> bool:
        return bool(self._rules)

    def mend(self, value: str, row: Row) -> tuple[str, float] | None:
        """What the rules make of a wrong value, and the odds that they are right."""
        look = collapsed(shape(value))
        if look not in self._by_look:
            self._by_look[look] = [(rule, rule.odds(look)) for rule in self._rules]
        votes: dict[str, float] = {}
        best: dict[str, float] = {}
        for rule, odds in self._by_look[look]:
            result = _run(rule.program, value, row)
            if result is not None:
                fit = self._fit(rule, result)
                votes[result] = max(votes.get(result, 0), rule.weight * fit**2)
                best[result] = max(best.get(result, 0), odds * fit)
        if not votes:
            return None
        winner = max(votes, key=votes.__getitem__)
        chance = best[winner] / (1 + best[winner]) * votes[winner] / sum(votes.values())
        return winner, chance / (1 - chance)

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
        hopeful = [rule for rule in rules if rule in chosen and rule.odds(rule.hits[0].look) > 0.3]
        return hopeful[:_MOST_RULES]

    def _usual_results(self, rule: Rule) -> tuple[bool, float]:
        """Whether the rule's results so far are values of the column; how common their shapes."""
        results = [hit.new for hit in rule.hits]
        return (
            all(result in self._profile.counts for result in results),
            min(self._profile.shapes.get(shape(result), 0) for result in results),
        )

    def _fit(self, rule: Rule, result: str) -> float:
        """Below 1 where a result is stranger to the column than the rule's results so far."""
        if result in self._profile.counts:
            return 1.0
        were_known, least_shape = self._usual[rule]
        # A part of another cell could be anything at all.
        least = 0.1 if rule.program.source is None else 0.01
        fit = min(1.0, least + 10 * self._profile.novelty) if were_known else 1.0
        if least_shape > 5:
            fit *= min(1.0, 0.15 + 20 * self._profile.shapes.get(shape(result), 0) / least_shape)
        return fit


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
