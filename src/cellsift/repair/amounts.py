"""Rewrites a number to fit a column of numbers, in form and in size."""

import math
from statistics import median

from cellsift.profile.conventions import Conventions
from cellsift.profile.meaning.amounts import readings
from cellsift.values.numbers import Amount, read_amount
from cellsift.values.units import MULTIPLIERS, has_unit, unit_name

_FARTHEST = 6


class Amounts:
    def __init__(self, conventions: Conventions) -> None:
        self._style = conventions.column.number_style
        self._comma = self._style.mark == ","
        self._low, self._high = conventions.span
        self._middle = float(median(each.number for each in conventions.amounts))

    @staticmethod
    def of(conventions: Conventions) -> "Amounts | None":
        """None unless most of the column's values are numbers with one unit, or with none."""
        column = conventions.column
        if column.date_style or not column.is_quantity:
            return None
        affixes = column.number_style.prefix, column.number_style.suffix
        alike = sum((each.prefix, each.suffix) == affixes for each in conventions.amounts)
        # More than a unit makes it an address, say.
        is_unit = len(" ".join(affixes).split()) < 2
        return Amounts(conventions) if is_unit and 2 * alike > len(conventions.sample) else None

    def rewrite(self, text: str) -> list[str]:
        """`text` in the column's style; two results where its mark could be a decimal or not."""
        fitting = filter(self._fits, readings(text.strip()).values())
        return list(dict.fromkeys(self._style.write(each.number) for each in fitting))

    def rescale(self, text: str) -> str | None:
        """A number far outside the usual ones, with its power of ten put right."""
        amount = read_amount(text, self._comma)
        if not amount or not self._fits(amount) or float(amount.number) * self._middle <= 0:
            return None
        if self._distance(float(amount.number)) <= 1:
            return None
        power = round(math.log10(abs(self._middle)) - math.log10(abs(amount.number)))
        return self._style.write(amount.number.scaleb(power))

    def strangeness(self, text: str) -> float:
        """-1 for no number, 0 for a usual one, and more for those further out."""
        if text.isascii() and text.replace(self._style.mark, "", 1).isdecimal():
            return min(self._distance(float(text.replace(",", "."))), _FARTHEST)
        amount = read_amount(text, self._comma)
        return min(self._distance(float(amount.number)), _FARTHEST) if amount else -1

    def _fits(self, amount: Amount) -> bool:
        """Whether the column's style can say it: not with a limit, nor in another unit."""
        unit = unit_name(f"{self._style.prefix.strip()} {self._style.suffix.strip()}".strip())
        if amount.limit or abs(amount.number.adjusted()) > 30:
            return False
        is_dropped = not unit and amount.unit not in MULTIPLIERS
        return is_dropped or not has_unit(amount) or unit_name(amount.unit) == unit

    def _distance(self, number: float) -> float:
        spread = self._high - self._low or abs(self._middle) / 10 or 1
        return math.log1p(max(self._low - number, number - self._high, 0) / spread)
