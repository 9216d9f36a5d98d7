"""A value that belongs in a column nearby, or two cells of a row that were swapped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.distinct import Distinct
from cellsift.profile.domain import Domain
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Ints, Mask
from cellsift.support.wording import listed, quote

_REACH = 3
_FEWEST_ROWS = 20


@dataclass(frozen=True, eq=False)
class InItsColumn(RowRule):
    kind = "in_its_column"
    error_kind = "other"
    is_general = True

    domain: Domain
    neighbours: tuple[Domain, ...]

    def sentence(self) -> str:
        others = listed([each.column.name for each in self.neighbours]).replace(" and ", " or ")
        return f"{self.column.name} holds nothing that belongs in {others}"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        own = columns[self.column.at]
        foreign = np.flatnonzero(self.domain.excludes(own)[own.codes])
        for home in self.neighbours if len(foreign) else ():
            other = columns[home.column.at]
            # A stray name or number proves nothing unless the other cell is foreign too.
            is_out = home.excludes(other)[other.codes]
            rows = (
                foreign if self.domain.is_firm and not home.is_range else foreign[is_out[foreign]]
            )
            if len(rows):
                some = Distinct(own.cells.gather(rows))
                rows = rows[home.includes(some)[some.codes]]
            if len(rows) and not self.domain.overlaps(home):
                yield from self._misplaced(home, rows, own, other.cells.gather(rows), is_out)

    def _misplaced(
        self, home: Domain, rows: Ints, own: Column, beside: pl.Series, is_out: Mask
    ) -> Iterator[Violation]:
        """`beside` holds these rows' cells in the column where their values belong."""
        name, others = home.column.name, Distinct(beside)
        are_swapped = is_out[rows] & self.domain.includes(others)[others.codes]
        for row, is_swapped, text in zip(rows.tolist(), are_swapped, beside, strict=True):
            if is_swapped:
                reason = f"{quote(own.cells[row])} belongs in {name}, whose value belongs here"
                yield Violation(row, 0.9, reason, text, f"swapped with {name}")
            elif self.domain.is_range and np.isfinite(own.numbers[row]):
                continue  # A large number may look like a code.
            elif self.domain.is_firm and not home.is_range:
                is_vacant = is_out[row] or (not text and home.is_filled)
                # Two lists may share a word, such as a colour or "Other".
                strength = 0.8 if home.has_form else 0.6 if text == own.cells[row] else 0.4
                reason = f"{quote(own.cells[row])} is foreign here, and like the values of {name}"
                yield Violation(row, 0.88 if is_vacant else strength, reason, cause=f"from {name}")


def find(profile: TableProfile) -> Iterator[Rule]:
    domains = [Domain(each) for each in profile.columns if each.real_rows >= _FEWEST_ROWS]
    for at, domain in enumerate(domains):
        near = (at + side * step for step in range(1, _REACH + 1) for side in (-1, 1))
        if neighbours := tuple(domains[each] for each in near if 0 <= each < len(domains)):
            yield InItsColumn(domain.column, domain, neighbours)
