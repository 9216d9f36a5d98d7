"""Read a column's dates from their digits, whatever the separators and the order of parts."""

from dataclasses import dataclass

import numpy as np

from cellsift.support.arrays import Floats, Mask
from cellsift.values.texts import Texts

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH_NAME = rf"(?i)\b(?:{_MONTHS.replace(' ', '|')})"
_DIGITS = (
    r"^\s*(?:\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?)"
    r"(?:[^\d.]|\.?$)"
)
_COMPACT = r"^(?:19|20)\d{6}$"
_ORDERS = ((0, 1, 2), (2, 0, 1), (2, 1, 0))
"""Which of the first three numbers are the year, the month and the day."""


@dataclass(frozen=True)
class DateStyle:
    order: tuple[int, int, int]
    named_month: bool = False
    compact: bool = False

    def read(self, texts: Texts) -> tuple[Floats, Mask]:
        """Days since 1970, NaN where there is no date; and which texts name an impossible one."""
        parts = texts.slots
        if self.compact:
            packed = np.where(texts.lengths == 8, parts[:, 0], -1)
            parts = np.full_like(parts, -1)
            parts[:, :3] = np.column_stack([packed // 10_000, packed // 100 % 100, packed % 100])
        elif self.named_month:
            names = texts.series.str.extract(_MONTH_NAME, 0).str.to_lowercase()
            months = names.replace_strict(_MONTHS.split(), range(1, 13), default=-1).to_numpy()
            parts = np.column_stack([months, parts[:, :-1]])
        year, month, day = (parts[:, place].astype(np.intp) for place in self.order)
        present = (parts[:, :3] >= 0).all(axis=1)
        year = np.where(year < 100, year + np.where(year < 50, 2000, 1900), year)
        months = (np.clip(year, 0, 9999) - 1970) * 12 + np.clip(month, 1, 12) - 1
        start, end = (
            (months + step).astype("M8[M]").astype("M8[D]").astype(np.intp) for step in (0, 1)
        )
        real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
        real &= present & (year >= 1000) & (year <= 9999)
        days = start + day - 1 + _time_of_day(texts, parts)
        return np.where(real, days, np.nan), present & ~real

    def fits_another_order(self, texts: Texts, impossible: Mask) -> Mask:
        """Which of the impossible dates would be real with their parts in another order."""
        fits = np.zeros(len(texts), np.bool_)
        if impossible.any() and not (self.named_month or self.compact):
            some = Texts(texts.series.filter(impossible))
            # A year of four digits says where it stands; one of two stands where the column's do.
            has_long_year = (some.slots[:, :3] >= 1000).any(axis=1)
            for order in _ORDERS:
                plausible = has_long_year | (order[0] == self.order[0])
                fits[impossible] |= plausible & np.isfinite(DateStyle(order).read(some)[0])
        return fits


def _time_of_day(texts: Texts, parts: Floats) -> Floats:
    hours, minutes = parts[:, 3], parts[:, 4]
    if (minutes < 0).all():
        return np.zeros(len(parts))
    morning, evening = (texts.series.str.contains(rf"(?i){m}\.?m\b").to_numpy() for m in "ap")
    hours = np.where(morning | evening, hours % 12 + 12 * evening, hours)
    return np.where((minutes >= 0) & (hours < 24), hours / 24 + minutes % 60 / 1440, 0)


def learn_date_style(texts: Texts, counts: Floats) -> DateStyle | None:
    """The style in which most of the filled cells are dates, if there is one."""
    filled = counts * (texts.lengths > 0)
    half = filled.sum() / 2

    def most(pattern: str) -> bool:
        return bool(filled @ texts.clipped.str.contains(pattern).to_numpy() > half)

    if filled @ (texts.slots[:, 2] >= 0) > half and most(_DIGITS):
        styles = [DateStyle(order) for order in _ORDERS]
    elif filled @ (texts.slots[:, 1] >= 0) > half and most(_MONTH_NAME):
        styles = [DateStyle(order, named_month=True) for order in ((2, 0, 1), (1, 0, 2))]
    elif filled @ (texts.lengths == 8) > half and most(_COMPACT):
        styles = [DateStyle(_ORDERS[0], compact=True)]
    else:
        return None

    def fit(style: DateStyle) -> tuple[float, float]:
        days = style.read(texts)[0]
        real = ~np.isnan(days)
        # Two-digit years can fit several orders; the right one keeps the dates closest together.
        return round(filled @ real / (2 * half), 2), -days[real].std() if real.any() else 0

    best = max(styles, key=fit)
    return best if fit(best)[0] > 0.5 else None
