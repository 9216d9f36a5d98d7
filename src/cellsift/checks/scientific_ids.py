"""A long id that a spreadsheet rounded to scientific notation, such as 7.25723E+11."""

from collections.abc import Iterator
from dataclasses import dataclass

from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.headers import is_headed

_SCIENTIFIC = r"^\d(?:[.,]\d{1,5})?E\+\d{2,3}$"
_NAMING = r"\w*id|no|nr|code|barcode|ean|upc|gtin|isbn|account|card|phone|tracking|imei|sku|serial"


@dataclass(frozen=True, eq=False)
class NoScientificIds(ValueRule):
    kind = "no_scientific_ids"
    error_kind = "format"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} is never in scientific notation"

    def violations(self, column: Column) -> Iterator[Violation]:
        reason = "is a code that a spreadsheet took for a number and rounded, so digits are lost"
        for at in column.values.str.contains(_SCIENTIFIC).arg_true():
            yield Violation(at, 0.96, f"{quote(column.values[at])} {reason}")


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.has_digits and _holds_codes(column):
            rounded = column.rows_with(column.values.str.contains(_SCIENTIFIC))
            yield NoScientificIds(
                column, obeying=column.real_rows - rounded, tested=column.real_rows
            )


def _holds_codes(column: ColumnProfile) -> bool:
    """Rounded ids read as measures, so the header and the others' length count as well."""
    if column.content not in NUMERIC:
        return True
    if column.content not in (Content.COUNT, Content.MEASURE):
        return False
    if is_headed(column.name, _NAMING):
        return not column.values.str.contains(r"^\d+[.,]\d*[1-9]$").any()
    long = column.values.filter(column.texts.lengths > 11)
    digits = long.filter(long.str.contains(r"^\d+[1-9]$")).str.len_chars()
    return len(digits) > 0.5 * len(column.values) and digits.n_unique() == 1
