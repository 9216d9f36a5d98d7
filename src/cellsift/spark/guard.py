"""The usual guard, on summaries that the executors work out from their own rows."""

import json
import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from cellsift import guard as one_machine
from cellsift.errors import TableError, UsageError
from cellsift.guard.arrival import Arrival, matched_headers
from cellsift.guard.memory import Memory
from cellsift.guard.reference import COMPARED_ROWS, Reference, most_rows
from cellsift.guard.rule_statistics import Breaks, breaks_of
from cellsift.profile.batch_summary import (
    BatchSummary,
    RowSketch,
    summarise_columns,
    summarise_rows,
)
from cellsift.profile.column_summary import ColumnSummary
from cellsift.rules.kinds.base import StatedRule
from cellsift.rules.kinds.groups import GroupRule
from cellsift.spark.detector import Detector
from cellsift.spark.plan import PARTITION_CELLS, zoned_headers
from cellsift.spark.source import Source
from cellsift.spark.text import cell_name, cells_text
from cellsift.storage.model_file import SavedModel
from cellsift.support.inputs import File
from cellsift.support.unknown import unknown_name
from cellsift.tables.table import Table

_ROW_NUMBER = "cellsift_row"
_MERGED_AT_ONCE = 32
_OPTIONS = ("id_column", "order_by", "partitions")


@dataclass(frozen=True)
class _Batch:
    frame: DataFrame
    """The user's own."""
    options: dict[str, Any]
    """For the detector, if its findings are asked for."""
    rows: DataFrame
    """Its cells by position, in partitions that each fit in a task's memory."""
    headers: list[str]
    partitions: int

    def gathered(
        self,
        work: Callable[[pl.DataFrame], Any],
        merge: Callable[[list[Any]], Any],
        keys: Sequence[str] = (),
    ) -> Any:
        """`work` on each partition's cells, merged. Rows that share the `keys` lie together."""
        rows, headers, partitions = self.rows, self.headers, self.partitions
        texts = [sql.col(cell_name(headers.index(key))).cast("string") for key in keys]
        rows = rows.repartition(partitions, *([sql.xxhash64(*texts)] if keys else []))
        parts = rows.mapInArrow(partial(_work_on, work, headers), "part string")
        while partitions > _MERGED_AT_ONCE:
            partitions = -(-partitions // _MERGED_AT_ONCE)
            parts = parts.repartition(partitions).mapInArrow(partial(_merge, merge), "part string")
        return merge([json.loads(row.part) for row in parts.collect()])


class Guard(one_machine.Guard):
    """Batches are Spark DataFrames, or anything else that `cellsift.Guard` takes.

    Only summaries and a sample of a few thousand rows reach the driver. `verdict.result` is a
    DataFrame of findings, which name their rows by the `id_column` that `check` was given.
    """

    def _arrivals(
        self,
        source: Any,
        headers: Sequence[str],
        reading: dict[str, Any],
        by: str | None,
        every: str | None,
    ) -> Iterator[Arrival]:
        if not isinstance(source, DataFrame):
            return super()._arrivals(source, headers, reading, by, every)
        if by is not None:
            raise UsageError(
                "A DataFrame is not cut into batches here. Give fit() a list of them, each "
                f"filtered to one {every or 'period'}."
            )
        for name in reading.keys() - _OPTIONS:
            raise unknown_name("option", name, _OPTIONS)
        return iter([self._arrival_of(source, headers, reading)])

    def _arrival_of(
        self,
        frame: DataFrame,
        known: Sequence[str],
        options: dict[str, Any],
    ) -> Arrival:
        # A batch's own ids may be the very thing that is broken.
        source = Source(_numbered(frame), _ROW_NUMBER)
        own = source.headers[:-1]
        if not own or not source.rows:
            raise TableError(
                "The DataFrame is empty, so there is nothing to judge or learn from. "
                "Check the query that made it."
            )
        headers = matched_headers(own, known)
        zoned = zoned_headers(self._known.reference.cells) if self._known else []
        zoned = [name for name, header in zip(own, headers, strict=True) if header in zoned]
        rows = source.typed(own, zoned).select(*map(cell_name, range(len(own))))
        partitions = options.get("partitions") or -(-source.rows * len(own) // PARTITION_CELLS)
        batch = _Batch(frame, options, rows, headers, partitions)
        size = min(COMPARED_ROWS, most_rows(len(own)))
        sample = _named(source.sample(own, size, self._unfitted.seed, zoned)[1], headers)
        totals = BatchSummary.from_plain(batch.gathered(_totals, _merge_totals, headers))
        keys = summarise_rows(Table(sample, np.arange(sample.height))).unique_shares
        shares = source.unique_shares([own[headers.index(header)] for header in keys])
        shares = {headers[own.index(name)]: share for name, share in shares.items()}
        return Arrival(replace(totals, unique_shares=shares), sample, frame=batch)

    def _summarise(self, arrivals: Sequence[Arrival], reference: Reference) -> list[BatchSummary]:
        summaries = []
        for arrival in arrivals:
            if arrival.frame is None:
                summaries += super()._summarise([arrival], reference)
                continue
            found = arrival.frame.gathered(partial(_columns, reference.cells), _merge_columns)
            columns = {header: ColumnSummary.from_plain(each) for header, each in found.items()}
            summaries.append(replace(arrival.totals, columns=columns))
        return summaries

    def _breaks(self, rules: Sequence[StatedRule], arrival: Arrival) -> list[Breaks | None]:
        """One pass for each set of keys by which the rules group the rows."""
        if arrival.frame is None:
            return super()._breaks(rules, arrival)
        memory = self._memory
        found: dict[StatedRule, Breaks] = {}
        model = replace(memory.saved(), table=replace(memory.model.table, origin=None))
        for keys in dict.fromkeys(map(_group_keys, rules)):
            some = [rule for rule in rules if _group_keys(rule) == keys]
            work = partial(_breaks, pickle.dumps(model), [*map(memory.stated.index, some)])
            counts = arrival.frame.gathered(work, _merge_breaks, keys)
            found |= {x: Breaks(*each) for x, each in zip(some, counts, strict=True) if each}
        return [found.get(rule) for rule in rules]

    def _wrong_cells(self, memory: Memory, arrival: Arrival, inputs: tuple[File, ...]) -> Any:
        if arrival.frame is None:
            return super()._wrong_cells(memory, arrival, inputs)
        detector = Detector.restore(memory.detector_for(arrival.sample.columns).saved())
        frame, options = arrival.frame.frame, arrival.frame.options
        if options.get("id_column") is None:
            frame, options = _numbered(frame), options | {"id_column": _ROW_NUMBER}
        return detector.detect(frame, **options)


def _numbered(frame: DataFrame) -> DataFrame:
    return frame.select("*", sql.monotonically_increasing_id().alias(_ROW_NUMBER))


def _named(cells: pl.DataFrame, headers: Sequence[str]) -> pl.DataFrame:
    return pl.DataFrame([*map(pl.Series.alias, cells, headers)])


def _group_keys(rule: StatedRule) -> tuple[str, ...]:
    keys = rule.dependency.keys if isinstance(rule, GroupRule) else ()
    return tuple(rule.profile.headers[at] for at in keys)


def _work_on(
    work: Callable[[pl.DataFrame], Any], headers: Sequence[str], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    if held := [batch for batch in batches if batch.num_rows]:
        rows = pa.Table.from_batches(held)
        cells = _named(cells_text(rows, rows.column_names).rechunk(), headers)
        yield pa.record_batch({"part": [json.dumps(work(cells))]})


def _merge(
    merge: Callable[[list[Any]], Any], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    if parts := [json.loads(part) for batch in batches for part in batch["part"].to_pylist()]:
        yield pa.record_batch({"part": [json.dumps(merge(parts))]})


def _totals(cells: pl.DataFrame) -> dict[str, Any]:
    return summarise_rows(Table(cells, np.arange(cells.height))).plain()


def _merge_totals(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """Equal rows lie in one partition, so repeats add up."""
    sketch = RowSketch.merged([RowSketch(**part["sketch"]) for part in parts])
    sums = {name: sum(part[name] for part in parts) for name in ("rows", "repeated_rows")}
    return parts[0] | sums | {"sketch": vars(sketch)}


def _columns(reference: pl.DataFrame, cells: pl.DataFrame) -> dict[str, Any]:
    (found,) = summarise_columns([cells], Reference(reference, ()).columns)
    return {header: vars(each) for header, each in found.items()}


def _merge_columns(parts: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        header: vars(ColumnSummary.merged([ColumnSummary(**part[header]) for part in parts]))
        for header in parts[0]
    }


def _breaks(packed: bytes, places: Sequence[int], cells: pl.DataFrame) -> list[Any]:
    """`packed` made the trip from the driver to its own executors."""
    model: SavedModel = pickle.loads(packed)
    stated = Memory.restored(model, "").stated
    found = (breaks_of(stated[at], cells, model.choices) for at in places)
    return [each and (each.rows, each.example) for each in found]


def _merge_breaks(parts: list[list[Any]]) -> list[Any]:
    by_rule = ([each for each in found if each] for found in zip(*parts, strict=True))
    return [
        (sum(x[0] for x in each), min(x[1] for x in each)) if each else None for each in by_rule
    ]
