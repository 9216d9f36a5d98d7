"""Change the number or the date in a cell, and leave it written as it was."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from random import Random

from cellsift.injection.clean_table import Editor
from cellsift.profile.column import ColumnProfile
from cellsift.values.date_format import DateFormat
from cellsift.values.dates import split_date
from cellsift.values.number_style import NumberStyle
from cellsift.values.numbers import read_amount

_DATES_READ = 40


def resized(column: ColumnProfile, change: Callable[[float], float], exact: bool = False) -> Editor:
    """Sign and unit stay. So does the count of decimals, unless the result is to be `exact`."""
    style = column.number_style

    def editor(text: str) -> str:
        if not (amount := read_amount(text, column.decimal_comma)):
            return text
        size = abs(change(abs(float(amount.number))))
        digits = NumberStyle(
            mark=style.mark,
            grouping=amount.grouping or style.grouping,
            fewest_decimals=style.fewest_decimals if exact else amount.decimals,
        ).write(Decimal(f"{size:.15g}" if exact else f"{size:.{amount.decimals}f}"))
        return text.replace(amount.digits, digits, 1)

    return editor


def redated(column: ColumnProfile, change: Callable[[date], date]) -> Editor:
    """The time of day stays. `change` raises `ValueError` where there is no such day."""
    style = column.date_style
    layout = style and DateFormat.of(column.values.head(_DATES_READ).to_list(), style)

    def editor(text: str) -> str:
        if not (style and layout and (split := split_date(text))):
            return text
        try:
            moment = style.read_one(text)
            return (moment and layout.write(change(moment.day), split.tail)) or text
        except ValueError:
            return text

    return editor


def impossible_date(rng: Random, column: ColumnProfile) -> Editor:
    def spoil(month: str, day: str) -> tuple[str, str]:
        too_late = str(rng.randint(32, 45))
        if not month.isdecimal():
            return month, too_late
        february = "2".zfill(len(month)), rng.choice(("30", "31"))
        return rng.choice((february, february, (month, too_late), (too_late, day)))

    return _with_month_and_day(column, spoil)


def day_for_month(column: ColumnProfile) -> Editor:
    return _with_month_and_day(
        column, lambda month, day: (day, month) if month.isdecimal() else (month, day)
    )


def _with_month_and_day(
    column: ColumnProfile, change: Callable[[str, str], tuple[str, str]]
) -> Editor:
    style = column.date_style

    def editor(text: str) -> str:
        if not (style and style.read_one(text) and (split := split_date(text))):
            return text
        _, month, day = split.places(style.order)
        parts = list(split.parts)
        parts[month], parts[day] = change(parts[month], parts[day])
        return "".join(map(str.__add__, split.between, parts)) + split.tail

    return editor
