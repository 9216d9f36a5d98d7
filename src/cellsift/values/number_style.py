"""Write a number the way that a column writes its own."""

import re
from collections import Counter
from dataclasses import dataclass

import polars as pl

from cellsift.values.numbers import uses_decimal_comma

_PARTS = re.compile(r"-?(\D*?)-?(\d(?:[\d.,'’\s]*\d)?)(\D*)")


@dataclass(frozen=True)
class NumberStyle:
    prefix: str
    suffix: str
    mark: str
    grouping: str
    fewest_decimals: int

    @staticmethod
    def of(texts: pl.Series) -> "NumberStyle":
        mark = "," if uses_decimal_comma(texts) else "."
        parts = [found for text in texts.head(300) if (found := _PARTS.fullmatch(text))]
        affixes = Counter((found[1], found[3]) for found in parts).most_common(1)
        pieces = [found[2].partition(mark) for found in parts]
        groupings = Counter(
            "".join(re.findall(r"\D", whole)[:1]) for whole, *_ in pieces if whole[3:]
        )
        decimals = sorted(len(fraction) for *_, fraction in pieces) or [0]
        return NumberStyle(
            *(affixes[0][0] if affixes else ("", "")),
            mark,
            groupings.most_common(1)[0][0] if groupings else "",
            decimals[len(decimals) // 25],
        )

    def write(self, number: float) -> str:
        whole, _, fraction = f"{abs(number):,.6f}".partition(".")
        fraction = fraction.rstrip("0").ljust(self.fewest_decimals, "0")
        digits = whole.replace(",", self.grouping) + (self.mark + fraction if fraction else "")
        return f"{'-' * (number < 0)}{self.prefix}{digits}{self.suffix}"
