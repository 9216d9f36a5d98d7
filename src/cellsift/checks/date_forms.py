"""A date written otherwise than its column's: another layout, a short year, a serial number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein

from cellsift.checks.forms import Deviation, FormRule, Verdict
from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.support.wording import quote
from cellsift.values.date_format import DateFormat
from cellsift.values.dates import DateParts, Moment, read_moments, split_date
from cellsift.values.shapes import pattern_of
from cellsift.values.slips import calendar_date, days_of

_SERIAL_ZERO = days_of(1899, 12, 30)
_PART_OF_A_DATE = (
    r"((\d\d?|[^\W\d]\w{1,9})[-/. ]+)?\d{4}( \D.*)?"
    r"|\d{4}[-/.](\d\d?|[^\W\d]\w{1,2})|.*(\?|[xX]{2}).*"
)
_UNLIKE = "unlike the column's dates"
_SERIAL = Deviation("serial", "is a spreadsheet's serial number for a date", Habit(0.97, 0.8))
_LAYOUT = Deviation("layout", "is a date in another layout than the column's", Habit(0.93, 0.25))
_PADDING = Deviation("padding", f"lacks a leading zero, {_UNLIKE}", Habit(0.88, 0.12))
_TIMED = Deviation("time", f"has a time of day, {_UNLIKE}", Habit(0.6, 0.01))
_MISTYPED = Deviation("mistyped", "is a mistyped date", Habit(0.95, 0.2))
_PARTIAL = Deviation("partial", f"is not just one day, {_UNLIKE}", Habit(0.45, 0.02), True)
_NO_DATE = Deviation("text", "is no date, in a column of dates", Habit(0.7, 0.015), True)


@dataclass(frozen=True, eq=False)
class DateForm(FormRule):
    kind = "date_form"

    form: DateFormat
    example: str

    def sentence(self) -> str:
        return f"{self.column.name} is a date written like {quote(self.example)}"

    @cached_property
    def _span(self) -> tuple[float, float]:
        low, high = np.nanquantile(self.column.numbers, [0.01, 0.99])
        return low - (high - low) - 1000, high + (high - low) + 1000

    def judge(self, text: str) -> Verdict:
        """A date that does not exist has a check of its own."""
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            days = float(text.replace(",", ".")) + _SERIAL_ZERO
            if self._span[0] <= days <= self._span[1]:
                is_whole = days % 1 == 0
                return _SERIAL, self.form.write(calendar_date(days)) if is_whole else None
        dashed = re.sub(r"(?<=\d)[^\w:]{1,2}(?=\d)|_", "-", text, count=2)
        for deviation, each in ((_LAYOUT, text), (_MISTYPED, dashed)):
            if (split := split_date(each)) and (moments := self._meanings(each)):
                return self._judge_date(split, moments, deviation)
        if (split := split_date(text)) and self.form.fits(split):
            return None
        if re.fullmatch(_PART_OF_A_DATE, text):
            return _PARTIAL, None
        is_close = Levenshtein.distance(pattern_of(text), pattern_of(self.example)) <= 2
        return _MISTYPED if is_close else _NO_DATE, None

    def _judge_date(self, split: DateParts, moments: list[Moment], deviation: Deviation) -> Verdict:
        moment, form, tail = moments[0], self.form, split.tail
        is_bare = form.tail == ""
        if re.search(r"\d\d" if not is_bare else r"[\w?*]", moment.rest):
            return _PARTIAL, None
        if is_bare and moment.rest:
            deviation, tail = _MISTYPED, ""
        elif deviation is _LAYOUT and form.fits(split) and not split.between[0]:
            deviation = _TIMED if is_bare and tail else _PADDING
        # Nobody can say which of two meanings is right, or where a time should go.
        is_plain = len(moments) == 1 and (form.tail is None or not moment.seconds)
        return deviation, form.write(moment.day, tail) if is_plain else None

    def _meanings(self, text: str) -> list[Moment]:
        """In the column's own order of parts if it can be, and else all that it may be."""
        style = self.form.style
        own, split = style.read_one(text), split_date(text)
        if own and split and self._span[0] <= own.days <= self._span[1]:
            digits = len(split.parts[split.places(style.order)[0]])
            if digits == self.form.year_digits or (digits in (2, 4) and style.order[0] == 2):
                return [own]
        moments = list(read_moments(text, style.first_year).values())
        return [each for each in moments if self._span[0] <= each.days <= self._span[1]] or moments


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.date_style and (form := Writer(column).date_format):
            pattern = _pattern(column, form)
            fits = column.values.str.contains(pattern).to_numpy()
            if column.share(fits) > 0.5:
                example = column.values[int(fits.argmax())]
                obeying, tested = column.rows_with(fits & column.is_real), column.real_rows
                yield DateForm(column, pattern, form, example, obeying=obeying, tested=tested)


def _pattern(column: ColumnProfile, form: DateFormat) -> str:
    """Of the start of a date in this form. The day and the month are padded each on its own."""
    end = r"\s*$" if form.tail == "" else r"(?:\D|$)"

    def joined(widths: tuple[str, str]) -> str:
        month = r"\pL+" if form.months else rf"\d{{{widths[0]}}}"
        fields = (rf"\d{{{form.year_digits}}}", month, rf"\d{{{widths[1]}}}(?:st|nd|rd|th|er|º)?")
        first, second, third = (fields[form.places.index(at)] for at in range(3))
        one, two = map(pl.escape_regex, form.separators)
        return rf"^\s*(?:\pL+\.?,? )?{first}{one}{second}\.?{two}{third}{end}"

    def rows(widths: tuple[str, str]) -> int:
        return column.rows_with(column.values.str.contains(joined(widths)))

    everything = rows(("1,2", "1,2"))
    zero_month, zero_day = (
        column.rows_with(column.values.str.contains(joined(w).replace(r"\d{0}", r"0\d")))
        for w in (("0", "1,2"), ("1,2", "0"))
    )
    month = "2" if zero_month > 3 * (everything - rows(("2", "1,2"))) else "1,2"
    day = "2" if zero_day > 3 * (everything - rows(("1,2", "2"))) else "1,2"
    return joined((month, day))
