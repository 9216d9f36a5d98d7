"""Means over the saved scores."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from itertools import count

import numpy as np

from benchmarks.experiments.grid import table_name
from benchmarks.experiments.results import Results
from cellsift.support.arrays import Floats

PRECISION, RECALL, F1, SECONDS = range(4)


@dataclass(frozen=True)
class Summary:
    results: Results
    tables: list[str]
    rate_rows: int | None

    def seeds(self, variant: str, labels: int, rate: int | None = None) -> int:
        """How many seeds have been run on every table."""
        names = [table_name(table, rate, self.rate_rows) for table in self.tables]
        return next(
            seed
            for seed in count()
            if any(labels not in self.results.load(variant, name, seed) for name in names)
        )

    def shared_seeds(self, variants: Iterable[str], labels: int) -> int:
        """Variants are compared on the same seeds. Those not yet run are left out."""
        return min(filter(None, (self.seeds(each, labels) for each in variants)), default=0)

    def runs(
        self, variant: str, labels: int, rate: int | None = None, most_seeds: int | None = None
    ) -> Floats:
        """Seeds by tables by measures. A variant not yet run gives one seed of NaN."""
        seeds = range(self.seeds(variant, labels, rate))[:most_seeds]
        names = [table_name(table, rate, self.rate_rows) for table in self.tables]
        scores = [
            [astuple(self.results.load(variant, name, seed)[labels])[1:] for name in names]
            for seed in seeds
        ]
        return np.array(scores) if scores else np.full((1, len(names), 4), np.nan)

    def means(
        self, variant: str, labels: int, rate: int | None = None, most_seeds: int | None = None
    ) -> Floats:
        """Tables by measures."""
        return self.runs(variant, labels, rate, most_seeds).mean(axis=0)
