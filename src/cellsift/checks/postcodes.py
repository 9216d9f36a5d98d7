"""Postcodes that lack the form of the country that the column's others are in."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.faults import FaultRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.values.contacts import POSTCODES, Fault


@dataclass(frozen=True, eq=False)
class Postcodes(FaultRule):
    kind = "postcodes"
    is_general = True
    habit = Habit(0.85, 0.025)
    system: str

    def sentence(self) -> str:
        return f"{self.column.name} holds {self.system} postcodes"

    def faults(self, values: pl.Series) -> Iterator[tuple[int, Fault | None]]:
        texts = values.str.strip_chars()
        # Another country's postcode is rare here, but right.
        is_right = texts.str.contains("|".join(f"(?:{each})" for each in POSTCODES.values()))
        fault = Fault(f"is not a {self.system} postcode")
        return ((at, fault) for at in (~is_right).arg_true())


def find(profile: TableProfile) -> Iterator[Postcodes]:
    for column in profile.columns:
        for system, pattern in POSTCODES.items() if column.content == Content.POSTCODE else ():
            if column.share(column.values.str.contains(pattern)) > 0.7:
                yield Postcodes(column, system)
