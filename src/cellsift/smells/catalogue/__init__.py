"""Column smells from the catalogue of Foidl, Felderer and Ramler (2022), one small check each.

To add one, write a function of a `Column` (or of the whole `Profile`), list it here, and give its
kind a place in `SMELL_KINDS`.
"""

from collections.abc import Callable, Iterator

from cellsift.smells.catalogue import damage, dates, missing, numbers, redundancy, text
from cellsift.smells.profile import Column, Profile
from cellsift.smells.smell import Smell

DAMAGE_CHECKS = (damage.spreadsheet_damage, damage.garbled_encoding, damage.lost_leading_zeros)

COLUMN_CHECKS: tuple[Callable[[Column], Smell | None], ...] = (
    *DAMAGE_CHECKS,
    numbers.mixed_units,
    numbers.mixed_digit_grouping,
    numbers.mixed_types,
    numbers.integers_as_floats,
    dates.mixed_date_formats,
    missing.null_markers,
    text.mixed_case,
    text.mixed_spacing,
)

# These claim something of every row, so they confirm it on the whole table, never on a sample.
TABLE_CHECKS: tuple[Callable[[Profile], Iterator[Smell]], ...] = (
    redundancy.duplicate_rows,
    redundancy.duplicate_columns,
    redundancy.empty_columns,
    redundancy.constant_columns,
)
