"""Rewrites a number to fit a column of numbers, in form and in size."""

import math
import re
from decimal import Decimal

import polars as pl

from cellsift.repair.numbers import Number, read_number
from cellsift.values.number_style import NumberStyle


class Amounts:
    def __init__(self, style: NumberStyle, sizes: list[float]) -> None:
        self._style = style
        self._writer = Number(style.mark, style.mark, group=style.grouping)
        ordered, edge = sorted(sizes), len(sizes) // 10
        self._low, self._high = ordered[edge], ordered[-1 - edge]
        self._middle = ordered[len(sizes) // 2]

    @staticmethod
    def of(values: list[str]) -> "Amounts | None":
        """None unless most of these values are numbers written alike."""
        glance = values[::6]
        if 2 * sum(any(read_number(text, mark) for mark in ".,") for text in glance) <= len(glance):
            return None
        style = NumberStyle.of(pl.Series(values))
        if len(re.findall(r"[^\W\d_]+", f"{style.prefix} {style.suffix}")) > 1:
            return None  # More than a unit: an address, say.
        found = filter(None, (read_number(value, style.mark) for value in values))
        affixes = (style.prefix, style.suffix)
        sizes = [float(each.number) for each in found if (each.prefix, each.suffix) == affixes]
        return Amounts(style, sizes) if 2 * len(sizes) > len(values) else None

    def rewrite(self, text: str) -> list[str]:
        """`text` in the column's style; two results where its mark could be a decimal or not."""
        marks = ".," if "." in text or "," in text else "."
        found = filter(None, (read_number(text.strip(), mark) for mark in marks))
        return list(dict.fromkeys(self._write(each.number) for each in found))

    def rescale(self, text: str) -> str | None:
        """A number far outside the usual ones, with its sign or its power of ten put right."""
        written = read_number(text, self._style.mark)
        if written is None or not written.number or not self._middle:
            return None
        number = abs(written.number) if self._middle > 0 else -abs(written.number)
        if self._distance(float(number)) > 1:
            number = number.scaleb(round(math.log10(self._middle / float(number))))
        return None if number == written.number else self._write(number)

    def strangeness(self, text: str) -> float:
        """-1 for no number, 0 for a usual one, and more for those further out."""
        if text.replace(self._style.mark, "", 1).isdecimal():
            return min(self._distance(float(text.replace(",", "."))), 6)
        written = read_number(text, self._style.mark)
        return min(self._distance(float(written.number)), 6) if written else -1

    def _distance(self, number: float) -> float:
        spread = self._high - self._low or abs(self._middle) / 10 or 1
        return math.log1p(max(self._low - number, number - self._high, 0) / spread)

    def _write(self, number: Decimal) -> str:
        style = self._style
        whole, _, fraction = self._writer.write(number).partition(style.mark)
        fraction = fraction.ljust(style.fewest_decimals, "0")
        return style.prefix + whole + (fraction and style.mark + fraction) + style.suffix
