"""What a number or a date may have been before a slip of the hand."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from math import floor, log10

_MOST_PLACES = 6
_EPOCH = date(1970, 1, 1)


def shifted(number: float, places: int) -> float:
    """With its decimal point moved to the right."""
    return float(Decimal(str(number)).scaleb(places))


def rescaled(number: float, low: float, high: float) -> float | None:
    """With its decimal point moved, if just one place for it lies between `low` and `high`."""
    if number * low <= 0 or number * high <= 0:
        return None
    nearest = round(log10((low + high) / 2 / number))
    powers = (power for power in range(nearest - 1, nearest + 2) if abs(power) <= _MOST_PLACES)
    moved = (shifted(number, power) for power in powers)
    fitting = [each for each in moved if low <= each <= high and each != number]
    return fitting[0] if len(fitting) == 1 else None


def calendar_date(days: float) -> date:
    """Of a moment in days since 1970."""
    days = min(max(floor(days), (date.min - _EPOCH).days), (date.max - _EPOCH).days)
    return _EPOCH + timedelta(days)


def days_of(year: int, month: int = 1, day: int = 1) -> int:
    return (date(year, month, day) - _EPOCH).days


def redated(days: float, low: float, high: float) -> Iterator[tuple[str, float]]:
    """Each slip that, undone, puts a moment between `low` and `high`; and the moment it gives."""
    (year, month, day), *ends = (calendar_date(each).timetuple()[:3] for each in (days, low, high))
    slips = [("had its day and month swapped", (year, day, month))]
    slips += [("had another year", (end[0], month, day)) for end in ends]
    slips += [("had another month", (year, end[1], day)) for end in ends]
    for slip, parts in dict.fromkeys(slips):
        try:
            moment = days_of(*parts) + days % 1
        except ValueError:
            continue
        if low <= moment <= high and parts != (year, month, day):
            yield slip, moment
