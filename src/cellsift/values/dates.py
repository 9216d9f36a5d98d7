"""How people write dates and times: one grammar, read a text or a whole column at a time."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.support.arrays import Floats, Mask
from cellsift.values.months import MONTH_NUMBERS, month_number
from cellsift.values.texts import Texts

Order = tuple[int, int, int]
"""Which of a date's three parts are the year, the month and the day. A named month is part 0."""

YEAR_FIRST, MONTH_FIRST, DAY_FIRST = (0, 1, 2), (2, 0, 1), (2, 1, 0)
ORDERS = (YEAR_FIRST, MONTH_FIRST, DAY_FIRST)
NAMED_ORDERS = ((2, 0, 1), (1, 0, 2))

# These patterns keep to what Python's engine and Polars' read alike.
_PART = "(0?[1-9][0-9]{2}|[1-9][0-9]{3}|[0-9]{1,2})"
_WORD = "[A-Za-zÀ-ɏЀ-ӿ]{3,12}"
_START = f"^[ \t]*(?:{_WORD}\\.?,? )?"
_ORDINAL = "(?:st|nd|rd|th|er|º)?"
_SEPARATED = [mark.join([_PART] * 3) for mark in ("- ?", "/ ?", "\\.", "\\. ", " ")]
_NUMERIC = f"{_START}(?:{'|'.join(_SEPARATED)}|{_PART}年 ?{_PART}月 ?{_PART}日?)"
_NAMED = (
    f"{_START}(?:{_PART}{_ORDINAL}[-/.]? ?(?:de |of )?({_WORD})\\.?[-/,]? ?(?:de )?{_PART}"
    f"|({_WORD})\\.?[-/ ]{_PART}{_ORDINAL}(?:[-/ ]|, ?){_PART})"
)
_COMPACT = "^((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})"
# A last part before `:00:00 2020` is an hour; in a server's log, one before `:13:55:36` is not.
_END = "(?:[^0-9.:]|\\.[^0-9]|\\.?$|:[0-9]{2}:[0-9]{2}:)"
_CLOCK = "(?:T|:|\\.?,? +(?:at |um |à |- )?)([01]?[0-9]|2[0-3]):([0-5][0-9])"
_NO_DIGIT = "(?:[^0-9]|$)"
_SECONDS = ":([0-5][0-9](?:\\.[0-9]+)?)"
_HALF_DAY = " ?([AaPp])\\.?[Mm]\\.?"
_OFFSET = " ?(?:UTC|GMT)?([-+−])([01][0-9]):?([0-5][0-9])?"
_TIME = f"{_CLOCK}(?:{_SECONDS})?(?:{_HALF_DAY})?(?:{_OFFSET}|( ?(?:Z|UTC|GMT)))?"
_USUAL_DIGITS = (
    f"{_START}(?:[0-9]{{4}}[-/.年] ?[0-9][0-9]?[-/.月] ?[0-9][0-9]?"
    f"|(?:[0-9][0-9]?[-/.] ?){{2}}[0-9]{{2}}(?:[0-9]{{2}})?){_END}"
)
"""Stricter than `_NUMERIC`, so that versions and phone numbers are not taken for dates."""
_EPOCH = date(1970, 1, 1)
FIRST_YEAR = 1950


class Moment(NamedTuple):
    day: date
    seconds: Decimal | None = None
    """Since midnight, if a time is given."""
    offset: int | None = None
    """Minutes ahead of UTC, if a zone is given."""
    rest: str = ""
    """Whatever else follows."""

    @property
    def days(self) -> float:
        """Since 1970, in UTC where the zone is known."""
        seconds = float(self.seconds or 0) - 60 * (self.offset or 0)
        return (self.day - _EPOCH).days + seconds / 86_400


class DateParts(NamedTuple):
    """A text cut up as a date, before its parts are given a meaning."""

    parts: tuple[str, ...]
    """The three, as written and in their order."""
    between: tuple[str, ...]
    """What stands before the first, the second and the third."""
    tail: str

    @property
    def named_at(self) -> int | None:
        return next((at for at, part in enumerate(self.parts) if not part.isdecimal()), None)

    def places(self, order: Order) -> tuple[int, ...]:
        """Where the year, the month and the day stand."""
        named_first = sorted(range(3), key=lambda at: self.parts[at].isdecimal())
        return tuple(named_first[at] for at in order)

    def moment(self, order: Order, first_year: int = FIRST_YEAR) -> Moment | None:
        year, month, day = (self.parts[at] for at in self.places(order))
        try:
            number = month_number(month) or int(month)
            found = date(full_year(int(year), first_year), number, int(day))
        except ValueError:
            return None
        return with_time(found, self.tail) if found.year >= 1000 else None


def full_year(year: int, first_year: int = FIRST_YEAR) -> int:
    """A year of two digits falls in the hundred years from `first_year`."""
    return year if year >= 100 else first_year + (year - first_year) % 100


def split_date(text: str) -> DateParts | None:
    for head in (_NUMERIC, _NAMED, _COMPACT):
        if found := re.match(f"{head}(?={_END})", text):
            spans = [found.span(at) for at, part in enumerate(found.groups(), 1) if part]
            ends = [0, *(end for _, end in spans)]
            parts = tuple(text[start:end] for start, end in spans)
            if all(part.isdecimal() or month_number(part) for part in parts):
                between = tuple(text[a:b] for a, (b, _) in zip(ends, spans, strict=False))
                return DateParts(parts, between, text[ends[-1] :])
    return None


def with_time(day: date, tail: str) -> Moment:
    """`tail` is what follows the date."""
    tail = tail.removeprefix("日")
    if not (re.match(_CLOCK + _NO_DIGIT, tail) and (found := re.match(_TIME, tail))):
        return Moment(day, rest=tail.strip())
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes, utc = found.groups("")
    hour = int(hours) % 12 + 12 * (half in "Pp") if half else int(hours)
    offset = 0 if utc else None
    if sign:
        offset = (60 * int(zone_hours) + int(zone_minutes or 0)) * (1 if sign == "+" else -1)
    time = 3600 * hour + 60 * int(minutes) + Decimal(seconds or 0)
    return Moment(day, time, offset, tail[found.end() :].strip())


def read_moments(text: str, first_year: int = FIRST_YEAR) -> dict[Order, Moment]:
    """All that a text can mean on its own, by the order of parts that gives each meaning."""
    if not (split := split_date(text)):
        return {}
    found: dict[Moment, Order] = {}
    for order in ORDERS if split.named_at is None else NAMED_ORDERS:
        year, _, day = split.places(order)
        length = len(split.parts[year])
        # Only a year of four digits is taken to lead, and none stands in the middle.
        is_plausible = (length == 4 and year != 1) or (length == 2 and year == 2)
        moment = split.moment(order, first_year)
        if moment and is_plausible and len(split.parts[day]) < 3:
            found.setdefault(moment, order)
    return {order: moment for moment, order in found.items()}


@dataclass(frozen=True)
class DateStyle:
    order: Order
    named_month: bool = False
    compact: bool = False
    first_year: int = FIRST_YEAR
    """Years of two digits fall in the hundred years from this one."""

    def read_one(self, text: str) -> Moment | None:
        """The exact reading of one text, with any separators but in this order of parts."""
        split = split_date(text)
        if not split or (split.named_at is not None) != self.named_month:
            return None
        is_compact = split.named_at is None and not split.between[1]
        return split.moment(self.order, self.first_year) if is_compact == self.compact else None

    def read(self, texts: Texts) -> tuple[Floats, Mask]:
        """Days since 1970, NaN where there is no date; and which texts name an impossible one."""
        parts, present = self._parts(texts)
        days = self._days(parts, present)
        if (parts[:, 4] >= 0).any():
            days += _time_of_day(texts.series, self._head, parts)
        return days, present & np.isnan(days)

    def fits_another_order(self, texts: Texts, impossible: Mask) -> Mask:
        """Which of the impossible dates would be real with their parts in another order."""
        fits = np.zeros(len(texts), np.bool_)
        if impossible.any() and not (self.named_month or self.compact):
            # A year of four digits says where it stands; one of two stands where the column's do.
            has_long_year = (texts.slots[:, :3] >= 1000).any(axis=1)
            for order in ORDERS:
                plausible = impossible & (has_long_year | (order[0] == self.order[0]))
                fits |= np.isfinite(DateStyle(order)._days(texts.slots, plausible))
        return fits

    @property
    def _head(self) -> str:
        return _NAMED if self.named_month else _COMPACT if self.compact else _NUMERIC

    def _parts(self, texts: Texts) -> tuple[Floats, Mask]:
        """Each text's numbers, a named month first; and which texts are written as dates."""
        parts, present = texts.slots, texts.series.str.contains(self._head + _END).to_numpy()
        if self.compact:
            packed = parts[:, :1]
            parts = np.hstack([packed // 10_000, packed // 100 % 100, packed % 100, parts[:, 1:]])
        elif self.named_month:
            months = np.full(len(texts), -1)
            if present.any():
                groups = texts.series.filter(present).str.extract_groups(_NAMED).struct.unnest()
                names = groups.select(pl.coalesce("2", "4").str.to_lowercase()).to_series()
                months[present] = names.replace_strict(MONTH_NUMBERS, default=-1).to_numpy()
            parts, present = np.column_stack([months, parts]), months > 0
        return parts, present

    def _days(self, parts: Floats, present: Mask) -> Floats:
        year, month, day = (parts[:, place].astype(np.intp) for place in self.order)
        year = np.where(year < 100, self.first_year + (year - self.first_year) % 100, year)
        months = (np.clip(year, 0, 9999) - 1970) * 12 + np.clip(month, 1, 12) - 1
        start, end = (
            (months + step).astype("M8[M]").astype("M8[D]").astype(np.intp) for step in (0, 1)
        )
        real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
        return np.where(real & present & (year >= 1000), start + day - 1.0, np.nan)


def _time_of_day(series: pl.Series, head: str, parts: Floats) -> Floats:
    """In days, less the zone's offset."""

    def having(pattern: str) -> Mask:
        return series.str.contains(pattern).to_numpy()

    hours, minutes, seconds = parts[:, 3:6].T
    clock = f"{head}{_CLOCK}"
    # A point after the minutes is no part of the time, though it makes their slot a fraction.
    time = 60 * np.floor(minutes) + seconds * having(clock + _SECONDS)
    if having("[AaPp]\\.?[Mm]").any():
        halves = (_HALF_DAY.replace("AaPp", letters) for letters in ("Aa", "Pp"))
        morning, evening = (having(f"{clock}(?:{_SECONDS})?{half}") for half in halves)
        hours = np.where(morning | evening, hours % 12 + 12 * evening, hours)
    zoned = f":[0-9]{{2}}(?:\\.[0-9]+)?(?:{_HALF_DAY})?{_OFFSET}"
    if len(at := np.flatnonzero(having(zoned))):
        # Few zones occur, so each is read once.
        zones = series.gather(at).str.extract(zoned, 0).str.extract("[-+−].*", 0)
        offsets = {zone: with_time(_EPOCH, f"T0:00{zone}").offset for zone in zones.unique()}
        time[at] -= 60 * zones.replace_strict(offsets).to_numpy()
    return np.where(having(clock + _NO_DIGIT), (3600 * hours + time) / 86_400, 0)


def learn_date_style(texts: Texts, counts: Floats) -> DateStyle | None:
    """The style in which most of the filled cells are dates, if there is one."""
    filled = counts * (texts.lengths > 0)
    half = filled.sum() / 2

    def most(pattern: str) -> bool:
        return bool(filled @ texts.clipped.str.contains(pattern).to_numpy() > half)

    if filled @ (texts.slots[:, 2] >= 0) > half and most(_USUAL_DIGITS):
        styles = [DateStyle(order) for order in ORDERS]
    elif filled @ (texts.slots[:, 1] >= 0) > half and most("[^ -@]{3}") and most(_NAMED):
        styles = [DateStyle(order, named_month=True) for order in NAMED_ORDERS]
    elif filled @ (texts.lengths == 8) > half and most(f"{_COMPACT}$"):
        styles = [DateStyle(YEAR_FIRST, compact=True)]
    else:
        return None
    parts, present = styles[0]._parts(texts)

    def fit(style: DateStyle) -> tuple[float, float]:
        days = style._days(parts, present)
        real = ~np.isnan(days)
        # Two-digit years can fit several orders; the right one keeps the dates closest together.
        return round(filled @ real / (2 * half), 2), -days[real].std() if real.any() else 0

    best = max(styles, key=fit)
    if fit(best)[0] <= 0.5:
        return None
    years = parts[np.isfinite(best._days(parts, present)), best.order[0]].astype(np.intp)
    return replace(best, first_year=_first_year(years))


def _first_year(years: np.ndarray) -> int:
    """The start of the hundred years that have the column's own in their middle."""
    if 2 * len(long := years[years >= 100]) >= len(years):
        return int(np.quantile(long, [0.02, 0.98], method="nearest").mean()) - 49
    # The widest gap among years of two digits is where the century turns for this column.
    short = np.unique(years[years < 100])
    gaps = np.diff(short, append=short[0] + 100)
    middle = int(short[gaps.argmax()] - (100 - gaps.max()) // 2)
    return full_year(middle % 100, 1940) - 50
