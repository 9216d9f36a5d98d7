"""Wrong cells as the real detector hands them to its repairer, and their right values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import polars as pl

from cellsift import Detector
from cellsift.injection import KINDS, Injector
from cellsift.repair.suggestions import Repairer
from cellsift.tables.reading import read_table
from training.business import business_table, reported_table

MOST_ROWS = 1000
MOST_COLUMNS = 14
CELLS_PER_COLUMN = 30
LEAST_PROBABILITY = 0.1
EMPHASES = (
    *((), ("typo",), ("typo",), ("misspelling", "variant", "whitespace"), ("sources",)),
    ("format", "misdecoded", "lost_zeros", "unit", "arithmetic", "foreign_rows"),
)
"""Each table leans to one of these, the faults that a repair can get right or subtly wrong."""


@dataclass(frozen=True)
class Trial:
    repairer: Repairer
    suspects: pl.DataFrame
    cells: pl.DataFrame
    truths: list[str]


def corpus_tables(paths: Iterable[Path], rng: Random) -> Iterator[pl.DataFrame]:
    for path in paths:
        table = pl.read_parquet(path).fill_null("")
        rows = min(rng.choice((150, 400, MOST_ROWS, MOST_ROWS)), table.height)
        columns = sorted(rng.sample(range(table.width), min(table.width, MOST_COLUMNS)))
        yield table.slice(rng.randint(0, table.height - rows), rows)[:, columns]


def generated_tables(count: int, rng: Random) -> Iterator[pl.DataFrame]:
    for seed in range(count):
        rows = rng.choice((60, 200, 500, MOST_ROWS, 2 * MOST_ROWS))
        yield (
            reported_table(seed, max(rows, 500))[0] if seed % 5 == 0 else business_table(seed, rows)
        )


def trials(tables: Iterable[pl.DataFrame], rng: Random) -> Iterator[Trial]:
    """Each table once damaged, with no labels and then with some."""
    for table in tables:
        kinds = {kind: weight * rng.choice((0.3, 1, 3)) for kind, weight in KINDS.items()}
        kinds |= {kind: 5 * KINDS[kind] for kind in rng.choice(EMPHASES)}
        # Its accents are made up, so no repair of it equals the clean text.
        del kinds["encoding"]
        rate = rng.choice((0.03, 0.08, 0.15, 0.25))
        injection = Injector(read_table(table).cells).inject(rate, kinds, rng.getrandbits(32))
        dirty, clean = injection.dirty, injection.clean
        detector = Detector().fit(dirty)
        yield _trial(detector, clean, rng)
        # Rows are asked about for being suspect, and some of those turn out right.
        weights = detector.probabilities().max(axis=1) + (dirty != clean).to_numpy().any(axis=1)
        for row in rng.choices(range(dirty.height), weights + 0.01, k=rng.choice((5, 20, 20))):
            detector.label(row, corrections=clean.row(row, named=True))
        yield _trial(detector, clean, rng)


def _trial(detector: Detector, clean: pl.DataFrame, rng: Random) -> Trial:
    inspector = detector.labelled_model.own_inspector(detector.choices)
    batch, truth = detector.model.pipeline.reference, detector.model.layout.arrange(clean)
    chances = inspector.probabilities(batch)
    marks = (chances > LEAST_PROBABILITY) & (chances < 1) & (batch.cells != truth).to_numpy()
    # No column's fault may crowd out the others.
    draws = np.random.default_rng(rng.getrandbits(32)).random(marks.shape)
    marks &= draws * marks.sum(axis=0) < CELLS_PER_COLUMN
    suspects = inspector.explainer.suspects(batch, chances, marks)
    right = truth.to_dict(as_series=False)
    truths = [right[name][row] for row, name in suspects.select("row", "column").rows()]
    return Trial(inspector.repairer, suspects, batch.cells, truths)
