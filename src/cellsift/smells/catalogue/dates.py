"""Dates that are not all written the same way."""

import re

from cellsift.smells.catalogue.styles import Styles, by_style, commonest_first, mixture
from cellsift.smells.profile import Column
from cellsift.smells.smell import Smell

# Reads shapes, in which every digit is 9. Padding, the month's name and the time do not count.
_DATE = re.compile(
    r"(?:(?P<year_first>9999([-/.])99?\2(?:99?))"
    r"|(?P<year_last>99?([-/.])99?\4(?:9999))"
    r"|(?P<short_year>99?([-/.])99?\6(?:99))"
    r"|(?P<day_name>99?(?:st|nd|rd|th|\.)?([- ])[^\W9]{3,10}[.,]?\8(?:9999|99))"
    r"|(?P<name_day>[^\W9]{3,10}\.?( )99?(?:st|nd|rd|th)?,? 9999))"
    r"(?:(?:T|,? )99?:99.{0,20})?"
)
_FIRST_TWO = re.compile(r"\s*(\d+)\D(\d+)")


def _layout(shape: str) -> str | None:
    match = _DATE.fullmatch(shape.strip())
    if not match or not match.lastindex:
        return None
    return f"{match.lastgroup}{match[match.lastindex + 1]}"


def mixed_date_formats(column: Column) -> Smell | None:
    layouts = by_style(column, _layout, share=0.7)
    what = "dates are written in more than one format"
    if len(layouts) == 1 and next(iter(layouts)).startswith("year_last"):
        layouts = _by_order(column, *layouts.values())
        what = "some dates must be day first and others month first"
    if len(layouts) < 2:
        return None
    return mixture(
        "mixed_date_formats",
        column,
        layouts,
        what,
        "Write every date as YYYY-MM-DD; check which part is the day before converting.",
    )


def _by_order(column: Column, dates: list[str]) -> Styles:
    orders: Styles = {}
    for date in dates:
        if match := _FIRST_TWO.match(date):
            first, second = int(match[1]), int(match[2])
            if min(first, second) <= 12 < max(first, second) <= 31:
                orders.setdefault("day" if first > 12 else "month", []).append(date)
    return commonest_first(column, orders)
