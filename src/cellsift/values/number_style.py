"""Write a number the way that a column writes its own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

import polars as pl

from cellsift.values.numbers import read_amount, uses_decimal_comma

_Habit = TypeVar("_Habit")
_READ = 200


@dataclass(frozen=True)
class NumberStyle:
    prefix: str = ""
    suffix: str = ""
    mark: str = "."
    grouping: str = ""
    fewest_decimals: int = 0
    minus: str = "-#"
    """As in `Amount`."""

    @staticmethod
    def of(texts: pl.Series) -> "NumberStyle":
        comma = uses_decimal_comma(texts.head(2000))
        spread = texts.gather_every(len(texts) // _READ + 1).to_list()
        amounts = [amount for text in spread if (amount := read_amount(text, comma))]
        decimals = sorted(each.decimals for each in amounts) or [0]
        return NumberStyle(
            *_commonest(((each.prefix, each.suffix) for each in amounts), ("", "")),
            "," if comma else ".",
            _commonest((each.grouping for each in amounts if each.number.adjusted() > 2), ""),
            decimals[len(decimals) // 25],
            _commonest((each.minus for each in amounts if each.minus), "-#"),
        )

    def write(self, number: float | Decimal) -> str:
        """A float is rounded to six decimals; a Decimal keeps every digit."""
        size = f"{number.copy_abs():,f}" if isinstance(number, Decimal) else f"{abs(number):,.6f}"
        whole, _, fraction = size.partition(".")
        fraction = fraction.rstrip("0").ljust(self.fewest_decimals, "0")
        digits = whole.replace(",", self.grouping) + (self.mark + fraction if fraction else "")
        text = self.prefix + digits + self.suffix
        return self.minus.replace("#", text) if number < 0 and size.strip("0.") else text


def _commonest(habits: Iterable[_Habit], otherwise: _Habit) -> _Habit:
    counts = Counter(habits)
    return max(counts, key=counts.__getitem__, default=otherwise)
