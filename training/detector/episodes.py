"""Training tables: clean ones from the corpus and from Faker, with errors injected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, log
from pathlib import Path
from random import Random

import numpy as np
import polars as pl

from cellsift.injection import KINDS, Injector
from cellsift.method import Method
from cellsift.pipeline import Pipeline
from cellsift.support.arrays import Mask
from training.business import business_table, reported_table
from training.holdout import some_table

EPISODES_PER_TABLE = 3
_BY_HAND = (
    *("whitespace", "variant", "misspelling", "stray_text", "misdecoded", "malformed", "misplaced"),
    *("lost_zeros", "scientific", "date_serial", "swapped_date", "wrong_year", "sentinel"),
    *("decimal_point", "digit", "dragged", "formula_error"),
)
_HUMAN = {kind: KINDS[kind] for kind in _BY_HAND} | {
    **{"whitespace": 3.0, "typo": 0.7, "format": 0.7, "dependency": 1.2, "duplicate": 0.5},
    **{"placeholder": 0.4, "arithmetic": 0.4, "order": 0.4, "outlier": 0.3},
}
"""What a table that people keep has a few of."""
_ACCIDENTS = {
    kind: weight * (0.35 if kind in _BY_HAND else 1)
    for kind, weight in KINDS.items()
    if kind != "systematic"
}
"""What a table with many errors has."""
_RULES = {
    **{"arithmetic": 3.0, "order": 3.0, "combination": 4.0, "dependency": 1.0},
    **{"duplicate": 0.7, "impossible_date": 0.3, "negative": 0.5},
}
_RATES = {(0.001, 0.005): 0.7, (0.005, 0.05): 4, (0.05, 0.3): 5}
_MOST_COLUMNS = 20


@dataclass(frozen=True, eq=False)
class Episode:
    pipeline: Pipeline
    wrong: Mask
    """Columns by rows."""
    systematic: Mask
    """The columns with a fault so widespread that only labels can show it."""

    @property
    def weight(self) -> float:
        """Of each cell. Tables count alike, but errors count for more where they are few."""
        return float(1000 / (self.wrong.size + 500) / (self.wrong.mean() + 0.005) ** 0.55)


def episodes(corpus: Sequence[Path], seed: int, systematic_share: float) -> Iterator[Episode]:
    rng = Random(seed)
    clean, origin = _clean_table(corpus, rng)
    headers = clean.columns
    injector, names = Injector(clean), [str(at) for at in range(clean.width)]
    for _ in range(EPISODES_PER_TABLE):
        layers = _layers(rng, origin, clean.height * clean.width)
        if rng.random() < systematic_share:
            layers.append((min(rng.uniform(0.7, 2.5) / clean.width, 1), {"systematic": 1.0}))
        original = clean.to_numpy().T
        cells, systematic = original, np.zeros(clean.width, np.bool_)
        for rate, kinds in layers:
            damaged = injector.inject(rate, kinds, rng.getrandbits(32)).dirty.to_numpy().T
            cells = np.where(damaged != original, damaged, cells)
            if "systematic" in kinds:
                systematic = (damaged != original).mean(axis=1) > 0.15
        dirty = pl.DataFrame(dict(zip(names, cells.tolist(), strict=True)))
        pipeline = Pipeline(dirty, headers, np.arange(dirty.height), Method(), rng.getrandbits(16))
        yield Episode(pipeline, cells != original, systematic)


def _between(rng: Random, low: float, high: float) -> float:
    return exp(rng.uniform(log(low), log(high)))


def _layers(rng: Random, origin: str, cells: int) -> list[tuple[float, dict[str, float]]]:
    """Rates and kinds of error: none, a handful such as people make, or many."""
    if origin == "reports" and rng.random() < 0.9:
        layers = [(_between(rng, 0.03, 0.45), {"sources": 1.0})]
        return layers + [(_between(rng, 0.005, 0.1), _some_kinds(rng))] * (rng.random() < 0.3)
    if rng.random() < (0.15 if origin == "business" else 0.02):
        return [(_between(rng, 0.0003, 0.006), _RULES)]
    if (draw := rng.random()) < 0.13:
        return []
    if draw < 0.35:
        return [(min(_between(rng, 1, 12) / cells, 0.02), _HUMAN)]
    return [(_between(rng, *rng.choices(list(_RATES), list(_RATES.values()))[0]), _some_kinds(rng))]


def _some_kinds(rng: Random) -> dict[str, float]:
    if rng.random() < 0.25:
        return _ACCIDENTS
    kinds = rng.choices(list(_ACCIDENTS), list(_ACCIDENTS.values()), k=rng.randint(1, 7))
    return {kind: _ACCIDENTS[kind] ** 0.7 for kind in kinds}


def _clean_table(corpus: Sequence[Path], rng: Random) -> tuple[pl.DataFrame, str]:
    size = rng.choices(((5, 100), (100, 400), (400, 2500), (2500, 20_000)), (12, 40, 46, 2))[0]
    rows, origin = int(_between(rng, *size)), rng.random()
    if origin < 0.08:
        return reported_table(rng.getrandbits(31), max(rows, 200))[0], "reports"
    if origin < 0.25 or rows > 2500:
        return business_table(rng.getrandbits(31), rows), "business"
    table = pl.read_parquet(some_table(corpus, rng)).fill_null("")
    if table.height > rows and rng.random() < 0.6:
        table = table.slice(rng.randrange(table.height - rows), rows)
    elif table.height > rows:
        table = table[sorted(rng.sample(range(table.height), rows))]
    width = min(table.width, rng.randint(4, _MOST_COLUMNS + 5), _MOST_COLUMNS)
    columns = table.get_columns()
    return pl.DataFrame(
        [columns[at] for at in sorted(rng.sample(range(table.width), width))]
    ), "corpus"
