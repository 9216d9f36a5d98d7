"""What an executor does with one partition. The judging itself is the single machine's code."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import polars as pl
import pyarrow as pa

from cellsift import __version__
from cellsift.checks.rule import Violations
from cellsift.checks.surge import SurgeRule
from cellsift.detection import Detection
from cellsift.detector import Detector
from cellsift.errors import UnavailableError
from cellsift.findings.findings import ERROR_SCHEMA
from cellsift.grouping.dependencies import Dependency
from cellsift.model import Model
from cellsift.representation.relations.tally import Tally, count
from cellsift.spark import exchange, ordering
from cellsift.spark.exchange import ADDRESS
from cellsift.spark.text import ID, cell_name, cells_text, with_large_text
from cellsift.support.arrays import Mask
from cellsift.tables.table import Table

FINDING = pa.schema(
    {
        name: pa.float64() if kind == pl.Float64 else pa.string()
        for name, kind in ERROR_SCHEMA.items()
        if name not in ("row", "source_row")
    }
)
Batches = Iterator[pa.RecordBatch]

_SLICE_ROWS = 25_000
"""Too few for the pipeline to start threads: a task has one core, and its share of the memory."""
_MARKED = "marked"


def releases() -> str:
    return f"cellsift {__version__} and Polars {pl.__version__}"


def tallied(model: Model) -> tuple[Dependency, ...]:
    return (*model.pipeline.evidence.tallied, *model.stated.tallied)


@dataclass(frozen=True)
class Job:
    """Its public methods are the tasks, as `mapInArrow` takes them."""

    model: bytes
    """As `packed` gives it. Bytes, so that a worker can tell that it has loaded them before."""
    headers: Sequence[str]
    """The table's names for the model's columns, in the model's order."""
    partitions: int
    is_later_batch: bool
    """Whether the table is another than the one learned from."""
    wants_large_text: bool
    releases: str

    def count(self, batches: Batches) -> Batches:
        if rows := self._gathered(batches):
            cells, address = self._cells(rows), int(rows[ADDRESS].to_numpy().min())
            counts = exchange.deal(self._tallies(cells), address, self.partitions)
            yield from self.for_spark(counts).to_batches()

    def run_in_order(self, batches: Batches) -> Batches:
        if rows := self._gathered(batches):
            rules = self._detector.model.pipeline.rules
            found = ordering.found_in(rules, self._cells(rows), rows[ADDRESS].to_numpy())
            yield from self.for_spark(found).to_batches()

    def judge(self, batches: Batches) -> Batches:
        """The partition's rows come mixed with what it is told, which has no id."""
        if not (mixed := self._gathered(batches)):
            return
        rows, told = mixed.filter(mixed[ID].is_valid()), mixed.filter(mixed[ID].is_null())
        answers = told.filter(told[ordering.RULE].is_null())
        records = told.filter(told[ordering.RULE].is_valid())
        rules = self._detector.model.pipeline.rules
        ordered = [*ordering.received(rules, records, rows[ADDRESS].to_numpy())]
        for start, errors in self.errors(self._cells(rows), answers, ordered):
            found = errors.select(FINDING.names).to_arrow().cast(FINDING)
            ids = rows[ID].take(start + errors["row"].to_numpy())
            yield from self.for_spark(found).add_column(0, ID, ids).to_batches()

    def errors(
        self, cells: pl.DataFrame, answers: pa.Table, ordered: Sequence[Violations]
    ) -> Iterator[tuple[int, pl.DataFrame]]:
        """The errors in each slice of `cells`, with its first row's position."""
        detector = self._detector
        pipeline = detector.model.pipeline
        tallies = exchange.whole_tallies(self._tallies(cells), answers)
        learned, counted = len(pipeline.evidence.tallied), len(tallied(detector.model))
        peers = pipeline.evidence.new_peers(tallies[:learned])
        inspector = detector.labelled_model.new_inspector(
            list(self.headers), detector.choices, tallies[learned:counted]
        )
        violations = [*ordered, *self._surges(cells, tallies[counted:])]
        violations.sort(key=lambda each: pipeline.rules.index(each.rule))
        for start in range(0, cells.height, _SLICE_ROWS):
            some = cells.slice(start, _SLICE_ROWS)
            named = pl.DataFrame(list(map(pl.Series.alias, some, self.headers)))
            rows = np.arange(some.height)
            own = [each.among(start + rows) for each in violations]
            detection = Detection(pipeline, inspector, Table(named, rows), some, peers, own)
            yield start, detection.findings(pl.DataFrame(), 0).errors

    def for_spark(self, table: pa.Table) -> pa.Table:
        return with_large_text(table) if self.wants_large_text else table

    @property
    def _detector(self) -> Detector:
        return _unpacked(self.model)

    @property
    def _surge_rules(self) -> list[SurgeRule]:
        rules = self._detector.model.pipeline.rules if self.is_later_batch else ()
        return [rule for rule in rules if isinstance(rule, SurgeRule)]

    def _gathered(self, batches: Batches) -> pa.Table | None:
        # Keys travel as Polars's hashes, which differ between its releases.
        if releases() != self.releases:
            raise UnavailableError(
                f"An executor has {releases()}, but the driver has {self.releases}. "
                "Install the same releases on every machine."
            )
        held = [batch for batch in batches if batch.num_rows]
        return pa.Table.from_batches(held) if held else None

    def _cells(self, rows: pa.Table) -> pl.DataFrame:
        return cells_text(rows, [*map(cell_name, range(len(self.headers)))]).rechunk()

    def _tallies(self, cells: pl.DataFrame) -> list[Tally]:
        """All that must be added up over the partitions."""
        by_key = [count(dependency, cells) for dependency in tallied(self._detector.model)]
        return by_key + [_as_tally(rule.marks(cells)) for rule in self._surge_rules]

    def _surges(self, cells: pl.DataFrame, tallies: Sequence[Tally]) -> Iterator[Violations]:
        for rule, tally in zip(self._surge_rules, tallies, strict=True):
            marked = int(tally.rows[(tally.values == _MARKED).to_numpy()].sum())
            if marked and (found := list(rule.violations(cells, (marked, int(tally.rows.sum()))))):
                yield Violations.of(rule, found)


def _as_tally(marks: Mask) -> Tally:
    """Two values under one key, which every partition holds."""
    rows, ones = np.bincount(marks, minlength=2), np.ones(2, np.uint64)
    return Tally(ones, pl.Series(["unmarked", _MARKED]), ones, rows)


def packed(detector: Detector) -> bytes:
    """What `save` would write, for the trip from the driver to its own executors."""
    saved = detector.saved()
    return pickle.dumps(replace(saved, table=replace(saved.table, origin=None), history=None))


@lru_cache(maxsize=1)
def _unpacked(model: bytes) -> Detector:
    return Detector.restore(pickle.loads(model))
