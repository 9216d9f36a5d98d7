"""Whether two texts name the same moment."""

from datetime import date

from cellsift.profile.conventions import Conventions
from cellsift.profile.meaning.form import ChangeOfForm
from cellsift.values.dates import (
    FIRST_YEAR,
    NAMED_ORDERS,
    ORDERS,
    DateParts,
    Moment,
    split_date,
)
from cellsift.values.shapes import shape_of

_MARGIN = 400
"""Days outside the column's own dates at which a reading is still a possible one."""

Readings = dict[Moment, list[str]]
"""Each moment that a text can name, and the orders of parts that give it."""


def is_date(text: str) -> bool:
    split = split_date(text)
    # Eight digits with more after them are far more often an amount or a code.
    return split is not None and not (text[:8].isdecimal() and split.tail)


def change_of_date(old: str, new: str, conventions: Conventions) -> ChangeOfForm | None:
    before, after = split_date(old), split_date(new)
    assert before
    assert after
    style = conventions.column.date_style
    long_years = [int(part) for part in (*before.parts, *after.parts) if _is_long_year(part)]
    first_year = style.first_year if style else FIRST_YEAR
    olds, news = _readings(before, first_year), _readings(after, first_year)
    olds, news = _likely(olds, before, conventions), _likely(news, after, conventions)
    same = [moment for moment in olds if moment in news]
    if _layout(before) == _layout(after):
        # In one layout, parts that change places make another date.
        same = same[:1] * (_numbers(before) == _numbers(after))
        olds = news = {moment: olds[moment] for moment in same}
    if not same:
        return None
    moment, assumes, shows = same[0], set[str](), set[str]()
    for side, found in (("from", olds), ("to", news)):
        if len(found[moment]) == 1:
            (assumes if len(found) > 1 else shows).add(f"{side} {found[moment][0]}")
        elif len(found) > 1:
            return None
    name = f"write dates as {_named_layout(after, conventions)}"
    if len(long_years) == 1:
        is_proven = _is_near(moment, conventions) and not any(
            _is_near(moment._replace(day=date(moment.day.year + step, 7, 1)), conventions)
            for step in (-100, 100)
            if moment.day.year < 9000
        )
        (shows if is_proven else assumes).add(f"years from {first_year}")
    drops_a_word = before.between[0] != after.between[0]
    is_usual = style and not moment.rest and shape_of(after.tail) in conventions.time_shapes
    if drops_a_word or _lacks_one_zero(before, after) or not is_usual:
        assumes.add(name)
    return ChangeOfForm(name, frozenset(assumes), frozenset(shows))


def _is_long_year(part: str) -> bool:
    return len(part) == 4 and part.isdecimal()


def _numbers(split: DateParts) -> list[int]:
    return [int(part) % 100 for part in split.parts if part.isdecimal()]


def _readings(split: DateParts, first_year: int) -> Readings:
    found: Readings = {}
    for order in ORDERS if split.named_at is None else NAMED_ORDERS:
        year, _, day = places = split.places(order)
        is_written_so = len(split.parts[year]) in (2, 4) and len(split.parts[day]) < 3
        if is_written_so and year != 1 and (moment := split.moment(order, first_year)):
            name = ("year", "month", "day")[places.index(0)]
            # A date with no time is that day's midnight.
            found.setdefault(moment._replace(seconds=moment.seconds or None), []).append(
                f"{name} first"
            )
    return found


def _likely(readings: Readings, split: DateParts, conventions: Conventions) -> Readings:
    """The column settles the order in its own layout, and its span which part is a short year."""
    layout = conventions.date_format
    if len(readings) < 2 or not layout:
        return readings
    if layout.fits(split) and conventions.shows_date_order:
        own = split.moment(layout.style.order, layout.style.first_year)
        kept = [moment for moment in readings if own and moment.day == own.day]
    else:
        years = {moment.day.year for moment in readings if _is_near(moment, conventions)}
        kept = [moment for moment in readings if moment.day.year in years]
    return {moment: readings[moment] for moment in kept} or readings


def _is_near(moment: Moment, conventions: Conventions) -> bool:
    low, high = conventions.span
    return conventions.date_format is not None and low - _MARGIN <= moment.days <= high + _MARGIN


def _lacks_one_zero(before: DateParts, after: DateParts) -> bool:
    """`03/2/2006` may have lost any digit, as may `3/12/2006` where all others have two."""
    sizes = [(len(old), len(new)) for old, new in zip(before.parts, after.parts, strict=True)]
    return _layout(before) == _layout(after) and sum(abs(old - new) for old, new in sizes) == 1


def _layout(split: DateParts) -> str:
    """Such as `YYYY-NN-NN` or `Mon NN, YYYY`."""
    first, second, third = (
        "YYYY" if _is_long_year(part) else "NN" if part.isdecimal() else "Mon"
        for part in split.parts
    )
    return first + split.between[1] + second + split.between[2] + third


def _named_layout(split: DateParts, conventions: Conventions) -> str:
    """Such as `YYYY-MM-DD`. Parts that the column does not tell apart stay `NN`."""
    layout, own = _layout(split), conventions.date_format
    if own and own.fits(split):
        letters = ["YMD"[own.places.index(at)] for at in range(3)]
    elif layout.startswith("YYYY"):
        letters = list("YMD")
    elif split.named_at is not None:
        letters = list("MDY" if split.named_at == 0 else "DMY")
    else:
        return layout
    for part, letter in zip(split.parts, letters, strict=True):
        if part.isdecimal() and not _is_long_year(part):
            layout = layout.replace("NN", letter * 2, 1)
    return layout
