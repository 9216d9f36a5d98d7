"""A time of day that does not exist, or that is written with another mark than the column's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.forms import Deviation, FormRule, Verdict
from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule
from cellsift.profile.content import QUANTITIES, Content
from cellsift.profile.table import TableProfile

_TIME = r"(?:^|[^\d:])(?:[01]?\d|2[0-4]):[0-5]\d(?:\D|$)"
_NO_SUCH_TIME = (
    r"(?:^|[\sT-])(?:\d\d?:(?:[0-5]\d:)?[6-9]\d|\d\d?:(?:\d|\d{3})|(?:3[1-9]|[4-9]\d):[0-5]\d)"
    r"(?:$|[\s;,-])"
)
_AFTERNOON = r"(?i)(?:^|\s)(?:1[3-9]|2\d):[0-5]\d(?::\d\d)? ?a\.?m\b"
_HALF = r"(?:[01]?\d|2[0-4])"
_OTHER_MARK = (
    rf"(^|\d:\d\d ?[-–] ?)({_HALF})[.;,]([0-5]\d)($|[^\d.])"
    rf"|(\s|^)({_HALF})[.;,]([0-5]\d)( ?[-–] ?\d\d?:)"
)
_IMPOSSIBLE = Deviation("no such time", "holds a time that does not exist", Habit(0.9, 0.02))
_MARK = Deviation("mark", "has a time without the column's colon", Habit(0.88, 0.05))


@dataclass(frozen=True, eq=False)
class ClockTimes(FormRule):
    kind = "clock_times"

    def sentence(self) -> str:
        return f"the times in {self.column.name} exist, and are written with a colon"

    def judge(self, text: str) -> Verdict:
        if re.search(_OTHER_MARK, text):
            return _MARK, re.sub(_OTHER_MARK, _with_colon, text)
        return _IMPOSSIBLE, None

    def is_odd(self, values: pl.Series) -> pl.Series:
        return values.str.contains(self.pattern)


def _with_colon(found: re.Match[str]) -> str:
    before, hours, minutes, after = (each for each in found.groups() if each is not None)
    return f"{before}{hours}:{minutes}{after}"


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content in QUANTITIES | {Content.URL} or not column.has_digits:
            continue
        has_time = column.values.str.contains(_TIME)
        if column.share(has_time) > 0.8:
            pattern = f"{_NO_SUCH_TIME}|{_OTHER_MARK}|{_AFTERNOON}"
            obeying = column.rows_with(has_time & ~column.values.str.contains(pattern))
            yield ClockTimes(column, pattern, obeying=obeying, tested=column.real_rows)
