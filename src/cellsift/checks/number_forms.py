"""Text among numbers, or a number written otherwise than its column's."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.nulls import is_placeholder_text
from cellsift.values.number_style import NumberStyle
from cellsift.values.numbers import Amount, read_amount

_COUNTED = 300
_LOOKALIKES = str.maketrans("OolI", "0011")


class _Fault(NamedTuple):
    name: str
    reason: str
    habit: Habit


_WORD = _Fault("text", "is text in a column of numbers", Habit(0.85, 0.025))
_PHRASE = _Fault("phrase", "is more than a number, in a column of numbers", Habit(0.7, 0.012))
_LETTERED = _Fault("letter", "has a letter, in a column of numbers", Habit(0.45, 0.01))
"""Numbers that name things take letters, as houses and invoices do."""
_MISTYPED = _Fault("mistyped", "is a mistyped number", Habit(0.94, 0.12))
_MARK = _Fault("mark", "has another decimal mark than the column's numbers", Habit(0.93, 0.2))
_GROUPED = _Fault(
    "grouped", "has its digits grouped, unlike the column's numbers", Habit(0.8, 0.03)
)
_PADDED = _Fault("padded", "has a leading zero, unlike the column's numbers", Habit(0.8, 0.01))
_UNIT = _Fault("unit", "has a unit or a mark that the column's numbers lack", Habit(0.85, 0.04))
_NO_UNIT = _Fault("no unit", "lacks the unit that the column's numbers have", Habit(0.8, 0.03))
_UNIT_FORM = _Fault(
    "unit form", "writes its unit otherwise than the column does", Habit(0.85, 0.05)
)
_OTHER_UNIT = _Fault("other unit", "has another unit than the column's numbers", Habit(0.4, 0.02))
_FRACTION = _Fault("fraction", "is a fraction among whole numbers", Habit(0.55, 0.001))


@dataclass(frozen=True, eq=False)
class NumberForm(ValueRule):
    kind = "number_form"
    error_kind = "format"

    is_whole: bool

    def sentence(self) -> str:
        return f"{self.column.name} is a {'whole ' * self.is_whole}number, always written one way"

    def violations(self, column: Column) -> Iterator[Violation]:
        for at, text in self._odd(column.values):
            if found := self._judge(text):
                fault, expected = found
                strength = fault.habit.strength(self.obeying, self._rows_by_fault[fault])
                yield Violation(at, strength, f"{quote(text)} {fault.reason}", expected, fault.name)

    @cached_property
    def _style(self) -> NumberStyle:
        values = self.column.values
        is_plain = self.column.share(values.cast(pl.Float64, strict=False).is_not_null()) > 0.9
        return (
            NumberStyle()
            if is_plain and not self.column.decimal_comma
            else self.column.number_style
        )

    @cached_property
    def pattern(self) -> str:
        style = self._style
        prefix, suffix, mark, grouping = (
            "".join(f"\\x{{{ord(each):x}}}" for each in part)
            for part in (style.prefix, style.suffix, style.mark, style.grouping)
        )
        whole = f"(?:0|[1-9][0-9]*(?:{grouping}[0-9]{{3}})*)" if grouping else "(?:0|[1-9][0-9]*)"
        fraction = f"(?:{mark}{'0*' if self.is_whole else '[0-9]*'})?"
        return f"^[-+]?{prefix}-?{whole}?{fraction}(?:[eE][-+]?[0-9]+)?{suffix}$"

    def _odd(self, values: pl.Series) -> Iterator[tuple[int, str]]:
        places = (~values.str.contains(self.pattern)).arg_true()
        return zip(places, values.gather(places), strict=True)

    @cached_property
    def _rows_by_fault(self) -> Counter[_Fault]:
        odd, rows = list(self._odd(self.column.values)), Counter[_Fault]()
        step = len(odd) // _COUNTED + 1
        for at, text in odd[::step]:
            if found := self._judge(text):
                rows[found[0]] += step * int(self.column.counts[at])
        # Where one kind of note is at home in the column, so are the others.
        notes = rows[_WORD] + rows[_PHRASE] + rows[_UNIT] + rows[_OTHER_UNIT]
        rows[_WORD] = rows[_PHRASE] = rows[_UNIT] = notes
        rows[_MISTYPED] += notes
        return rows

    def _judge(self, text: str) -> tuple[_Fault, str | None] | None:
        text, style = text.strip(), self._style
        if not text or is_placeholder_text(text) or re.fullmatch(r"(?i)[-+]?inf(inity)?", text):
            return None
        if not re.search(r"[\d¼-¾⅓-⅞]", text):
            return _WORD, None
        comma = style.mark == ","
        if re.fullmatch(r"[\d.,]*([OolI][\d.,]*)+", text):
            meant = read_amount(text.translate(_LOOKALIKES), comma)
            return _MISTYPED, style.write(meant.number) if meant else None
        is_label = self.column.content not in NUMERIC
        if (self.is_whole and re.fullmatch(r"[\dA-Z]+", text)) or (
            is_label and re.search(r"[^\W\d_]", text)
        ):
            return _LETTERED, None
        if amount := read_amount(text, comma):
            return self._judge_amount(amount)
        if amount := read_amount(text, not comma):
            return _MARK, style.write(amount.number) if amount.unit == self._unit else None
        bare = text.removeprefix(style.prefix).removesuffix(style.suffix)
        is_phrase = re.search(r"[^\W\d_]{2}|\d ?[-–/:;x×+&|] ?\d|\d, |[()\[\]]|\.\d\d?\.\d", bare)
        return _PHRASE if is_phrase else _MISTYPED, None

    @property
    def _unit(self) -> str:
        return f"{self._style.prefix.strip()} {self._style.suffix.strip()}".strip()

    def _judge_amount(self, amount: Amount) -> tuple[_Fault, str | None] | None:
        style, unit = self._style, self._unit
        written = None if amount.limit else style.write(amount.number)
        if amount.unit.upper() in ("CR", "DR"):
            return None
        if (amount.prefix, amount.suffix) != (style.prefix, style.suffix):
            if not amount.unit:
                return None if amount.number == 0 else (_NO_UNIT, written)
            if not unit:
                is_stray = not re.search(r"[^\W_]|[%°*†?]", amount.unit) and not amount.is_money
                return (_MISTYPED, written) if is_stray else (_UNIT, None)
            is_same = amount.unit.lower().rstrip(".") == unit.lower().rstrip(".")
            return (_UNIT_FORM, written) if is_same else (_OTHER_UNIT, None)
        if amount.limit:
            return None
        if amount.grouping and amount.grouping != style.grouping:
            # Among small numbers, 1,250 is more likely 1.25.
            is_large = abs(amount.number) <= 10 * np.nanquantile(abs(self.column.numbers), 0.9)
            return (_GROUPED, written) if is_large else (_MARK, None)
        if re.match(r"0\d", amount.digits):
            return _PADDED, written
        return (_FRACTION, None) if self.is_whole and amount.number % 1 else None


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if _holds_numbers(column):
            numbers = column.numbers
            is_whole = column.share(numbers % 1 > 0) < 0.005 and column.content is not Content.MONEY
            obeying = column.rows_with(np.isfinite(numbers) & column.is_real)
            rule = NumberForm(column, is_whole, obeying=obeying, tested=column.real_rows)
            if column.share(column.values.str.contains(rule.pattern)) > 0.6:
                yield rule


def _holds_numbers(column: ColumnProfile) -> bool:
    if column.content in (Content.ID, Content.CODE):
        return column.share(column.values.str.contains(r"^[1-9][0-9]*$")) > 0.98
    return column.content in NUMERIC - {Content.DATE}
