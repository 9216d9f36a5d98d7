"""Rewrites a date the way that the rest of its column is written."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.repair.shapes import PARTS
from cellsift.values.dates import learn_date_style
from cellsift.values.texts import Texts

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH_NUMBERS = {
    name[:length].lower(): number
    for number, name in enumerate(MONTH_NAMES, 1)
    for length in (3, 4, None)
}


def month_number(word: str) -> int | None:
    return _MONTH_NUMBERS.get(word.lower())


def full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 50 else 1900)


def _split(text: str) -> tuple[list[str], list[str], str] | None:
    """A date's three parts, the two separators between them, and what follows."""
    tokens = PARTS.split(text.strip(), maxsplit=3)
    if len(tokens) < 3 or tokens[0]:
        return None
    if len(tokens[1]) == 8 and tokens[1].isdecimal():
        return [tokens[1][:4], tokens[1][4:6], tokens[1][6:]], ["", ""], "".join(tokens[2:])
    return (tokens[1:6:2], tokens[2:5:2], tokens[6]) if len(tokens) == 7 else None


def _dated(parts: list[str], places: tuple[int, ...]) -> date | None:
    year, month, day = (parts[at] for at in places)
    if len(year) in (2, 4) and len(day) <= 2:
        with suppress(ValueError, OverflowError):
            return date(full_year(year), month_number(month) or int(month), int(day))
    return None


def _readings(parts: list[str]) -> dict[int, date]:
    """Every date that these parts can mean, by the place of its month."""
    year_first = len(parts[0]) == 4 and parts[0].isdecimal()
    found: dict[date, int] = {}
    for order in ((0, 1, 2), (0, 2, 1)) if year_first else ((2, 0, 1), (2, 1, 0)):
        if day := _dated(parts, order):
            found.setdefault(day, order[1])
    # Nobody writes the year and then the day, unless by mistake.
    return {place: day for day, place in list(found.items())[: 1 if year_first else 2]}


class DateLayout(NamedTuple):
    places: tuple[int, ...]
    """Where the year, the month and the day stand."""
    example: list[str]
    separators: list[str]
    tails: frozenset[str]
    padded: bool
    full_names: bool

    def rewrite(self, text: str) -> dict[int, str]:
        """`text` in this layout, by the place of its month: two where either could be the day."""
        split = _split(text)
        if split is None:
            return {}
        parts, _, tail = split
        if len(self.tails) == 1 and not tail.strip(" T0:.Z"):
            (tail,) = self.tails
        own = self.read(text)
        readings = {self.places[1]: own} if own else _readings(parts)
        written = {place: self._write(day) + tail for place, day in readings.items()}
        return {} if text in written.values() else written

    def read(self, text: str) -> date | None:
        """None unless it is a date that exists, with these separators and this order of parts."""
        split = _split(text)
        return _dated(split[0], self.places) if split and split[1] == self.separators else None

    def _write(self, day: date) -> str:
        width = 2 if self.padded else 1
        year, month = (self.example[at] for at in self.places[:2])
        if month.isdecimal():
            name = str(day.month).zfill(width)
        else:
            name = MONTH_NAMES[day.month - 1][: None if self.full_names else 3]
            name = name.upper() if month.isupper() else name
        fields = (str(day.year)[-len(year) :], name, str(day.day).zfill(width))
        first, second, third = (fields[self.places.index(at)] for at in range(3))
        return first + self.separators[0] + second + self.separators[1] + third


def learn_date_layout(values: list[str]) -> DateLayout | None:
    """How most of these values write a date, if they are dates."""

    def dates(texts: list[str]) -> list[tuple[list[str], list[str], str]]:
        return [split for text in texts if (split := _split(text)) and _readings(split[0])]

    # A glance rules out most columns.
    splits = dates(values) if dates(values[::8]) else []
    if 2 * len(splits) <= len(values):
        return None
    style = learn_date_style(Texts(pl.Series(values)), np.ones(len(values)))
    if style is None:
        return None
    marks = [separators for _, separators, _ in splits]
    separators = max(marks, key=marks.count)
    usual = [(parts, tail) for parts, between, tail in splits if between == separators]
    example = usual[0][0]
    # The style counts a named month first, and then the numbers.
    positions = sorted(range(3), key=lambda at: example[at].isdecimal())
    every = [part for parts, _ in usual for part in parts]
    short = [part for part in every if part.isdecimal() and len(part) < 3 and int(part) < 10]
    return DateLayout(
        places=tuple(positions[at] for at in style.order),
        example=example,
        separators=separators,
        tails=frozenset(tail for _, tail in usual),
        padded=2 * sum(len(part) == 1 for part in short) <= len(short) / 2,
        full_names=any(part.isalpha() and len(part) > 4 for part in every),
    )
