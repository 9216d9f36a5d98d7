"""How a column writes its values, as far as rewriting one of them depends on it."""

from collections import Counter
from functools import cached_property

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.values.date_format import DateFormat
from cellsift.values.dates import DAY_FIRST, MONTH_FIRST, DateStyle, split_date
from cellsift.values.numbers import Amount, read_amount
from cellsift.values.shapes import shape_of

_SAMPLED = 60
_LEAST_PADDED = 0.03


class Conventions:
    """Each part is worked out on first use."""

    def __init__(self, column: ColumnProfile) -> None:
        self.column = column

    @cached_property
    def sample(self) -> list[str]:
        """Real values from rows all over the column."""
        codes = self.column.codes[self.column.is_real[self.column.codes]]
        steps = np.linspace(0, len(codes) - 1, min(len(codes), _SAMPLED)).astype(np.intp)
        return self.column.values.gather(codes[steps]).to_list()

    @cached_property
    def holds_amounts(self) -> bool:
        """Whether its numbers have a size, unlike those of ids and codes."""
        return self.column.content in NUMERIC and self.column.content is not Content.DATE

    @cached_property
    def amounts(self) -> list[Amount]:
        """Those of the sample."""
        read = (read_amount(text, self.column.decimal_comma) for text in self.sample)
        return list(filter(None, read))

    @cached_property
    def shows_decimal_mark(self) -> bool:
        """Whether a fair part of the numbers can be read only with the column's own mark."""
        telling = sum(
            each.decimals != 3 or bool(each.grouping) or abs(each.number) < 1
            for each in self.amounts
            if each.decimals
        )
        return 10 * telling > len(self.amounts)

    @cached_property
    def span(self) -> tuple[float, float]:
        """The range of all but the outermost numbers, or dates in days since 1970."""
        numbers = np.sort(self.column.numbers[self.column.codes])
        numbers = numbers[np.isfinite(numbers)]
        edge = len(numbers) // 50
        return (numbers[edge], numbers[-1 - edge]) if len(numbers) else (np.nan, np.nan)

    @cached_property
    def date_format(self) -> DateFormat | None:
        style = self.column.date_style
        return DateFormat.of(self.sample, style) if style else None

    @cached_property
    def time_shapes(self) -> set[str]:
        """The usual shapes of what follows its dates: nothing, a time, a time and a zone."""
        shapes = Counter(shape_of(each.tail) for text in self.sample if (each := split_date(text)))
        return {shape for shape, count in shapes.items() if 20 * count > len(self.sample)}

    @cached_property
    def shows_date_order(self) -> bool:
        """Whether some dates would not exist with the day and the month exchanged."""
        style = self.column.date_style
        if not style or style.named_month or style.order not in (MONTH_FIRST, DAY_FIRST):
            return style is not None
        other = DateStyle(DAY_FIRST if style.order == MONTH_FIRST else MONTH_FIRST)
        own, others = np.isfinite(self.column.numbers), other.read(self.column.texts)[0]
        rows = self.column.rows_with
        return rows(own & np.isnan(others)) > 2 + 4 * rows(~own & np.isfinite(others))

    @cached_property
    def code_width(self) -> int:
        """The length of a column of digit codes, some of which begin with a zero; else 0."""
        column, lengths = self.column, self.column.texts.lengths
        is_digits = column.values.str.contains("^[0-9]+$").to_numpy()
        is_padded = is_digits & column.values.str.starts_with("0").to_numpy() & (lengths > 1)
        if not is_padded.any():
            return 0
        width = int(np.bincount(lengths[is_digits], column.counts[is_digits]).argmax())
        is_full = is_digits & (lengths == width)
        keeps_zeros = column.share(is_padded & is_full) > _LEAST_PADDED
        return width if keeps_zeros and column.share(is_full) > 0.6 else 0
