"""Text among numbers, or a number written otherwise than its column's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.checks.forms import Deviation, FormRule, Verdict
from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.profile.table import TableProfile
from cellsift.values.number_style import NumberStyle
from cellsift.values.numbers import Amount, read_amount

_LOOKALIKES = str.maketrans("OolI", "0011")
_UNLIKE = "unlike the column's numbers"
_WORD = Deviation("text", "is text in a column of numbers", Habit(0.85, 0.04), True)
_PHRASE = Deviation("phrase", "is more than a number", Habit(0.7, 0.012), True)
_LETTERED = Deviation("letter", f"has a letter, {_UNLIKE}", Habit(0.45, 0.01), True)
"""Numbers that name things take letters, as houses and invoices do."""
_MISTYPED = Deviation("mistyped", "is a mistyped number", Habit(0.94, 0.2), True)
_UNIT = Deviation("unit", f"has a unit or a mark, {_UNLIKE}", Habit(0.85, 0.04), True)
_OTHER_UNIT = Deviation("other unit", "has another unit than the column", Habit(0.4, 0.02), True)
_NO_UNIT = Deviation("no unit", f"has no unit, {_UNLIKE}", Habit(0.8, 0.03))
_UNIT_FORM = Deviation("unit form", "writes its unit otherwise than the column", Habit(0.85, 0.05))
_MARK = Deviation("mark", "has another decimal mark than the column", Habit(0.93, 0.2))
_GROUPED = Deviation("grouped", "groups its digits otherwise than the column", Habit(0.8, 0.03))
_PADDED = Deviation("padded", f"has a leading zero, {_UNLIKE}", Habit(0.8, 0.01))
_FRACTION = Deviation("fraction", "is a fraction among whole numbers", Habit(0.55, 0.001))
_THOUSANDS = Deviation("thousands", "marks its thousands like decimals", Habit(0.85, 0.02))
_ZERO_DECIMALS = Deviation("decimals", f"has decimals of zero, {_UNLIKE}", Habit(0.6, 0.01))


@dataclass(frozen=True, eq=False)
class NumberForm(FormRule):
    kind = "number_form"

    style: NumberStyle
    is_whole: bool

    def sentence(self) -> str:
        return f"{self.column.name} is a {'whole ' * self.is_whole}number, always written one way"

    def judge(self, text: str) -> Verdict:
        style, comma = self.style, self.style.mark == ","
        if not re.search(r"[\d¼-¾⅓-⅞]", text):
            return None if re.fullmatch(r"(?i)[-+]?inf(inity)?", text) else (_WORD, None)
        if re.fullmatch(r"[\d.,]*[OolI][\d.,OolI]*", text):
            meant = read_amount(text.translate(_LOOKALIKES), comma)
            return _MISTYPED, style.write(meant.number) if meant else None
        is_label = self.column.content not in NUMERIC
        if re.search(r"[^\W\d_]", text) and (
            is_label or (self.is_whole and re.fullmatch(r"[\dA-Z]+", text))
        ):
            return _LETTERED, None
        if amount := read_amount(text, comma):
            is_dressed = (amount.prefix, amount.suffix) == (style.prefix, style.suffix)
            return self._judge_digits(amount) if is_dressed else self._judge_unit(amount)
        if amount := read_amount(text, not comma):
            return _MARK, style.write(amount.number) if amount.unit == self._unit else None
        bare = text.removeprefix(style.prefix).removesuffix(style.suffix)
        is_phrase = re.search(r"[^\W\d_]{2}|\d ?[-–/:;x×+&|] ?\d|\d, |[()\[\]]|\.\d\d?\.\d", bare)
        return _PHRASE if is_phrase else _MISTYPED, None

    @property
    def _unit(self) -> str:
        return f"{self.style.prefix.strip()} {self.style.suffix.strip()}".strip()

    def _judge_unit(self, amount: Amount) -> Verdict:
        written = None if amount.limit else self.style.write(amount.number)
        if amount.unit.upper() in ("CR", "DR") or not (amount.unit or amount.number):
            return None
        if not amount.unit:
            return _NO_UNIT, written
        if not self._unit:
            is_stray = not re.search(r"[^\W_]|[%°*†?'\"′″]", amount.unit) and not amount.is_money
            return (_MISTYPED, written) if is_stray else (_UNIT, None)
        is_same = amount.unit.lower().rstrip(".") == self._unit.lower().rstrip(".")
        return (_UNIT_FORM, written) if is_same else (_OTHER_UNIT, None)

    def _judge_digits(self, amount: Amount) -> Verdict:
        style, size = self.style, float(abs(amount.number))
        if amount.limit:
            return None
        if amount.grouping and amount.grouping != style.grouping:
            # Among small fractions, 1,250 is more likely 1.25.
            if not (self.is_whole or self._admits(size)):
                return _MARK, None
            return (_GROUPED, style.write(amount.number)) if self._has_thousands else None
        if re.match(r"0\d", amount.digits):
            return _PADDED, style.write(amount.number)
        if not (self.is_whole and amount.decimals):
            return None
        if amount.decimals == 3 and size >= 1 and self._admits(1000 * size):
            return _THOUSANDS, style.write(amount.number * 1000)
        return (_FRACTION, None) if size % 1 else (_ZERO_DECIMALS, style.write(amount.number))

    @cached_property
    def _has_thousands(self) -> bool:
        """Without them, the column has not shown how it groups digits."""
        is_usual = ~self.is_odd(self.column.values).to_numpy()
        return self.column.rows_with(is_usual & (abs(self.column.numbers) >= 1000)) >= 10

    def _admits(self, size: float) -> bool:
        return self.column.share(abs(self.column.numbers) >= size / 10) >= 0.1


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in filter(_holds_numbers, profile.columns):
        values = column.values
        is_plain = column.share(values.cast(pl.Float64, strict=False).is_not_null()) > 0.9
        style = NumberStyle() if is_plain and not column.decimal_comma else column.number_style
        has_decimals = values.str.contains(rf"[{style.mark}][0-9]")
        is_whole = column.share(has_decimals) < 0.02 and column.content is not Content.MONEY
        pattern = _pattern(style, is_whole)
        if column.share(fits := values.str.contains(pattern)) > 0.6:
            obeying, tested = column.rows_with(fits.to_numpy() & column.is_real), column.real_rows
            yield NumberForm(column, pattern, style, is_whole, obeying=obeying, tested=tested)


def _holds_numbers(column: ColumnProfile) -> bool:
    if column.content in (Content.ID, Content.CODE):
        return column.share(column.values.str.contains(r"^[1-9][0-9]*$")) > 0.98
    return column.content in NUMERIC - {Content.DATE}


def _pattern(style: NumberStyle, is_whole: bool) -> str:
    prefix, suffix, mark, grouping = (
        pl.escape_regex(each) for each in (style.prefix, style.suffix, style.mark, style.grouping)
    )
    whole = "0|[1-9][0-9]*" + f"(?:{grouping}[0-9]{{3}})*" * bool(grouping)
    size = f"(?:{whole}|(?:{whole})?{mark}[0-9]+)"
    size = f"(?:{whole if is_whole else size}|{size}[eE][-+]?[0-9]+)"
    return f"^[-+]?{prefix}-?{size}{suffix}$"
