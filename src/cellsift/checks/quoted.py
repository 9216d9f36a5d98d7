"""Columns whose text is quoted in another column, as a city is in a full address."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from cellsift.checks.exceptions import Exceptions, find_exceptions, firmness
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Mask
from cellsift.support.wording import quote

_MOST_COLUMNS = 40
_SCREEN_ROWS = 16
_LEAST_SHARE = 0.55
_PER_COLUMN = 2
_HABIT = 0.15
"""Names and addresses often quote a column by habit alone, so a break counts for more."""


@dataclass(frozen=True, eq=False)
class Quoted(RowRule):
    kind = "quoted"
    error_kind = "conflict"
    confirms = True

    whole: ColumnProfile
    exceptions: Exceptions
    strength: float

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.whole.name,)

    def sentence(self) -> str:
        return f"{self.whole.name} holds {self.column.name}"

    def parameters(self) -> dict[str, Any]:
        return {"keys": list(self.keys)}

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        parts, wholes = columns[self.column.at].cells, columns[self.whole.at].cells
        holds, tested = _is_quoted(parts, wholes)
        rows = np.flatnonzero(tested & ~holds)
        strengths = self.exceptions.strengths(columns, self.strength)[rows].tolist()
        rule = f"{self.sentence()} in {self.support()}"
        pairs = zip(parts.gather(rows).to_list(), wholes.gather(rows).to_list(), strict=True)
        for row, strength, (part, whole) in zip(rows.tolist(), strengths, pairs, strict=True):
            yield Violation(
                row, strength, f"{rule}, but here {quote(part)} is not in {quote(whole)}"
            )


def find(profile: TableProfile) -> Iterator[Quoted]:
    varied = [column for column in profile.columns if len(column.values) > 2][:_MOST_COLUMNS]
    rows = np.linspace(0, profile.rows - 1, _SCREEN_ROWS).astype(np.intp)
    few = {each: [text[:200].lower() for text in each.cells.gather(rows)] for each in varied}
    for part in varied:
        stems = [(row, text[:8]) for row, text in enumerate(few[part]) if len(text) > 1]
        hits = {each: sum(stem in few[each][row] for row, stem in stems) for each in varied}
        likely = [
            each for each in hits if each is not part and hits[each] >= max(0.4 * len(stems), 4)
        ]
        for whole in sorted(likely, key=lambda each: -hits[each])[:_PER_COLUMN]:
            holds, tested = _is_quoted(part.cells, whole.cells)
            by_luck = _is_quoted(part.cells, whole.cells.reverse())[0]
            if holds.sum() >= max(_LEAST_SHARE * tested.sum(), 2 * by_luck.sum(), 12):
                yield _rule(profile, part, whole, holds, tested)


def _rule(
    profile: TableProfile, part: ColumnProfile, whole: ColumnProfile, holds: Mask, tested: Mask
) -> Quoted:
    exceptions, covered = find_exceptions(profile, tested & ~holds, tested, ())
    # A pair of values that fills many rows is one case, not many.
    pairs = part.codes * len(whole.values) + whole.codes
    obeying, broken = (len(np.unique(pairs[each])) for each in (holds, tested & ~holds))
    support: dict[str, Any] = {
        "obeying": int((holds & ~covered).sum()),
        "tested": int((tested & ~covered).sum()),
    }
    return Quoted(part, whole, exceptions, firmness(_HABIT * obeying, broken), **support)


def _is_quoted(parts: pl.Series, wholes: pl.Series) -> tuple[Mask, Mask]:
    """Whether each part is in its whole, and whether both are filled."""
    part, whole = pl.col("part"), pl.col("whole")
    # A long fraction may have been rounded in its last place.
    stem = part.str.replace(r"(\.\d{3,})\d$", "${1}").str.to_lowercase()
    tested = (part != "") & (whole != "")
    holds = tested & whole.str.to_lowercase().str.contains(stem, literal=True)
    found = pl.DataFrame({"part": parts, "whole": wholes}).select(holds=holds, tested=tested)
    return found["holds"].to_numpy(), found["tested"].to_numpy()
