"""Which values are at home in a column, and which are foreign to it."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.support.arrays import Floats, Hashes, Ints, Mask
from cellsift.support.hashing import Index, padded
from cellsift.values.nulls import is_placeholder
from cellsift.values.numbers import read_numbers
from cellsift.values.texts import Texts

_FORMS = {Content.EMAIL: r"^[^@\s/]+@[^@\s/]+\.\w+$", Content.URL: r"(?i)^(https?://|www\.)\S+$"}
_CODES = (Content.ID, Content.CODE, Content.CHECKED_CODE, Content.PHONE, Content.POSTCODE)


class Values(Protocol):
    """The distinct values of any column, in any batch."""

    values: pl.Series
    hashes: Hashes
    firsts: Ints

    @property
    def texts(self) -> Texts: ...


class BatchValues(Values, Protocol):
    @property
    def value_numbers(self) -> Floats: ...


class Domain:
    """A range of numbers, a form, or a list of values. Some values are neither in nor out."""

    def __init__(self, column: ColumnProfile) -> None:
        self.column = column
        self.is_range = column.content in NUMERIC - {Content.DATE}
        self._overlaps: dict[Domain, bool] = {}
        self.is_filled = column.real_rows > 0.95 * column.rows

    @cached_property
    def is_firm(self) -> bool:
        """Whether hardly any of its own values are foreign to it, as no list of names can say."""
        return self.column.share(self._own_foreign) < 0.01 and self.column.real_rows >= 50

    @property
    def has_form(self) -> bool:
        return self.column.content in (Content.DATE, *_FORMS) or len(self._patterns) > 0

    def includes(self, some: Values) -> Mask:
        if self.is_range:
            numbers = self._numbers(some)
            return (numbers >= self._range[0]) & (numbers <= self._range[1])
        if self.has_form:
            return self._fits_form(some)
        return self._rows_with(some) >= max(3, 0.003 * self.column.real_rows)

    def excludes(self, batch: BatchValues) -> Mask:
        """For each of the values that this column has in a batch. A blank is never foreign."""
        if batch.values is self.column.values:
            return self._own_foreign
        is_out = self._is_outside(batch, lambda: batch.value_numbers)
        if is_out.any():
            texts = pl.lit(batch.values.filter(is_out))
            is_real = (texts.str.strip_chars() != "") & ~is_placeholder(texts)
            is_out[is_out] = pl.select(is_real).to_series()
        return is_out

    @cached_property
    def _own_foreign(self) -> Mask:
        own = self.column
        return self._is_outside(own, lambda: own.numbers) & own.is_real

    def _is_outside(self, some: Values, numbers: Callable[[], Floats]) -> Mask:
        if self.is_range:
            low, high = self._range
            return ~(abs(numbers() - (low + high) / 2) <= high - low)
        if self.column.content is Content.DATE:
            return np.isnan(numbers())
        if self.has_form:
            return ~self._fits_form(some) & (self._rows_with(some) <= 2)
        return self._rows_with(some) <= 1 + (self.column.real_rows > 1000)

    def overlaps(self, other: "Domain") -> bool:
        """Whether the two columns hold the same sort of thing, as two cities or two dates do."""
        if other not in self._overlaps:
            pairs = ((self, other), (other, self))
            shares = (one.column.share(two.includes(one.column)) for one, two in pairs)
            self._overlaps[other] = other._overlaps[self] = any(share > 0.05 for share in shares)
        return self._overlaps[other]

    def _numbers(self, some: Values) -> Floats:
        own = self.column
        if own.date_style:
            return own.read(some.texts)
        return read_numbers(some.values, own.decimal_comma)

    @cached_property
    def _range(self) -> tuple[float, float]:
        numbers = np.sort(self.column.row_numbers)
        known = int(np.isfinite(numbers).sum())
        return numbers[known // 50], numbers[known - 1 - known // 50]

    def _fits_form(self, some: Values) -> Mask:
        if self.column.content is Content.DATE:
            return np.isfinite(self._numbers(some))
        if form := _FORMS.get(self.column.content):
            return some.values.str.contains(form).to_numpy()
        return np.isin(some.texts.shapes["pattern"], self._patterns)

    @cached_property
    def _patterns(self) -> Hashes:
        """Of a column of codes that are long enough to be told from others."""
        own = self.column
        if own.content not in _CODES or own.share(own.counts > 2) > 0.9:
            return np.empty(0, np.uint64)
        patterns, counts = np.unique(own.texts.shapes["pattern"][own.is_real], return_counts=True)
        is_usual = counts > 0.05 * counts.sum()
        is_telling = own.share(own.texts.lengths >= 5) > 0.9
        return patterns[is_usual & (is_telling and counts[is_usual].sum() > 0.9 * counts.sum())]

    def _rows_with(self, some: Values) -> Ints:
        """In this column."""
        if some.values is self.column.values:
            return self.column.counts
        return padded(self.column.counts * self.column.is_real)[
            self._index.find(some.hashes[some.firsts])
        ]

    @cached_property
    def _index(self) -> Index:
        return Index(self.column.hashes[self.column.firsts])
