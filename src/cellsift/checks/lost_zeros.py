"""A code of fixed width that lost its leading zeros when it was read as a number."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.countries import varies_by_country
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.check_digits import scheme_of
from cellsift.values.headers import is_headed

_CODES = (
    Content.ID,
    Content.CODE,
    Content.CHECKED_CODE,
    Content.POSTCODE,
    Content.PHONE,
    Content.COUNT,
)
_SOME_LOST = Habit(0.95, 0.5)
_FIVE_DIGITS = "zip|zipcode|plz|postleitzahl"


@dataclass(frozen=True, eq=False)
class LeadingZeros(ValueRule):
    kind = "leading_zeros"
    error_kind = "format"

    width: int
    most_zeros: int
    strength: float

    def sentence(self) -> str:
        return f"{self.column.name} has {self.width} digits, leading zeros included"

    def parameters(self) -> dict[str, Any]:
        return {"width": self.width}

    def violations(self, column: Column) -> Iterator[Violation]:
        short = rf"^[1-9]\d{{{self.width - self.most_zeros - 1},{self.width - 2}}}$"
        reason = (
            f"is shorter than the column's {self.width} digits, "
            "as when a spreadsheet drops leading zeros"
        )
        for at in column.values.str.contains(short).arg_true():
            code = column.values[at]
            yield Violation(at, self.strength, f"{quote(code)} {reason}", code.zfill(self.width))


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if (
            column.content in _CODES
            and not varies_by_country(column, profile)
            and (rule := _rule_of(column))
        ):
            yield rule


def _rule_of(column: ColumnProfile) -> LeadingZeros | None:
    is_digits, lengths = column.values.str.contains(r"^[0-9]+$").to_numpy(), column.texts.lengths
    if column.share(is_digits) < 0.7:
        return None
    width = int(np.bincount(lengths[is_digits]).argmax())
    is_full, is_short = is_digits & (lengths == width), is_digits & (lengths < width)
    zeros = (
        width - column.values.filter(is_full).str.strip_chars_start("0").str.len_chars().to_numpy()
    )
    if width < 2 or (is_digits & (lengths > width)).sum() > 0.05 * is_full.sum():
        return None
    padded, most_zeros = int(np.count_nonzero(zeros)), min(int(zeros.max()), width - 1)
    if padded > 1:
        strength = _SOME_LOST.strength(
            padded, int((is_short & (lengths >= width - most_zeros)).sum())
        )
    elif column.content is Content.POSTCODE and width == 5 and is_headed(column.name, _FIVE_DIGITS):
        # All were lost. Codes of four digits from abroad would come with other forms too.
        is_one_country = column.share(is_full | is_short) > 0.98
        most_zeros, strength = 1, 0.8 if is_one_country else 0.3
    else:
        return _by_check_digit(column, width, is_full, is_short)
    tested = column.rows_with(is_full | is_short)
    return LeadingZeros(
        column, width, most_zeros, strength, obeying=column.rows_with(is_full), tested=tested
    )


def _by_check_digit(
    column: ColumnProfile, width: int, is_full: np.ndarray, is_short: np.ndarray
) -> LeadingZeros | None:
    """Short codes that pass the column's check digit once their zeros are back."""
    if width < 8 or not is_short.any() or not (scheme := scheme_of(column.values.filter(is_full))):
        return None
    short = column.values.filter(is_short).head(50)
    if sum(scheme.fault(code.zfill(width)) is None for code in short) < 0.8 * len(short):
        return None
    tested = column.rows_with(is_full | is_short)
    return LeadingZeros(column, width, 4, 0.95, obeying=column.rows_with(is_full), tested=tested)
