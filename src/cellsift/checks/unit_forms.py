"""A number and its unit, inside a longer text, written otherwise than elsewhere in the column."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.content import NUMERIC, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote

_UNITS = "[KMGT]i?[Bb]|[kMG]Hz|Hz|[kcm]m|kg|mc?g|m[lL]|mAh|[kM]Wh?|MP|nm|ppi|rpm|oz|lbs?|ft|x|%|°C"
_MEASURE = rf"\b[0-9]+(?:[.,][0-9]+)?( ?)({_UNITS})(?:[^\w/]|$)"
_COMMA = rf"([$£][0-9]+),([0-9][0-9]?\b)|(\b[0-9]+),([0-9][0-9]? ?(?:{_UNITS})(?:[^\w]|$))"
_POINT = rf"[$£][0-9]+\.[0-9]|[0-9]\.[0-9]+ ?(?:{_UNITS})"
_SPARED = NUMERIC | {Content.URL, Content.EMAIL, Content.ID, Content.EMPTY}
_READ = 2000
_SPACING, _MARK = Habit(0.75, 0.04), Habit(0.85, 0.15)


@dataclass(frozen=True, eq=False)
class UnitForm(ValueRule):
    kind = "unit_form"
    error_kind = "format"

    spacing: dict[str, tuple[str, float]]
    """For each unit with a firm habit, what stands before it and the strength of an exception."""
    point_strength: float

    def sentence(self) -> str:
        return f"{self.column.name} writes its numbers and their units in one way"

    def violations(self, column: Column) -> Iterator[Violation]:
        values = column.values
        for unit, (gap, strength) in self.spacing.items():
            odd = rf"\b([0-9]+(?:[.,][0-9]+)?){'' if gap else ' '}{unit}([^\w/]|$)"
            for at in values.str.contains(odd).arg_true():
                reason = (
                    f"{quote(values[at])} has {'no' if gap else 'a'} space before {quote(unit)}, "
                    "unlike the column's other values"
                )
                expected = re.sub(odd, rf"\1{gap}{unit}\2", values[at])
                yield Violation(at, strength, reason, expected, "spacing")
        for at in values.str.contains(_COMMA).arg_true() if self.point_strength > 0.3 else ():
            reason = f"{quote(values[at])} has a decimal comma where the column has points"
            expected = re.sub(_COMMA, r"\1\3.\2\4", values[at])
            yield Violation(at, self.point_strength, reason, expected, "mark")


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content in _SPARED or not column.has_digits:
            continue
        values = column.values.head(_READ)
        measures = values.filter(values.str.contains(f"{_MEASURE}|{_POINT}"))
        if len(measures) < 0.3 * len(values):
            continue
        spacing = _spacing(measures)
        points, commas = (int(values.str.contains(each).sum()) for each in (_POINT, _COMMA))
        if spacing or points:
            tested = len(measures)
            yield UnitForm(
                column, spacing, _MARK.strength(points, commas), obeying=tested, tested=tested
            )


def _spacing(values: pl.Series) -> dict[str, tuple[str, float]]:
    counts = Counter(each for text in values for each in re.findall(_MEASURE, text))
    strengths = {
        (gap, unit): _SPACING.strength(count, counts["" if gap else " ", unit])
        for (gap, unit), count in counts.items()
    }
    return {unit: (gap, each) for (gap, unit), each in strengths.items() if each > 0.3}
