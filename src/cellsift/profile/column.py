"""The profile of one column. Each part is worked out on first use."""

from functools import cached_property

import numpy as np
import polars as pl

from cellsift.profile.content import Content, content_of
from cellsift.profile.distinct import Distinct
from cellsift.profile.words import Words
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.values.dates import DateStyle, learn_date_style
from cellsift.values.nulls import is_placeholder
from cellsift.values.number_style import NumberStyle
from cellsift.values.numbers import read_numbers, uses_decimal_comma
from cellsift.values.texts import Texts


class ColumnProfile(Distinct):
    """Arrays have an item for each of `values`, unless they say otherwise."""

    def __init__(self, name: str, at: int, cells: pl.Series) -> None:
        super().__init__(cells)
        self.name, self.at, self.rows = name, at, len(cells)
        self.counts: Ints = np.bincount(self.codes)

    def rows_with(self, marks: Mask | pl.Series) -> int:
        """How many rows hold one of the marked values."""
        return int(self.counts @ np.asarray(marks))

    def share(self, marks: Mask | pl.Series) -> float:
        """The share of the rows with a real value that hold a marked one."""
        return self.rows_with(np.asarray(marks) & self.is_real) / max(self.real_rows, 1)

    @cached_property
    def is_placeholder(self) -> Mask:
        return pl.select(is_placeholder(pl.lit(self.values))).to_series().to_numpy()

    @cached_property
    def is_real(self) -> Mask:
        """Neither blank nor a null marker."""
        return (self.values.str.strip_chars() != "").to_numpy() & ~self.is_placeholder

    @cached_property
    def real_rows(self) -> int:
        return self.rows_with(self.is_real)

    @cached_property
    def content(self) -> Content:
        """What the column holds."""
        return content_of(self)

    @cached_property
    def words(self) -> Words:
        """Its words and their language."""
        return Words(self.values, np.sqrt(self.counts))

    @cached_property
    def has_digits(self) -> bool:
        """Whether enough values hold a digit for numbers or dates to be looked for."""
        filled = self.counts * (self.texts.lengths > 0)
        return bool(filled @ (self.texts.slots[:, 0] >= 0) > 0.3 * filled.sum())

    @cached_property
    def date_style(self) -> DateStyle | None:
        return learn_date_style(self.texts, self.counts * 1.0) if self.has_digits else None

    @cached_property
    def decimal_comma(self) -> bool:
        return self.has_digits and uses_decimal_comma(self.texts.clipped.head(2000))

    @cached_property
    def number_style(self) -> NumberStyle:
        return NumberStyle.of(self.values)

    @cached_property
    def numbers(self) -> Floats:
        """Each value's number, or its date in days since 1970; NaN where it has neither."""
        return self.read(self.texts)

    @cached_property
    def row_numbers(self) -> Floats:
        """`numbers` for each row."""
        return self.numbers[self.codes]

    @cached_property
    def is_quantity(self) -> bool:
        """Whether a fair part of the column reads as numbers or dates."""
        filled = self.counts * (self.texts.lengths > 0)
        return bool(filled @ np.isfinite(self.numbers) > 0.3 * filled.sum())

    def read(self, texts: Texts) -> Floats:
        """`numbers` for any texts, read as this column writes its own."""
        if not self.has_digits:
            return np.full(len(texts), np.nan)
        if self.date_style:
            return self.date_style.read(texts)[0]
        return read_numbers(texts, self.decimal_comma)
