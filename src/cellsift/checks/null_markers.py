"""A rare word for "no value", in a column that has its own way to say so."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.blemish import WEAKEST, is_bare_numbers
from cellsift.checks.habit import Habit
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.content import NUMERIC, STANDARDS, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote

_OF_PROGRAMS = ("nan", "nat", "null", "(null)", "<null>", "\\n", "undefined")
# Others, such as "unknown" and "none", say something that a blank does not.
_OF_PEOPLE = ("n/a", "na", "n.a.", "n.a", "-", "--", "---", "?", "??", "???", ".", "empty")
_MARKERS = ["", *_OF_PROGRAMS, *_OF_PEOPLE]
_CODED = STANDARDS | {Content.CODE, Content.ID, Content.NAME}
_AMONG_GAPS = {True: Habit(0.9, 0.3), False: Habit(0.75, 0.03)}
_AMONG_VALUES = {True: Habit(0.7, 0.03), False: Habit(0.4, 0.01)}
"""By whether a program wrote it or, among values, whether they are numbers or dates."""


@dataclass(frozen=True, eq=False)
class NullMarkers(ValueRule):
    kind = "null_markers"
    error_kind = "placeholder"
    is_general = True
    table_markers: frozenset[str]
    """Those that fill most of the table's gaps, and so are its own way."""

    def sentence(self) -> str:
        return f"{self.column.name} has one way to say that a value is missing"

    def violations(self, column: Column) -> Iterator[Violation]:
        if is_bare_numbers(column) and not (column.values == "-").any():
            return
        found = _markers(column.values)
        own = {}
        if any(value.strip() for value in found.values()):
            own = {v: self.column.counts[at] for at, v in _markers(self.column.values).items()}
        usual = max(own, key=own.__getitem__, default=None)
        for at, value in found.items():
            text, rows = value.strip(), own.get(value, 1)
            is_a_code = (
                text in ("NA", "NAN", "NAT", "na", "nan", "nat") and self.column.content in _CODED
            )
            is_a_name = text.istitle() and self.column.content not in NUMERIC
            if not text or is_a_code or is_a_name or text in self.table_markers:
                continue
            by_program = text.lower() in _OF_PROGRAMS
            is_foreign = by_program or self.column.content in NUMERIC
            strength = _AMONG_VALUES[is_foreign].strength(self.column.real_rows, rows)
            reason, expected = f"{quote(value)} stands for a missing value", None
            if usual is not None and usual != value:
                strength = max(strength, _AMONG_GAPS[by_program].strength(own[usual], rows))
                way = f"has {quote(usual)}" if usual.strip() else "is left empty"
                reason, expected = f"{reason}, where the column usually {way}", usual
            if strength >= WEAKEST:
                yield Violation(at, strength, reason, expected)


def _markers(values: pl.Series) -> dict[int, str]:
    short = (values.str.len_bytes() < 12).arg_true()
    places = short.filter(values.gather(short).str.strip_chars().str.to_lowercase().is_in(_MARKERS))
    return dict(zip(places.to_list(), values.gather(places).to_list(), strict=True))


def find(profile: TableProfile) -> list[NullMarkers]:
    rows: dict[str, int] = {}
    for column in profile.columns:
        for at in column.is_placeholder.nonzero()[0].tolist():
            rows[column.values[at]] = rows.get(column.values[at], 0) + column.counts[at]
    gaps = sum(column.rows - column.real_rows for column in profile.columns)
    usual = frozenset(value for value, count in rows.items() if count > max(gaps / 2, 20))
    return [NullMarkers(column, usual) for column in profile.columns]
