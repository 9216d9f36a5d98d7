"""A column written in a few forms, and a later batch that is full of another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks.surge import SurgeRule
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.support.arrays import Mask
from cellsift.support.wording import quote
from cellsift.values.texts import OTHER_SYMBOL, POINT, PUNCTUATION, Texts

_MOST_FORMS = 6
_USUAL = 0.02
_MINUS = OTHER_SYMBOL + 1 + PUNCTUATION.index("-")


@dataclass(frozen=True, eq=False)
class UsualForm(SurgeRule):
    kind = "usual_form"
    error_kind = "format"

    forms: np.ndarray
    example: str

    def sentence(self) -> str:
        return f"{self.column.name} is written like {quote(self.example)}"

    def marks(self, cells: pl.DataFrame) -> Mask:
        batch = ColumnProfile(self.column.name, self.column.at, cells.to_series(self.column.at))
        return (batch.is_real & ~np.isin(_forms(self.column, batch.texts), self.forms))[batch.codes]

    def reason(self, text: str) -> str:
        rule = f"{self.column.name} was in {self.support()} learned from"
        return f"{quote(text)} is not written as {rule}"


def find(profile: TableProfile) -> Iterator[UsualForm]:
    for column in profile.columns:
        forms, codes = np.unique(_forms(column, column.texts), return_inverse=True)
        usual = np.bincount(codes, column.counts * column.is_real) > _USUAL * column.real_rows
        if 0 < usual.sum() <= _MOST_FORMS and column.share(kept := usual[codes]) > 0.85:
            example = column.values[int(np.argmax(column.counts * kept))]
            yield UsualForm(
                column,
                forms[usual],
                example,
                obeying=column.rows_with(kept),
                tested=column.real_rows,
            )


def _forms(column: ColumnProfile, texts: Texts) -> np.ndarray:
    """Which kinds of character each text holds. Amounts gain signs and decimals freely."""
    free = 1 << POINT | 1 << _MINUS if column.is_quantity and not column.date_style else 0
    return texts.shapes["symbols"] | np.uint64(free)
