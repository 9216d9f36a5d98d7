"""A name, a range or a number that a spreadsheet turned into a date: SEPT2 into 2-Sep."""

from collections.abc import Iterator
from dataclasses import dataclass

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.headers import is_headed
from cellsift.values.months import MONTH_NAMES

_MONTH = "|".join(sorted({name[:3] for names in MONTH_NAMES.values() for name in names}))
_ENGLISH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_SHORT_DATE = (
    rf"^(?:\d\d?-(?:{_ENGLISH})|(?:{_ENGLISH})-\d\d|\d\d\. ?(?i:{_MONTH}|mrz)"
    r"|\d{4}-\d\d-\d\d[ T]00:00:00)$"
)
_TIMES = r"\w*date\w*|day|month|period|when|time|birthday|dob|year|datum|fecha|data"
_CONVERTED = Habit(0.92, 0.35)
_SPARED = (Content.DATE, Content.EMPTY, Content.PROSE, Content.EMAIL, Content.URL)


@dataclass(frozen=True, eq=False)
class NoConvertedDates(ValueRule):
    kind = "no_converted_dates"
    error_kind = "format"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} holds nothing that a spreadsheet has turned into a date"

    def violations(self, column: Column) -> Iterator[Violation]:
        strength = _CONVERTED.strength(self.obeying, self.tested - self.obeying)
        reason = (
            "is a date in a column that holds none, as when a spreadsheet takes "
            "a code, a range or a number for a day and a month"
        )
        for at in column.values.str.contains(_SHORT_DATE).arg_true():
            yield Violation(at, strength, f"{quote(column.values[at])} {reason}")


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content not in _SPARED and not is_headed(column.name, _TIMES):
            dates = int(column.values.str.contains(_SHORT_DATE).sum())
            yield NoConvertedDates(
                column, obeying=len(column.values) - dates, tested=len(column.values)
            )
