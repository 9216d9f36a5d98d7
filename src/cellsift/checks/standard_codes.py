"""Codes of countries, regions, currencies and languages that their standard lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from cellsift.checks.faults import FaultRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import STANDARDS, Content
from cellsift.profile.table import TableProfile
from cellsift.values import standards
from cellsift.values.contacts import Fault
from cellsift.values.spelling import is_familiar, spell
from cellsift.values.typos import edit_between

_CODE = r"^\s*[A-Za-z]{2,3}\s*$"
_FARTHEST_KIN = 4
"""Another ending or first letter mostly makes the name that another language has."""
_NAMES = {
    Content.COUNTRY: standards.country_names,
    Content.REGION: standards.region_names,
    Content.LANGUAGE: standards.language_names,
}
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
            yield from self._slips(values)
            fault = Fault(f"is a code, where the column has {content} names")
            is_short = is_code & (values.str.to_uppercase() == values)
            yield from ((at, fault) for at in is_short.arg_true() if not self._is_usual(values[at]))
            return
        is_listed = values.str.strip_chars().str.to_lowercase().is_in(list(self._codes))
        is_word = values.str.contains(r"^[A-Za-z .]+$")
        fault = Fault(f"is not a {content} code")
        yield from (
            (at, fault)
            for at in (is_word & ~is_listed).arg_true()
            if not self._is_usual(values[at])
        )

    def _slips(self, values: pl.Series) -> Iterator[tuple[int, Fault]]:
        """Names have too many right forms to be ruled out, but for a slip in a listed one."""
        names = _NAMES.get(self.column.content, dict)()
        listed = list(names)
        for at, value in enumerate(values):
            text = standards.plain(value)
            if len(text) < 4 or text in names:
                continue
            near = extract(text, listed, scorer=OSA.distance, score_cutoff=1 + (len(text) > 11))
            if len(near) == 1 and edit_between(near[0][0], text).kinship <= _FARTHEST_KIN:
                if is_familiar(spell(value.split()), None).all():
                    continue
                name = names[near[0][0]]
                mended = name.upper() if value.isupper() else name
                yield at, Fault(f"is a slip from the name of a {self.column.content}", mended)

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
