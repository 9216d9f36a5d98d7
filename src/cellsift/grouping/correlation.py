"""Which columns go together: JCED's grouping (eq. 7), and the measures it is compared with."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from cellsift.grouping.distance_correlation import distance_correlations
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.support.extras import require

THRESHOLD = 0.5
_NUMERIC_SHARE = 0.8
_MAX_ROWS, _MIN_ROWS = 256, 64
_DISTANCES = 4_000_000
"""Columns times pairs of rows; wide tables get fewer rows to stay near this."""


@dataclass(frozen=True, eq=False)
class _Sample:
    """Sampled rows; each array has one row for each column of the table."""

    codes: Ints
    """The rank of each text among the column's distinct texts."""
    ranks: Floats
    """The same in numeric order for numeric columns, from 0 to 1, so no wild value dominates."""
    numeric: Mask


def related_columns(reference: pl.DataFrame, measure: str, seed: int) -> dict[str, tuple[str, ...]]:
    """For each column, the others whose strength is at or above the threshold, strongest first."""
    if reference.height < 3 or reference.width < 2:
        return dict.fromkeys(reference.columns, ())
    # A fixed order makes rounding and ties independent of the table's own.
    names = sorted(reference.columns, key=lambda name: (name.casefold(), name))
    count = int(np.clip(np.sqrt(_DISTANCES / len(names)), _MIN_ROWS, _MAX_ROWS))
    rows = np.random.default_rng(seed).permutation(reference.height)[:count]
    sampled = reference[rows].to_dict()
    strengths = _MEASURES[measure](_encode([sampled[name] for name in names]), seed)
    np.fill_diagonal(strengths, 0)
    related = {}
    for name, row in zip(names, strengths, strict=True):
        others = np.flatnonzero(row >= THRESHOLD)
        strongest_first = others[np.argsort(-row[others].round(4), kind="stable")]
        related[name] = tuple(names[other] for other in strongest_first.tolist())
    return {name: related[name] for name in reference.columns}


def _encode(columns: list[pl.Series]) -> _Sample:
    texts = pl.concat([column.alias("text") for column in columns], rechunk=True)
    shape = (len(columns), len(columns[0]))
    filled = (texts != "").to_numpy().reshape(shape)
    # Two empty cells are two unknowns, not a repeated value.
    unknowns = -np.arange(shape[1])
    codes = _dense_ranks(np.where(filled, texts.rank("dense").to_numpy().reshape(shape), unknowns))
    numbers = texts.cast(pl.Float64, strict=False).to_numpy().reshape(shape)
    parsed = np.isfinite(numbers)
    numeric = parsed.sum(axis=1) > _NUMERIC_SHARE * filled.sum(axis=1)
    ranks = np.where(numeric[:, None], _dense_ranks(np.where(parsed, numbers, -np.inf)), codes)
    ranks = ranks / np.maximum(ranks.max(axis=1, keepdims=True), 1)
    ranks[np.where(numeric[:, None], ~parsed, ~filled)] = 0.5
    return _Sample(codes, ranks, numeric)


def _dense_ranks(values: Floats | Ints) -> Ints:
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    ranks = np.zeros(values.shape, dtype=np.int16)
    steps = (ordered[:, 1:] != ordered[:, :-1]).cumsum(axis=1)
    np.put_along_axis(ranks, order[:, 1:], steps, axis=1)
    return ranks


def _beyond_chance(strength: Floats, by_chance: Floats) -> Floats:
    """Rescale so that chance is 0: columns of many values agree strongly by chance alone."""
    return np.clip((strength - by_chance) / np.maximum(1 - by_chance, 1e-3), 0, 1)


def _distance_correlation(sample: _Sample, seed: int) -> Floats:
    """A column of numbers counts both as quantities and as codes; the stronger view wins."""
    width, count = sample.codes.shape
    distinct = sample.codes.max(axis=1) + 1
    # One or two repeats in a sample are too few to show what a column goes with.
    repeating = np.flatnonzero((distinct > 1) & (distinct < count - count // 32))
    ordered = np.flatnonzero(sample.numeric & (distinct > 2))
    squares, by_chance = distance_correlations(sample.codes[repeating], sample.ranks[ordered])
    adjusted = _beyond_chance(squares, by_chance)
    views = ((repeating, slice(len(repeating))), (ordered, slice(len(repeating), None)))
    strengths = np.zeros((width, width))
    for left, left_views in views:
        for right, right_views in views:
            block = np.ix_(left, right)
            strengths[block] = np.maximum(strengths[block], adjusted[left_views, right_views])
    return np.sqrt(strengths)


def _pearson(sample: _Sample, seed: int) -> Floats:
    centred = sample.ranks - sample.ranks.mean(axis=1, keepdims=True)
    units = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    return np.abs(units @ units.T)


def _entropy(codes: Ints) -> float:
    shares = np.unique_counts(codes).counts / len(codes)
    return float(-(shares * np.log(shares)).sum())


def _mutual_information(sample: _Sample, seed: int) -> Floats:
    """Normalised by the mean entropy. Numbers that seldom repeat go into ten bins."""
    width, count = sample.codes.shape
    continuous = sample.numeric & (sample.codes.max(axis=1) > 0.8 * count)
    codes = np.where(continuous[:, None], sample.ranks * 9.99, sample.codes).astype(np.int64)
    shuffled = np.random.default_rng(seed).permuted(codes, axis=1)
    entropies = [_entropy(column) for column in codes]
    strengths = np.zeros((2, width, width))
    for left, right in combinations(range(width), 2):
        total = entropies[left] + entropies[right]
        for strength, others in zip(strengths, (codes, shuffled), strict=True):
            shared = total - _entropy(codes[left] * count + others[right])
            strength[left, right] = strength[right, left] = 2 * shared / max(total, 1e-9)
    return _beyond_chance(*strengths)


def _random_forest(sample: _Sample, seed: int) -> Floats:
    """Each column's importance for predicting another, as a share of the greatest."""
    ensemble = require("sklearn.ensemble", "neural", "Grouping by random forest")
    width = len(sample.codes)
    strengths = np.zeros((width, width))
    for target in range(width):
        others = np.arange(width) != target
        forest = ensemble.RandomForestRegressor(20, max_depth=6, random_state=seed % 2**32)
        importances = forest.fit(sample.ranks[others].T, sample.ranks[target]).feature_importances_
        strengths[target, others] = importances / max(importances.max(), 1e-9)
    return strengths


_MEASURES: dict[str, Callable[[_Sample, int], Floats]] = {
    "distance_correlation": _distance_correlation,
    "pearson": _pearson,
    "mutual_information": _mutual_information,
    "random_forest": _random_forest,
}
