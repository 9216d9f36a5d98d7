"""Dates that are not all written the same way."""

from cellsift.profile.column import ColumnProfile
from cellsift.smells.catalogue.styles import Styles, by_style, commonest_first, mixture
from cellsift.smells.smell import Smell
from cellsift.support.arrays import Mask
from cellsift.values.dates import split_date

_WITH_YEAR = ("ynn", "nny", "ymn", "nmy", "mny")
_SHORT = ("nnn", "nmn", "mnn")


def _layout(text: str) -> str | None:
    """Padding, the month's name and the time do not count."""
    split = split_date(text)
    if not split or not split.between[1] or split.tail.lstrip("T日")[:1].isalpha():
        return None
    # "y" is a year of four digits, "n" one or two digits, "m" a month's name.
    parts = "".join("?nn?y"[len(part)] if part.isdecimal() else "m" for part in split.parts)
    mark = split.between[1][-1]
    is_date = parts in _WITH_YEAR or (parts in _SHORT and len(split.parts[2]) == 2)
    return parts + mark if is_date and ("m" in parts or mark != " ") else None


def mixed_date_formats(column: ColumnProfile) -> Smell | None:
    layouts = by_style(column, _layout, share=0.7)
    what = "dates are written in more than one format"
    if len(layouts) == 1 and next(iter(layouts)).startswith("nny"):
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


def _by_order(column: ColumnProfile, dates: Mask) -> Styles:
    first, second = column.texts.slots[:, :2].T
    pairs = {"day": (first, second), "month": (second, first)}
    return commonest_first(
        column,
        {
            name: dates & (month <= 12) & (day > 12) & (day <= 31)
            for name, (day, month) in pairs.items()
        },
    )
