"""A whole batch as plain, bounded data: its rows, and a summary of each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.profile.column_summary import ColumnSummary, summarise_column
from cellsift.support.arrays import Hashes
from cellsift.tables.table import Table

_GLANCED_ROWS = 5000
_MAY_BE_KEY = 0.3
_SKETCH_SIZE = 256
_SLICE_ROWS = 100_000
_SCATTER = np.uint32(0x9E3779B1)


@dataclass(frozen=True)
class RowSketch:
    """Tells whether two batches share rows, in any order, without holding one."""

    checksum: int
    least: list[int]
    """The smallest of the rows' different hashes, ascending."""

    @staticmethod
    def of(cells: pl.DataFrame) -> "RowSketch":
        hashes = _stable_hashes(cells)
        cut = min(len(hashes) - 1, 16 * _SKETCH_SIZE)
        least = np.unique(np.partition(hashes, cut)[: cut + 1])
        if len(least) < _SKETCH_SIZE:
            least = np.unique(hashes)
        return RowSketch(int(hashes.sum(dtype=np.uint64)), least[:_SKETCH_SIZE].tolist())

    @staticmethod
    def merged(parts: Sequence["RowSketch"]) -> "RowSketch":
        least = sorted({each for part in parts for each in part.least})[:_SKETCH_SIZE]
        return RowSketch(sum(part.checksum for part in parts), least)

    def shared_with(self, others: Sequence["RowSketch"]) -> tuple[int, int]:
        """Of the sketched rows that can be looked up in all the others: those found, and all."""
        limits = [each.least[-1] for each in others if len(each.least) == _SKETCH_SIZE]
        limit = min(limits, default=2**32)
        tried = {each for each in self.least if each <= limit}
        return len(tried) - len(tried.difference(*(each.least for each in others))), len(tried)


@dataclass(frozen=True)
class BatchSummary:
    name: str
    rows: int
    repeated_rows: int
    broken_rows: int
    sketch: RowSketch
    columns: dict[str, ColumnSummary]
    unique_shares: dict[str, float]
    """For columns that may be keys: their different values as a share of their filled cells."""

    def plain(self) -> dict[str, Any]:
        columns = {name: vars(each) for name, each in self.columns.items()}
        return vars(self) | {"sketch": vars(self.sketch), "columns": columns}

    @staticmethod
    def from_plain(data: dict[str, Any]) -> "BatchSummary":
        summary = BatchSummary(
            str(data["name"]),
            int(data["rows"]),
            int(data["repeated_rows"]),
            int(data["broken_rows"]),
            RowSketch(int(data["sketch"]["checksum"]), [*map(int, data["sketch"]["least"])]),
            {name: ColumnSummary.from_plain(each) for name, each in dict(data["columns"]).items()},
            {name: float(share) for name, share in dict(data["unique_shares"]).items()},
        )
        if summary.rows < 1:
            raise ValueError("not a batch's summary")
        return summary


def summarise_rows(table: Table) -> BatchSummary:
    """All but the columns' summaries. Repeats hide from a sample, so every row is counted."""
    cells = table.cells
    glance = _by_position(cells, cells.columns).gather_every(-(-cells.height // _GLANCED_ROWS))
    shares = {}
    for header, share in zip(cells.columns, _unique_shares(glance), strict=True):
        if share > _MAY_BE_KEY:
            whole = _by_position(cells, [header])
            shares[header] = share if glance.height == cells.height else _unique_shares(whole)[0]
    repeated = cells.height - cells.hash_rows().n_unique()
    name, sketch = table.path.name if table.path else table.name, RowSketch.of(cells)
    return BatchSummary(name, cells.height, repeated, len(table.odd_rows), sketch, {}, shares)


def summarise_columns(
    samples: Sequence[pl.DataFrame], references: Mapping[str, ColumnProfile]
) -> list[dict[str, ColumnSummary]]:
    """`references` say, by header, how the feed writes its numbers and dates."""
    found: list[dict[str, ColumnSummary]] = [{} for _ in samples]
    for header in dict.fromkeys(header for cells in samples for header in cells.columns):
        holders = [at for at, cells in enumerate(samples) if header in cells.columns]
        parts = [samples[at].get_column(header) for at in holders]
        for at, each in zip(holders, summarise_column(parts, references.get(header)), strict=True):
            found[at][header] = each
    return [{h: each[h] for h in cells.columns} for cells, each in zip(samples, found, strict=True)]


def _unique_shares(cells: pl.DataFrame) -> tuple[float, ...]:
    filled = pl.all().filter(pl.all() != "")
    return cells.select((filled.hash().n_unique() / filled.len()).fill_nan(0)).row(0)


def _by_position(cells: pl.DataFrame, headers: Sequence[str]) -> pl.DataFrame:
    return pl.DataFrame([cells.get_column(name).alias(str(at)) for at, name in enumerate(headers)])


def _stable_hashes(cells: pl.DataFrame) -> Hashes:
    """Unlike Polars' hashes, the same in every release, and so fit to be saved."""
    ordered = _by_position(cells, sorted(cells.columns))
    joined = pl.concat_str(pl.all(), separator="\x1f").cast(pl.Binary)
    hashes = [
        np.fromiter(map(crc32, some.select(joined).to_series().to_list()), np.uint32)
        for some in ordered.iter_slices(_SLICE_ROWS)
    ]
    # Rows that differ in a digit have related checksums, and their sums would cancel.
    scattered = np.concatenate(hashes) * _SCATTER
    return (scattered ^ (scattered >> 15)).astype(np.uint64)
