"""Codes of countries, regions, currencies and languages that their standard lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.checks.faults import FaultRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import STANDARDS, Content
from cellsift.profile.table import TableProfile
from cellsift.values import standards
from cellsift.values.contacts import Fault

_CODE = r"^\s*[A-Za-z]{2,3}\s*$"
_LISTS = {
    Content.COUNTRY: standards.country_codes,
    Content.CURRENCY: standards.currency_codes,
    Content.LANGUAGE: standards.language_codes,
}


@dataclass(frozen=True, eq=False)
class StandardCodes(FaultRule):
    kind = "standard_codes"
    is_general = True
    habit = Habit(0.85, 0.04)

    def sentence(self) -> str:
        form = "codes" if self._is_coded else "names"
        return f"{self.column.name} holds {self.column.content} {form}"

    def faults(self, values: pl.Series) -> Iterator[tuple[int, Fault | None]]:
        content, is_code = self.column.content, values.str.contains(_CODE)
        if not self._is_coded:
            # Names have too many right forms to be ruled out; a slip in one is a misspelling.
            fault = Fault(f"is a code, where the column has {content} names")
            is_short = is_code & (values.str.to_uppercase() == values)
            return ((at, fault) for at in is_short.arg_true() if not self._is_usual(values[at]))
        is_listed = values.str.strip_chars().str.to_lowercase().is_in(list(self._codes))
        is_word = values.str.contains(r"^[A-Za-z .]+$")
        fault = Fault(f"is not a {content} code")
        return (
            (at, fault)
            for at in (is_word & ~is_listed).arg_true()
            if not self._is_usual(values[at])
        )

    def _is_usual(self, value: str) -> bool:
        """A code of the table's own, such as UK, that is in too many rows to be a slip."""
        column = self.column
        return column.rows_with(column.values == value) > max(column.counts.mean() / 4, 2)

    @cached_property
    def _is_coded(self) -> bool:
        return self.column.share(self.column.values.str.contains(_CODE)) > 0.5

    @cached_property
    def _codes(self) -> frozenset[str]:
        if self.column.content in _LISTS:
            return _LISTS[self.column.content]()
        own = set(self.column.values.str.to_lowercase())
        countries = standards.region_codes()
        home = max(countries, key=lambda country: len(countries[country] & own))
        # Lists of American and Canadian addresses often hold a few of the other's.
        return countries["US"] | countries["CA"] if home in ("US", "CA") else countries[home]


def find(profile: TableProfile) -> list[StandardCodes]:
    return [StandardCodes(column) for column in profile.columns if column.content in STANDARDS]
