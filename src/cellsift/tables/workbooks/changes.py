"""A change to one cell of a sheet, and the typed value that its text stands for."""

import datetime
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from cellsift.errors import TableError
from cellsift.tables.workbooks.reading import SheetColumn

Value = str | bool | Decimal | datetime.datetime | datetime.timedelta

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,17})?(e[-+]?[0-9]{1,2})?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")
_TIME = re.compile(r"([0-9]{1,6}):([0-5][0-9]):([0-5][0-9])")


@dataclass(frozen=True)
class Change:
    row: int
    name: str
    column: SheetColumn
    old: str
    new: str


Changes = dict[int, dict[int, Change]]
"""By the sheet's row number and then the column's place, both in order."""


def typed(text: str, kind: type) -> Value:
    """The text as a value of its column's kind if it is one, and otherwise as it is."""
    if kind is bool and text in ("TRUE", "FALSE"):
        return text == "TRUE"
    if kind is float and _NUMBER.fullmatch(text):
        return Decimal(text)
    if kind in (datetime.time, datetime.timedelta) and (time := _TIME.fullmatch(text)):
        hours, minutes, seconds = map(int, time.groups())
        return datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds)
    if kind in (datetime.date, datetime.datetime) and _DATE.fullmatch(text):
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(text)
    return text


def damaged_row(name: str, number: int) -> TableError:
    return TableError(
        f"{name} is damaged at row {number}, so a copy cannot be changed there. "
        "Open it in a spreadsheet and save it again."
    )
