"""One name in several spellings, of which the most used survives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cellsift.checks.blemish import WEAKEST, is_bare_numbers, shown
from cellsift.checks.habit import Habit, evidence
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import WORDS, Content, names_people
from cellsift.profile.table import TableProfile
from cellsift.profile.variants import UNTIDY, Difference, Variant, VariantSearch
from cellsift.representation.column import Column
from cellsift.support.wording import counted

_CONTENTS = (WORDS - {Content.PROSE}) | {Content.CODE, Content.POSTCODE, Content.EMAIL}
_HABITS = {
    Difference.SPACES: Habit(0.97, 0.5),
    Difference.CASE: Habit(0.95, 0.3),
    Difference.ACCENTS: Habit(0.93, 0.25),
    Difference.PUNCTUATION: Habit(0.93, 0.25),
    Difference.ABBREVIATION: Habit(0.9, 0.25),
    Difference.ORDER: Habit(0.8, 0.1),
    Difference.OPTIONAL_WORD: Habit(0.85, 0.25),
}
_SECOND_PLACE = 0.7
_CHANCE_LEAD = 8
"""Among values that seldom repeat, two like names are often two things, until one leads by this."""


@dataclass(frozen=True, eq=False)
class Variants(ValueRule):
    kind = "variants"
    error_kind = "format"
    is_general = True
    witnesses: tuple[ColumnProfile, ...] = field(default=(), repr=False)
    """The columns that this one decides, which can tell two like names apart."""

    def sentence(self) -> str:
        return f"each value of {self.column.name} has one spelling"

    def violations(self, column: Column) -> Iterator[Violation]:
        found = self._search.own if column.is_reference else self._search.among(column.values)
        for each in found:
            value, usual = column.values[each.at], self.column.values[each.survivor]
            place = each.at if column.is_reference else self._places.get(value)
            if (strength := self._strength(each, place, value, usual)) >= WEAKEST:
                rows = counted(self.column.counts[each.survivor], "row")
                reason = (
                    f"{shown(value, usual)} differs only in {each.difference} from"
                    f" {shown(usual, value)}, which is in {rows}"
                )
                yield Violation(each.at, strength, reason, usual, usual)

    def _strength(self, variant: Variant, place: int | None, value: str, usual: str) -> float:
        """`place` is the variant's among the values learned from, if it is one of them."""
        column, difference = self.column, variant.difference
        if value.strip() == usual:
            return 0
        strength = _HABITS[difference].strength(*self._habit)
        if re.search(UNTIDY, value) and not re.search(UNTIDY, usual):
            # Just below the checks on spaces and marks, which make one problem of all such cells.
            return strength * _SECOND_PLACE
        if column.content not in WORDS and not self._keeps_to_case_of(usual, value):
            return 0
        rows = 1 if place is None else column.counts[place]
        needed = 1.2 + _CHANCE_LEAD * self._lone_share * (difference != Difference.CASE)
        strength /= 1 + (needed * rows / column.counts[variant.survivor]) ** 2
        is_own_name = names_people(column) and not (value.islower() or value.isupper())
        if is_own_name or (place is not None and self._is_another_thing(place, variant.survivor)):
            strength /= 2.5
        return float(strength)

    @cached_property
    def _search(self) -> VariantSearch:
        return VariantSearch(self.column)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {value: at for at, value in enumerate(self.column.values.to_list())}

    @cached_property
    def _habit(self) -> tuple[float, float]:
        """The evidence of repeats that are written alike, and of those that are not."""
        counts = self.column.counts
        is_variant = np.zeros(len(counts), np.bool_)
        is_variant[[each.at for each in self._search.own]] = True
        # A variant's copies add nothing: they are how one slip spreads, and its lead weighs them.
        return evidence(counts[~is_variant] - 1).sum() + 5, is_variant.sum()

    @cached_property
    def _lone_share(self) -> float:
        return self.column.share(self.column.counts == 1)

    def _keeps_to_case_of(self, usual: str, value: str) -> bool:
        """Case tells codes apart (mW, MW), unless the column keeps to one."""
        if usual.isupper() or usual.islower():
            other = "[a-z]" if usual.isupper() else "[A-Z]"
            return self.column.share(self.column.values.str.contains(other)) < 0.1
        return value.islower() and usual.istitle()

    def _is_another_thing(self, place: int, survivor: int) -> bool:
        rows = self.column.firsts[[place, survivor]]
        pairs = [
            each.codes[rows] for each in self.witnesses if each.is_real[each.codes[rows]].all()
        ]
        return bool(pairs) and all(one != other for one, other in pairs)


def find(profile: TableProfile) -> Iterator[Variants]:
    for column in profile.columns:
        if column.content in _CONTENTS and not is_bare_numbers(column):
            decided = (
                profile.columns[each.column]
                for each in profile.dependencies
                if each.keys == (column.at,) and each.strength > 0.9 and each.lift > 0.8
            )
            yield Variants(column, tuple(decided))
