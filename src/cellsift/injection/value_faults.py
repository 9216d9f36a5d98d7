"""What spreadsheets, instruments and typists do to numbers, codes and dates."""

import re
from collections.abc import Iterator
from datetime import date
from random import Random

import numpy as np

from cellsift.injection import editors, quantities, slips
from cellsift.injection.clean_table import CleanTable, Edit
from cellsift.profile.content import NUMERIC, QUANTITIES, Content
from cellsift.values.number_style import NumberStyle

_SERIAL_OF_1970 = 25_569
_SENTINELS = (-999, -999, -9999, -9999, -99, -1, 999, 9999, 99_999, 999_999, -999.9)
_SENTINEL_DAYS = (date(1900, 1, 1), date(1899, 12, 30), date(1970, 1, 1), date(9999, 12, 31))
_FORMULA_ERRORS = ("#VALUE!", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#NAME?")
_MEASURED = NUMERIC - {Content.DATE, Content.YEAR}


def lost_zeros(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if padded := table.matching(r"^0\d+$", 0):
        yield from table.edit(
            rng, [rng.choice(padded)], lambda text: re.sub(r"^0+(?=\d+$)", "", text)
        )


def scientific(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if long_codes := table.matching(r"^[0-9]{10,30}$", 0.7):
        places = rng.choice((2, 5, 5))

        def rounded(text: str) -> str:
            return f"{int(text):.{places}E}" if re.fullmatch("[0-9]{10,30}", text) else text

        yield from table.edit(rng, [rng.choice(long_codes)], rounded)


def date_serial(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if table.dated:
        dates = table.columns[rng.choice(table.dated)]
        serials = dict(zip(dates.values, (dates.numbers + _SERIAL_OF_1970).tolist(), strict=True))

        def as_serial(text: str) -> str:
            serial = serials.get(text, 0)
            return NumberStyle().write(serial) if serial > 0 else text

        yield from table.edit(rng, [dates.at], as_serial)


def swapped_date(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """Day and month change places, whether or not that makes a date."""
    if table.dated:
        column = rng.choice(table.dated)
        yield from table.edit(rng, [column], quantities.day_for_month(table.columns[column]))


def wrong_year(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """Last year's number out of habit, or one digit of the year mistyped."""
    if not table.dated:
        return
    column = rng.choice(table.dated)
    days = table.columns[column].numbers
    span = (np.nanmax(days) - np.nanmin(days)) / 365
    # Among dates of many years, a year or two would leave no trace.
    steps = [step for step in (-1, -1, 1, -10, 10, 9, -18, 180, 200, -1000) if abs(step) > span / 2]
    if steps:
        editor = quantities.redated(
            table.columns[column], lambda day: day.replace(day.year + rng.choice(steps))
        )
        yield from table.edit(rng, [column], editor)


def sentinel(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """A number or a date that a system writes for "no value"."""
    if not (columns := table.holding(QUANTITIES | {Content.DATE})):
        return
    chosen = table.columns[rng.choice(columns)]
    if chosen.date_style:
        day = rng.choice(_SENTINEL_DAYS)
        yield from table.edit(rng, [chosen.at], quantities.redated(chosen, lambda _: day))
        return
    low, high = np.nanmin(chosen.numbers), np.nanmax(chosen.numbers)
    if outside := [
        each for each in _SENTINELS if each < 0 <= low or abs(each) > 3 * max(-low, high)
    ]:
        style = rng.choice((chosen.number_style, NumberStyle(mark=chosen.number_style.mark)))
        marker = style.write(rng.choice(outside))
        yield from table.edit(rng, [chosen.at], lambda _: marker)


def decimal_point(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """The point is lost, or stands a place or more from its own."""
    if columns := sorted({*table.holding(_MEASURED)} & {*table.matching(r"\d[.,]\d", 0.5)}):
        chosen = table.columns[rng.choice(columns)]
        factor = rng.choice((10, 10, 100, 1000, 0.1, 0.01))
        moved = quantities.resized(chosen, lambda size: size * factor, exact=True)
        lost = rng.random() < 0.35
        yield from table.edit(
            rng,
            [chosen.at],
            lambda text: text.replace(chosen.number_style.mark, "", 1) if lost else moved(text),
        )


def digit(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """A digit is dropped, doubled or put out of turn, which in a series makes a spike."""
    if columns := sorted(
        {*table.holding(NUMERIC - {Content.DATE})} & {*table.matching(r"\d\d", 0.5)}
    ):
        yield from table.edit(rng, [rng.choice(columns)], slips.editor(rng, slips.DIGIT_SLIPS))


def dragged(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """A spreadsheet's fill handle counts up a value that should have been copied down."""
    numbered = table.matching(r"\d$", 0.5) if table.height > 2 else []
    if not (
        columns := [at for at in numbered if (np.diff(table.columns[at].codes) == 0).mean() > 0.6]
    ):
        return
    column = rng.choice(columns)
    cells, end = table.cells[column], 0
    for start in sorted(table.shuffled_rows(rng)[: 1 + table.height // 30]):
        run = cells[start : start + rng.randint(3, 9)]
        if start >= end and len(run) > 2 and len(set(run)) == 1:
            end = start + len(run)
            yield [
                (start + step, column, editors.with_part(run[0], -1, step.__add__))
                for step in range(1, len(run))
            ]


def formula_error(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    error = rng.choice(_FORMULA_ERRORS)
    return table.edit(rng, [rng.choice([*table.numeric * 3, column])], lambda _: error)
