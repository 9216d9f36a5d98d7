"""Runs every check on a table."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from cellsift.pipeline import draw_reference
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.smells.catalogue import COLUMN_CHECKS, DAMAGE_CHECKS, TABLE_CHECKS, TEXT_CHECKS
from cellsift.smells.catalogue.missing import pool_placeholders
from cellsift.smells.picking import real_values
from cellsift.smells.semantic.features import describe
from cellsift.smells.semantic.multiple import multiple_values
from cellsift.smells.semantic.network import read_columns
from cellsift.smells.semantic.split import judged_split_values, split_values
from cellsift.smells.smell import Smell, smell_frame
from cellsift.tables.table import Table

_FEW_CELLS = 5


def find_smells(
    table: Table,
    *,
    model: str | Path | None = None,
    ignore: Collection[str] = (),
    ignore_kinds: Collection[str] = (),
    profile: TableProfile | None = None,
) -> pl.DataFrame:
    """The table's smells in `SMELL_SCHEMA`, most serious first.

    `model` is a folder of trained BERT classifiers, which then judge split and multiple values.
    `ignore` holds names of columns. `profile` is this table's, if there is one already; its
    columns may be in any order.
    """
    cells = table.cells
    if table.odd_rows:
        # A ragged row or a line of totals says nothing about a column's design.
        cells = cells.filter(~pl.int_range(pl.len()).is_in([odd.row for odd in table.odd_rows]))
        profile = None
    if cells.is_empty():
        return smell_frame([])
    profile = profile or profile_of(cells)
    by_name = {column.name: column for column in profile.columns}
    if not (columns := [by_name[name] for name in cells.columns if name not in ignore]):
        return smell_frame([])
    smells = pool_placeholders([each for c in columns for each in _column_smells(c)], by_name)
    if not {"split_value", "multiple_value"} <= set(ignore_kinds):
        smells += _semantic_smells(columns, model)
    if profile.is_sample:
        note = f" (in a sample of {profile.rows:,} rows)"
        smells = [replace(smell, reason=smell.reason + note) for smell in smells]
    smells += [smell for check in TABLE_CHECKS for smell in check(cells, columns)]
    return smell_frame(smell for smell in smells if smell.kind not in ignore_kinds)


def profile_of(cells: pl.DataFrame) -> TableProfile:
    """On the rows that a detector would learn from."""
    sample = cells[draw_reference(cells.height, cells.width, seed=0)]
    # Polars takes a header such as `*` for a pattern.
    sample.columns = [str(at) for at in range(cells.width)]
    return TableProfile(sample, cells.columns, cells.height)


def _column_smells(column: ColumnProfile) -> Iterator[Smell]:
    has_text = real_values(column).cast(pl.Float64, strict=False).has_nulls()
    for check in COLUMN_CHECKS + TEXT_CHECKS * has_text:
        if not (smell := check(column)):
            continue
        # A slip or two in style are wrong cells. Damage has a cause that will strike again.
        if check in DAMAGE_CHECKS or smell.count >= min(_FEW_CELLS, 0.02 * column.rows):
            yield replace(
                smell, stray=smell.count <= _FEW_CELLS and smell.count < 0.05 * column.rows
            )


def _semantic_smells(columns: list[ColumnProfile], model: str | Path | None) -> list[Smell]:
    reading = read_columns([describe(column) for column in columns])
    if model is None:
        return [*split_values(columns, reading), *multiple_values(columns, reading)]
    from cellsift.smells.bert.detection import judge_columns

    cells = pl.DataFrame([column.cells.alias(column.name) for column in columns])
    verdicts = judge_columns(cells, model)
    return [
        *judged_split_values(columns, reading, verdicts["split_value"]),
        *multiple_values(columns, reading, verdicts["multiple_value"]),
    ]
