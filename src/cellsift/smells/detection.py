"""Runs every check on a table."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from cellsift.smells.catalogue import COLUMN_CHECKS, DAMAGE_CHECKS, TABLE_CHECKS
from cellsift.smells.catalogue.missing import pool_placeholders
from cellsift.smells.profile import Column, Profile, profile_table
from cellsift.smells.semantic.features import describe
from cellsift.smells.semantic.multiple import multiple_values
from cellsift.smells.semantic.network import read_columns
from cellsift.smells.semantic.split import judged_split_values, split_values
from cellsift.smells.smell import Smell, smell_frame
from cellsift.tables.table import Table


def find_smells(
    table: Table, *, model: str | Path | None = None, ignore: Collection[str] = ()
) -> pl.DataFrame:
    """The table's smells in `SMELL_SCHEMA`, most serious first.

    `model` is a folder of trained BERT classifiers, which then judge split and multiple values.
    `ignore` holds names of columns and kinds of smell.
    """
    cells = table.cells
    if table.odd_rows:
        # A ragged row or a line of totals says nothing about a column's design.
        cells = cells.filter(~pl.int_range(pl.len()).is_in([odd.row for odd in table.odd_rows]))
    if cells.is_empty():
        return smell_frame([])
    whole = profile_table(cells)
    profile = replace(whole, columns=[c for c in whole.columns if c.name not in ignore])
    if not profile.columns:
        return smell_frame([])
    smells = pool_placeholders(list(_column_smells(profile)), profile)
    if not {"split_value", "multiple_value"} <= set(ignore):
        smells += _semantic_smells(profile.columns, model)
    if profile.sampled:
        note = f" (in a sample of {profile.counted_rows:,} rows)"
        smells = [replace(smell, reason=smell.reason + note) for smell in smells]
    smells += [smell for check in TABLE_CHECKS for smell in check(profile)]
    return smell_frame(smell for smell in smells if smell.kind not in ignore)


def _column_smells(profile: Profile) -> Iterator[Smell]:
    for column in profile.columns:
        for check in COLUMN_CHECKS:
            smell = check(column)
            # A slip or two in style are wrong cells. Damage has a cause that will strike again.
            if smell and (check in DAMAGE_CHECKS or column.widespread(smell.count)):
                yield replace(smell, stray=column.few(smell.count))


def _semantic_smells(columns: list[Column], model: str | Path | None) -> list[Smell]:
    reading = read_columns([describe(column) for column in columns])
    if model is None:
        return [*split_values(columns, reading), *multiple_values(columns, reading)]
    from cellsift.smells.bert.detection import judge_columns

    cells = pl.DataFrame([column.series.alias(column.name) for column in columns])
    verdicts = judge_columns(cells, model)
    return [
        *judged_split_values(columns, reading, verdicts["split_value"]),
        *multiple_values(columns, reading, verdicts["multiple_value"]),
    ]
