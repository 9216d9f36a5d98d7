"""The rows that a model holds: samples of the last few batches, and those that were labelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.findings.layout import Layout
from cellsift.labels import RowLabel
from cellsift.pipeline import draw_reference
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC
from cellsift.profile.table import TableProfile
from cellsift.storage.model_file import SavedModel
from cellsift.support.arrays import Floats, Hashes, Ints
from cellsift.support.hashing import combine, encode

SAMPLED_BATCHES = 12
COMPARED_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Reference:
    cells: pl.DataFrame
    places: Sequence[Ints]
    """For each batch, its sample's rows in `cells`."""

    @staticmethod
    def of(samples: Sequence[pl.DataFrame], seed: int) -> "Reference":
        """The batches share one table's worth of rows. They go back to a change of columns."""
        headers = samples[-1].columns
        kept: list[pl.DataFrame] = []
        for sample in samples[: -SAMPLED_BATCHES - 1 : -1]:
            if not set(headers) <= set(sample.columns):
                break
            kept.insert(0, pl.DataFrame([sample.get_column(header) for header in headers]))
        most = most_rows(len(headers)) // len(kept)
        thinned = [thin(sample, most, seed) for sample in kept]
        # A row that each day's snapshot holds again is one row, or no key would look unique.
        firsts, codes = encode(np.concatenate([*map(_row_keys, thinned)]))
        places = np.split(codes, np.cumsum([sample.height for sample in thinned])[:-1])
        return Reference(pl.concat(thinned)[firsts], places)

    def thinned(self, sample: pl.DataFrame) -> pl.DataFrame:
        """Enough of a new batch's rows to compare with these."""
        return thin(sample, min(most_rows(self.cells.width), COMPARED_ROWS), 0)

    @staticmethod
    def padded(values: Sequence[float], batches: int) -> Floats:
        """Values of the samples and the new batch, after NaN for the batches that have none."""
        return np.append(np.full(batches - len(values), np.nan), values)

    @cached_property
    def samples(self) -> list[pl.DataFrame]:
        return [self.cells[rows] for rows in self.places]

    @cached_property
    def profile(self) -> TableProfile:
        return TableProfile(
            Layout(tuple(self.cells.columns)).arrange(self.cells), self.cells.columns
        )

    @cached_property
    def columns(self) -> dict[str, ColumnProfile]:
        return {column.name: column for column in self.profile.columns}

    @cached_property
    def persistence(self) -> dict[str, float]:
        """By column, from 0 to 1: how closely a row follows the one before it."""
        return {name: _persistence(column) for name, column in self.columns.items()}


def _persistence(column: ColumnProfile) -> float:
    if column.content in NUMERIC:
        ranks = pl.Series(column.numbers[column.codes], nan_to_null=True).drop_nulls().rank()
        series = ranks.to_numpy()
        if len(series) < 3 or not series.var():
            return 0
        return max(1 - np.mean(np.diff(series) ** 2) / (2 * series.var()), 0)
    differing = 1 - np.sum((column.counts / column.rows) ** 2)
    return max(1 - np.mean(np.diff(column.codes) != 0) / differing, 0) if differing else 0


def most_rows(width: int) -> int:
    return len(draw_reference(10**9, width, 0))


def thin(cells: pl.DataFrame, most: int, seed: int) -> pl.DataFrame:
    if cells.height <= most:
        return cells
    return cells[np.sort(np.random.default_rng(seed).choice(cells.height, most, replace=False))]


def with_labels_of(model: SavedModel, taught: Sequence[SavedModel]) -> SavedModel:
    """`model`, with the rows that others had labelled, as far as their columns are its own."""
    headers, labels = model.table.cells.columns, dict(model.labels)
    parts, source_rows = [model.table.cells], [model.table.source_rows]
    for other in (each for each in taught if each.labels):
        start = sum(part.height for part in parts)
        rows = np.array([*other.labels], np.intp)
        cells, blank = other.table.cells[rows], pl.Series([""] * len(rows))
        parts.append(pl.DataFrame({h: cells.get_column(h, default=blank) for h in headers}))
        source_rows.append(other.table.source_rows[rows])
        labels |= {
            start + at: _within(label, headers) for at, label in enumerate(other.labels.values())
        }
    table = replace(model.table, cells=pl.concat(parts), source_rows=np.concatenate(source_rows))
    total = model.table_rows + table.cells.height - model.table.cells.height
    return replace(model, table=table, labels=labels, table_rows=total)


def _within(label: RowLabel, headers: Sequence[str]) -> RowLabel:
    corrections = {name: text for name, text in label.corrections.items() if name in headers}
    wrong, right = label.wrong.intersection(headers), label.right.intersection(headers)
    return replace(label, wrong=wrong, right=right, corrections=corrections)


def _row_keys(cells: pl.DataFrame) -> Hashes:
    rows = cells.hash_rows().to_frame("row")
    copies = rows.select(pl.int_range(pl.len()).over("row")).to_series().to_numpy()
    return combine(rows["row"].to_numpy(), copies)
