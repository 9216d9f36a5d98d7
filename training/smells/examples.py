"""Training tables as the network sees them."""

from dataclasses import dataclass
from itertools import permutations

import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.smells.semantic.features import Description, describe, describe_pair
from cellsift.smells.semantic.wholes import ROLES, WHOLES
from training.smells.material import Specimen

UNSURE = -100

_LINKABLE = {
    (first, second)
    for whole in WHOLES
    for at, first in enumerate(whole.parts)
    for second in list(whole.parts)[at + 1 :]
}


@dataclass(frozen=True)
class Example:
    descriptions: list[Description]
    roles: list[int]
    pairs: list[tuple[int, int]]
    signs: list[list[float]]
    linked: list[bool]


def example_of(table: list[Specimen]) -> Example:
    descriptions = [describe(_column(specimen)) for specimen in table]
    pairs = [
        (a, b) for a, b in permutations(range(len(table)), 2) if _link_is_known(table[a], table[b])
    ]
    return Example(
        descriptions,
        list(map(_role, table, descriptions)),
        pairs,
        [describe_pair(descriptions[a], descriptions[b], b - a) for a, b in pairs],
        [table[a].group == table[b].group for a, b in pairs],
    )


def _role(column: Specimen, description: Description) -> int:
    # Emptying cells can leave a list with nothing to show that it is one.
    hidden = column.role in ("list", "merged") and not description.separator
    return UNSURE if hidden or column.role == "unsure" else ROLES.index(column.role)


def _link_is_known(first: Specimen, second: Specimen) -> bool:
    if (first.role, second.role) not in _LINKABLE or second.group is None:
        return False
    return first.group is not None or first.role == "number"


def _column(specimen: Specimen) -> ColumnProfile:
    return ColumnProfile(specimen.header, 0, pl.Series(specimen.cells, dtype=pl.String))
