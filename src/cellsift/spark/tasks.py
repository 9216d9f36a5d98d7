"""What an executor does with one partition. The judging itself is the single machine's code."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import polars as pl
import pyarrow as pa

from cellsift import __version__
from cellsift.detection import Detection
from cellsift.detector import Detector
from cellsift.errors import UnavailableError
from cellsift.findings.findings import ERROR_SCHEMA
from cellsift.grouping.dependencies import Dependency
from cellsift.spark import exchange
from cellsift.spark.exchange import ADDRESS
from cellsift.spark.text import ID, cell_name, cells_text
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


def releases() -> str:
    return f"cellsift {__version__} and Polars {pl.__version__}"


@dataclass(frozen=True)
class Counting:
    tallied: Sequence[Dependency]
    width: int
    shards: int
    releases: str

    def __call__(self, batches: Batches) -> Batches:
        _check_releases(self.releases)
        if held := [batch for batch in batches if batch.num_rows]:
            rows = pa.Table.from_batches(held)
            cells, address = _cells(rows, self.width), int(rows[ADDRESS].to_numpy().min())
            yield from exchange.deal(self.tallied, cells, address, self.shards).to_batches()


@dataclass(frozen=True)
class Judging:
    model: bytes
    """As `packed` gives it. Bytes, so that a worker can tell that it has loaded them before."""
    headers: Sequence[str]
    """The table's names for the model's columns, in the model's order."""
    releases: str

    def __call__(self, batches: Batches) -> Batches:
        """The partition's rows come mixed with the answers to its counts, which have no id."""
        _check_releases(self.releases)
        if not (held := [batch for batch in batches if batch.num_rows]):
            return
        mixed = pa.Table.from_batches(held)
        rows, answers = mixed.filter(mixed[ID].is_valid()), mixed.filter(mixed[ID].is_null())
        for start, errors in self._errors(_cells(rows, len(self.headers)), answers):
            found = errors.select(FINDING.names).to_arrow().cast(FINDING)
            ids = rows[ID].take(start + errors["row"].to_numpy())
            yield from found.add_column(0, ID, ids).to_batches()

    def _errors(self, cells: pl.DataFrame, answers: pa.Table) -> Iterator[tuple[int, pl.DataFrame]]:
        """The errors in each slice of `cells`, with its first row's position."""
        detector = _unpacked(self.model)
        pipeline = detector.model.pipeline
        tallies = exchange.whole_tallies(pipeline.evidence.tallied, cells, answers)
        peers = pipeline.evidence.new_peers(tallies)
        inspector = detector.labelled_model.new_inspector(list(self.headers), detector.choices)
        for start in range(0, cells.height, _SLICE_ROWS):
            some = cells.slice(start, _SLICE_ROWS)
            named = pl.DataFrame(list(map(pl.Series.alias, some, self.headers)))
            detection = Detection(
                pipeline, inspector, Table(named, np.arange(len(some))), some, peers, ()
            )
            yield start, detection.findings(pl.DataFrame(), 0).errors


def packed(detector: Detector) -> bytes:
    """What `save` would write, for the trip from the driver to its own executors."""
    saved = detector.saved()
    return pickle.dumps(replace(saved, table=replace(saved.table, origin=None)))


@lru_cache(maxsize=1)
def _unpacked(model: bytes) -> Detector:
    return Detector.restore(pickle.loads(model))


def _cells(rows: pa.Table, width: int) -> pl.DataFrame:
    return cells_text(rows, [*map(cell_name, range(width))]).rechunk()


def _check_releases(drivers: str) -> None:
    # Keys travel as Polars's hashes, which differ between its releases.
    if releases() != drivers:
        raise UnavailableError(
            f"An executor has {releases()}, but the driver has {drivers}. "
            "Install the same releases on every machine."
        )
