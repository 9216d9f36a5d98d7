"""Column smells from the catalogue of Foidl, Felderer and Ramler (2022), one small check each.

To add one, write a function of a `ColumnProfile` (or of the table and its columns), list it here,
and give its kind a place in `SMELL_KINDS`.
"""

from collections.abc import Callable, Iterator

import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.smells.catalogue import damage, dates, missing, numbers, redundancy, text
from cellsift.smells.smell import Smell

ColumnCheck = Callable[[ColumnProfile], Smell | None]
TableCheck = Callable[[pl.DataFrame, list[ColumnProfile]], Iterator[Smell]]

DAMAGE_CHECKS = (damage.spreadsheet_damage, damage.garbled_encoding, damage.lost_leading_zeros)

COLUMN_CHECKS: tuple[ColumnCheck, ...] = (
    damage.spreadsheet_damage,
    damage.lost_leading_zeros,
    numbers.integers_as_floats,
    missing.null_markers,
)

# A column of plain numbers cannot have these, and a wide table is mostly made of such columns.
TEXT_CHECKS: tuple[ColumnCheck, ...] = (
    damage.garbled_encoding,
    numbers.mixed_units,
    numbers.mixed_digit_grouping,
    numbers.mixed_types,
    dates.mixed_date_formats,
    text.mixed_case,
    text.mixed_spacing,
)

# These claim something of every row, so they confirm it on the whole table, never on a sample.
TABLE_CHECKS: tuple[TableCheck, ...] = (
    redundancy.duplicate_rows,
    redundancy.duplicate_columns,
    redundancy.empty_columns,
    redundancy.constant_columns,
)
