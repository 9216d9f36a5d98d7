"""A value typed at the end of another column's, its own cell left empty: "Portland OR"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import WORDS
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote

_LAST_WORD = r"^(?<head>.*[^\s,;])[\s,;]+(?<tail>[^\s,;]+)$"
_MOST_VALUES, _MOST_COLUMNS, _FEWEST_ROWS = 300, 30, 2
_APART = Habit(0.85, 0.03)
"""Weighs how seldom the host ends in such a value where the guest's own cell is filled."""


@dataclass(frozen=True, eq=False)
class RunTogether(RowRule):
    """Each of the two columns has such a rule, since both cells need mending."""

    kind = "run_together"
    error_kind = "format"
    is_general = True

    host: ColumnProfile
    guest: ColumnProfile
    strength: float

    def sentence(self) -> str:
        return f"{self.guest.name} is not written at the end of {self.host.name}"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        guest = columns[self.guest.at]
        rows = np.flatnonzero((guest.texts.lengths == 0)[guest.codes])
        if not len(rows):
            return
        texts = columns[self.host.at].cells.gather(rows)
        parts = texts.str.extract_groups(_LAST_WORD).struct.unnest()
        for at in parts["tail"].is_in(_usual(self.guest)).arg_true().to_list():
            head, tail = parts.row(at)
            reason = (
                f"{self.guest.name} is empty, and its value stands at the end of "
                f"{self.host.name} ({quote(texts[at])})"
            )
            expected = head if self.column is self.host else tail
            yield Violation(int(rows[at]), self.strength, reason, expected)


def find(profile: TableProfile) -> Iterator[RunTogether]:
    hosts = [each for each in profile.columns if each.content in WORDS][:_MOST_COLUMNS]
    for guest in profile.columns:
        if not 1 < len(guest.values) <= _MOST_VALUES or guest.is_quantity:
            continue
        is_empty = (guest.texts.lengths == 0)[guest.codes]
        if not _FEWEST_ROWS <= is_empty.sum() <= profile.rows / 4:
            continue
        for host in (each for each in hosts if each is not guest):
            # A few of the empty rows rule out nearly every pair of columns.
            if _ends_in(host.cells.gather(np.flatnonzero(is_empty)[:20]), guest).mean() > 0.5:
                elsewhere = int(_ends_in(host.cells.filter(~is_empty), guest).sum())
                strength = _APART.strength(guest.real_rows - elsewhere, elsewhere)
                yield from (RunTogether(each, host, guest, strength) for each in (host, guest))


def _ends_in(texts: pl.Series, guest: ColumnProfile) -> np.ndarray:
    return texts.str.extract(_LAST_WORD, 2).is_in(_usual(guest)).fill_null(False).to_numpy()


def _usual(column: ColumnProfile) -> list[str]:
    return column.values.filter(column.is_real & (column.counts > 1)).to_list()
