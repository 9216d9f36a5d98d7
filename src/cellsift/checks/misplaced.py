"""A value that belongs in a column nearby, or two cells of a row that were swapped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.distinct import Distinct
from cellsift.profile.domain import Domain
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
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
        rows = np.flatnonzero(self.domain.excludes(own, own.value_numbers)[own.codes])
        if not len(rows):
            return
        foreign = Distinct(own.cells.gather(rows))
        for domain in self.neighbours:
            fitting = rows[domain.includes(foreign)[foreign.codes]]
            if len(fitting) and not domain.overlaps(self.domain):
                beside = Distinct(columns[domain.column.at].cells.gather(fitting))
                yield from self._misplaced(domain, fitting.tolist(), own, beside)

    def _misplaced(
        self, home: Domain, rows: list[int], own: Column, beside: Distinct
    ) -> Iterator[Violation]:
        """`beside` holds these rows' cells in the column where their values belong."""
        name, is_out = home.column.name, home.excludes(beside)
        is_swapped = is_out & self.domain.includes(beside)
        for row, code, text in zip(rows, beside.codes, beside.cells, strict=True):
            if is_swapped[code]:
                reason = f"{quote(own.cells[row])} belongs in {name}, whose value belongs here"
                yield Violation(row, 0.9, reason, text, f"swapped with {name}")
            elif self.domain.is_firm and not home.is_range:
                is_vacant = is_out[code] or (not text and home.is_filled)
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
