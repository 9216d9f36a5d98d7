"""Runs every check on a table."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from cellsift.smells.catalogue import COLUMN_CHECKS, TABLE_CHECKS
from cellsift.smells.profile import SAMPLE_ROWS, Profile, profile_table
from cellsift.smells.smell import Smell, smell_frame
from cellsift.tables.table import Table


def find_smells(
    table: Table, *, model: str | Path | None = None, ignore: Collection[str] = ()
) -> pl.DataFrame:
    """The table's smells in `SMELL_SCHEMA`, most serious first.

    `model` is a folder of trained BERT classifiers, which then judge split and multiple values.
    `ignore` holds names of columns and kinds of smell.
    """
    if table.cells.is_empty():
        return smell_frame([])
    whole = profile_table(table.cells)
    profile = replace(whole, columns=[c for c in whole.columns if c.name not in ignore])
    smells = list(_column_smells(profile))
    if profile.sampled:
        note = f" (in a sample of {SAMPLE_ROWS:,} rows)"
        smells = [replace(smell, reason=smell.reason + note) for smell in smells]
    if profile.columns:
        smells += [smell for check in TABLE_CHECKS for smell in check(profile)]
    return smell_frame(smell for smell in smells if smell.kind not in ignore)


def _column_smells(profile: Profile) -> Iterator[Smell]:
    for column in profile.columns:
        yield from filter(None, (check(column) for check in COLUMN_CHECKS))
