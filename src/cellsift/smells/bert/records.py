"""Meta-datasets: labelled `Feature: Value` records, deduplicated, balanced and split."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from cellsift.errors import UsageError

KINDS = ("split_value", "multiple_value")
SCHEMA = pl.Schema({"table": pl.String, "column": pl.String, "text": pl.String, "label": pl.Int64})
VALIDATION_SHARE = 0.2

HoldOut = Literal["records", "tables"]


@dataclass(frozen=True, eq=False)
class BaseTable:
    """A table of text whose smelly columns are known; the others are clean."""

    name: str
    cells: pl.DataFrame
    smelly: frozenset[str]


def record_text(header: str, value: str) -> str:
    return f"{header}: {value}"


def filled_values(column: pl.Series) -> pl.Series:
    """A column's values, trimmed. An empty cell makes no record."""
    # Renamed because Polars takes a name such as "^a.*$" for a pattern.
    values = column.alias("value").str.strip_chars()
    return values.filter(values != "")


def meta_dataset(tables: Iterable[BaseTable], size: int, seed: int) -> pl.DataFrame:
    """At most `size` distinct records, half of them smelly, spread evenly over the columns."""
    rows = [
        (table.name, column.name, record_text(column.name, value), column.name in table.smelly)
        for table in tables
        for column in table.cells
        for value in filled_values(column).unique(maintain_order=True)
    ]
    records = (
        _shuffled(pl.DataFrame(rows, SCHEMA, orient="row"), seed)
        # A text that is smelly in one table and clean in another teaches nothing.
        .filter(pl.col("label").n_unique().over("text") == 1)
        .unique("text", keep="first", maintain_order=True)
    )
    return _shuffled(_balanced(records, size), seed)


def split_records(
    records: pl.DataFrame, hold_out: HoldOut, seed: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Training and validation records, 80 to 20: stratified by label, or by whole tables."""
    shuffled = _shuffled(records, seed)
    if hold_out == "records":
        held = pl.int_range(pl.len()).over("label") < (
            (pl.len().over("label") * VALIDATION_SHARE).round()
        )
    elif hold_out == "tables":
        names = np.random.default_rng(seed).permutation(sorted(set(records["table"]))).tolist()
        held = pl.col("table").is_in(names[: max(1, round(len(names) * VALIDATION_SHARE))])
    else:
        raise UsageError(f"Cannot hold out {hold_out!r}. Choose 'records' or 'tables'.")
    parts = shuffled.filter(~held), shuffled.filter(held)
    if any(part["label"].n_unique() < 2 for part in parts):
        raise UsageError(
            f"There are too few {hold_out} to hold out a fifth and keep smelly and clean records "
            f"on both sides. Build the meta-dataset with more {hold_out}."
        )
    return parts


def _balanced(records: pl.DataFrame, size: int) -> pl.DataFrame:
    """Columns take turns to give a record, so those with few values give all they have."""
    smelly = int(records["label"].sum())
    half = min(size // 2, smelly, records.height - smelly)
    turn = pl.int_range(pl.len()).over("table", "column")
    return records.sort(turn, maintain_order=True).filter(
        pl.int_range(pl.len()).over("label") < half
    )


def _shuffled(records: pl.DataFrame, seed: int) -> pl.DataFrame:
    return records[np.random.default_rng(seed).permutation(records.height)]
