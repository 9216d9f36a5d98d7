"""The columns that say when each row is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.support.arrays import Floats
from cellsift.values.headers import is_headed
from cellsift.values.months import MONTH_NUMBERS
from cellsift.values.texts import Texts

_MOST_CLOCKS = 3
_PERIOD = r"^(?:19|20)\d\d(?:[-/_ ]?[QMWHKT]|[-/_])\d\d?$"
_ELAPSED = "t|time|timestamp|epoch|seconds|secs|step|period|day|week|month|sol"
_PARTS = ("quarter|qtr", "month|monat|mois|mes|mese", "week", "day|tag|jour|d[ií]a", "hour|time")


@dataclass(frozen=True, eq=False)
class Clock:
    columns: tuple[ColumnProfile, ...]
    """A date, a year or a period, and then any finer parts, such as a month and a day."""

    def times(self, cells: pl.DataFrame | None = None) -> Floats:
        """Numbers in the order of time, for some rows or else for those learned from."""
        times = np.zeros(1)
        for column in self.columns:
            texts = column.texts if cells is None else Texts(cells.to_series(column.at))
            part = _read(column, texts, is_first=column is self.columns[0])
            times = times * 2500 + (part[column.codes] if cells is None else part)
        return times


def _read(column: ColumnProfile, texts: Texts, is_first: bool) -> Floats:
    if is_first and column.content is not Content.CODE and column.content is not Content.ID:
        return column.numbers if texts is column.texts else column.read(texts)
    names = texts.series.str.to_lowercase().replace_strict(MONTH_NUMBERS, default=-1).to_numpy()
    whole, fraction = np.maximum(texts.slots[:, 0], names), texts.slots[:, 1].clip(0) / 100
    return np.where(whole >= 0, whole + fraction, np.nan)


def find_clocks(columns: Sequence[ColumnProfile]) -> list[Clock]:
    """Each on its own first, and then with the finer parts that the table has."""
    filled = [each for each in columns if each.real_rows > 0.9 * each.rows and len(each.values) > 1]
    firsts = [each for each in filled if _tells_time(each)]
    firsts.sort(key=lambda each: each.content not in (Content.DATE, Content.YEAR))
    clocks = [Clock((each,)) for each in firsts[:_MOST_CLOCKS]]
    for first in firsts[:1]:
        parts = _PARTS if first.content is Content.YEAR else _PARTS[-1:]
        small = [each for each in filled if each is not first and len(each.values) < 1500]
        found = [next((each for each in small if is_headed(each.name, p)), None) for p in parts]
        if finer := list(dict.fromkeys(filter(None, found)))[-3:]:
            clocks.append(Clock((first, *finer)))
    return clocks


def _tells_time(column: ColumnProfile) -> bool:
    if column.content in (Content.DATE, Content.YEAR):
        return True
    if not column.has_digits:
        return False
    if (
        column.content in (Content.CODE, Content.ID)
        and column.values[:20].str.contains(_PERIOD).all()
    ):
        return True
    return is_headed(column.name, _ELAPSED) and len(column.name) < 16 and len(column.values) > 20
