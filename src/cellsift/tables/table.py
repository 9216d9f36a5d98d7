"""A table as every stage sees it: text, and where the text came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from cellsift.support.arrays import Ints
from cellsift.support.inputs import File


@dataclass(frozen=True)
class OddRow:
    """A row with too many or too few fields. It stays among the data rows."""

    row: int
    text: str
    reason: str


@dataclass(frozen=True, eq=False)
class Table:
    cells: pl.DataFrame
    """Every column is text under a distinct name; an empty cell is "", never null."""
    source_rows: Ints
    """For each data row, the row number that a spreadsheet shows."""
    name: str = "table"
    """What messages and reports call it. It never holds a password."""
    notes: tuple[str, ...] = ()
    """How it was read, in short phrases: the separator, the header row, the sheet."""
    odd_rows: tuple[OddRow, ...] = ()
    origin: Any = None
    """What the writers need to give back a repaired copy in the same form."""
    path: Path | None = None
    """The file it was read from; None for frames, standard input and databases."""
    sheet: str | None = None
    """The sheet that was read, for a workbook."""
    inputs: tuple[File, ...] = ()
    """The files and folders behind it, which no output may replace."""
    sheets: tuple[str, ...] = ()
    """The names of all the workbook's sheets."""
    covered: Mapping[str, Ints] = field(default_factory=dict)
    """By column, the rows whose cell has no value of its own to judge or to repair: the hidden
    part of a merged cell, or a formula that was never worked out."""
