"""Reports on one thing from several sources, which should agree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cellsift.checks.determines import key_phrases
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.representation.relations.agreement import Agreement
from cellsift.support.arrays import Ints
from cellsift.support.wording import counted, quote

_STRONGEST = 0.6
"""Sources copy each other, so even a large majority may be wrong."""


@dataclass(frozen=True, eq=False)
class SourcesAgree(RowRule):
    kind = "sources_agree"
    error_kind = "conflict"

    key: ColumnProfile
    source: ColumnProfile

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key.name,)

    def sentence(self) -> str:
        return (
            f"every {self.source.name} reports the same {self.column.name} for one {self.key.name}"
        )

    def parameters(self) -> dict[str, Any]:
        return {"keys": list(self.keys)}

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        if (self.key.at,) not in (counted_by := columns[self.column.at].claims):
            return
        agreement, claims = counted_by[self.key.at,]
        lead = (agreement.rival_rows - agreement.same - 1) / (agreement.peers + 2)
        rows = np.flatnonzero(lead[claims] > 0)
        claims = claims[rows]
        said = outvoted(agreement, agreement.rivals[claims], columns, rows)
        for row, margin, (reason, right) in zip(
            rows.tolist(), lead[claims].tolist(), said, strict=True
        ):
            yield Violation(row, _STRONGEST * margin, reason, right)


def outvoted(
    agreement: Agreement, winners: Ints, columns: Sequence[Column], rows: Ints
) -> Iterator[tuple[str, str]]:
    """For each row, a sentence on the report that wins in its group, and that report."""
    header = columns[agreement.dependency.column].profile.name
    counts = (agreement.same[winners] + 1).astype(np.intp).tolist()
    keys = key_phrases(columns, agreement.dependency.keys, rows)
    for key, count, text in zip(
        keys, counts, agreement.texts.gather(winners).to_list(), strict=True
    ):
        verb = "gives" if count == 1 else "give"
        yield f"{counted(count, 'other source')} on {key} {verb} {header} {quote(text)}", text


def find(profile: TableProfile) -> Iterator[SourcesAgree]:
    for each in profile.dependencies:
        if each.source is not None:
            column, key, source = (
                profile.columns[at] for at in (each.column, *each.keys, each.source)
            )
            obeying = round(each.strength * column.real_rows)
            yield SourcesAgree(column, key, source, obeying=obeying, tested=column.real_rows)
