"""Approximate functional dependencies: rows that share a key mostly share a value.

A dependency is measured on pairs of rows with the same key, which tests every other column at
once and bounds the work on wide tables.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from cellsift.support.arrays import Floats, Ints

_PER_COLUMN = 3
_LEAST_LIFT = 0.2
_COMPARISONS = 3e8
_PAIRED_COLUMNS = 12
_PAIRED_ROWS = 4000
_SOURCE_CANDIDATES = 8
_MOST_SOURCES = 200


@dataclass(frozen=True)
class Dependency:
    keys: tuple[int, ...]
    column: int
    strength: float = 1.0
    """The chance that two filled cells agree when their rows share the key."""
    lift: float = 1.0
    """The same, on a scale where 0 is what any two rows would do."""
    coverage: float = 1.0
    """The share of rows whose key is in another row too."""
    source: int | None = None
    """A column that says who reported the row, where some reporters dissent more than others."""
    source_effect: float = 0.0
    """The share of the dissent that the source explains."""
    reports_once: float = 0.0
    """The share of rows that are their source's only report on the key."""

    @property
    def worth(self) -> float:
        return self.lift * self.coverage**0.5


def find_dependencies(codes: Ints, seed: int) -> tuple[Dependency, ...]:
    """`codes` is rows by columns: values numbered from 0 in each column, and -1 for empty."""
    search = _Search(codes[np.random.default_rng(seed).permutation(len(codes))])
    singles: list[list[Dependency]] = [[] for _ in range(codes.shape[1])]
    for key in range(codes.shape[1]):
        for dependency in search.determined_by((key,)):
            singles[dependency.column].append(dependency)
    doubles = search.two_column(singles)
    chosen: list[Dependency] = []
    for column, found in enumerate(singles):
        ranked = sorted(found, key=lambda each: -each.worth)
        sourced = max(map(search.with_source, ranked[:5]), key=_source_worth, default=None)
        if sourced is not None and sourced.source is not None:
            # What the same sources report goes wrong together, so only the key can vouch for it.
            chosen.append(sourced)
        else:
            chosen += [*ranked[:_PER_COLUMN], *doubles.get(column, [])]
    return tuple(chosen)


def _source_worth(dependency: Dependency) -> float:
    return dependency.source_effect * dependency.coverage**4


class _Search:
    def __init__(self, codes: Ints) -> None:
        self._codes = np.ascontiguousarray(codes, dtype=np.int16 if len(codes) < 2**15 else None)
        self._columns = np.ascontiguousarray(self._codes.T)
        self._most_pairs = int(np.clip(_COMPARISONS / codes.shape[1] ** 2, 150, 3000))
        counts = [np.bincount(column[column >= 0]) for column in self._columns]
        self._sizes = np.array([len(each) for each in counts])
        self._chance = np.array([c @ (c - 1) / max(c.sum() * (c.sum() - 1), 1) for c in counts])
        self._agreement: dict[int, Floats] = {}

    def determined_by(self, keys: tuple[int, ...]) -> list[Dependency]:
        key = self._columns[keys[0]]
        if len(keys) == 2:
            key, other = key[:_PAIRED_ROWS], self._columns[keys[1], :_PAIRED_ROWS]
            key = np.where((key < 0) | (other < 0), -1, key.astype(np.int32) << 15 | other)
        order = np.argsort(key, kind="stable")
        ordered = key[order]
        shared = (ordered[1:] == ordered[:-1]) & (ordered[1:] >= 0)
        pairs = np.flatnonzero(shared)
        if len(pairs) < 6 or self._sizes[keys[0]] < 2:
            return []
        coverage = (np.append(shared, False) | np.append(False, shared)).mean()
        pairs = pairs[:: -(-len(pairs) // self._most_pairs)]
        left, right = self._codes[order[pairs]], self._codes[order[pairs + 1]]
        filled = (left | right) >= 0
        trials = np.maximum(filled.sum(axis=0, dtype=np.int16), 1).astype(np.float64)
        strength = ((left == right) & filled).sum(axis=0, dtype=np.int16) / trials
        if len(keys) == 1:
            self._agreement[keys[0]] = strength
        margin = 2 * np.sqrt((strength * (1 - strength) + 0.5 / trials) / trials)
        room = np.maximum(1 - self._chance, 1e-3)
        lift = (strength - self._chance) / room
        sure = (lift - margin / room >= _LEAST_LIFT) & (trials >= 6)
        sure[list(keys)] = False
        return [
            Dependency(keys, int(column), strength[column], lift[column], coverage)
            for column in np.flatnonzero(sure)
        ]

    def two_column(self, singles: list[list[Dependency]]) -> dict[int, list[Dependency]]:
        """For each column, the best pair of keys that does far better than any single key."""
        best = [max((d.lift for d in found if d.coverage > 0.7), default=0) for found in singles]
        repeating = np.flatnonzero((self._sizes > 1) & (self._sizes <= len(self._codes) / 3))
        candidates = sorted(repeating.tolist(), key=lambda key: self._sizes[key])[:_PAIRED_COLUMNS]
        doubles: dict[int, list[Dependency]] = {}
        nested = {(*d.keys, d.column) for found in singles for d in found if d.lift > 0.85}
        for keys in combinations(candidates, 2):
            if keys in nested or keys[::-1] in nested:
                continue
            for found in self.determined_by(keys):
                gains = 1 - found.lift < min(0.4 * (0.98 - best[found.column]), 0.35)
                rivals = doubles.get(found.column, [])
                if gains and found.coverage > 0.3:
                    doubles[found.column] = [max([*rivals, found], key=self._merit)]
        return doubles

    def _merit(self, dependency: Dependency) -> float:
        """Of two pairs of keys that do about as well, the one with fewer values is the rule."""
        return float(dependency.worth - 0.01 * np.log(self._sizes[list(dependency.keys)]).sum())

    def with_source(self, dependency: Dependency) -> Dependency:
        (key,) = dependency.keys
        rows = np.flatnonzero(self._columns[key] >= 0)
        if dependency.strength > 0.95 or len(rows) < 3 * self._sizes[key]:
            return dependency
        # A source is spread over the keys: rows that share a key seldom share one.
        clustering = self._agreement[key] - self._chance
        fits = (self._sizes > 2) & (self._sizes <= min(_MOST_SOURCES, len(rows) / 8))
        fits &= clustering < 0.02
        fits[dependency.column] = False
        candidates = sorted(np.flatnonzero(fits).tolist(), key=lambda each: clustering[each])
        if not candidates:
            return dependency
        groups = self._columns[key, rows].astype(np.intp)
        dissent = _dissent(groups, self._columns[dependency.column, rows])
        effects = {
            source: _explained(dissent, self._columns[source, rows] + 1)
            for source in candidates[:_SOURCE_CANDIDATES]
        }
        source = max(effects, key=lambda each: effects[each])
        if effects[source] < 0.05:
            return dependency
        if self._has_an_excuse(source, dependency, dissent, rows, effects[source]):
            return dependency
        reports = np.unique(groups << 16 | (self._columns[source, rows] + 1), return_counts=True)[1]
        once = np.sum(reports == 1) / len(rows)
        if once < 0.7:
            return dependency
        return replace(dependency, source=source, source_effect=effects[source], reports_once=once)

    def _has_an_excuse(
        self, source: int, dependency: Dependency, dissent: Floats, rows: Ints, effect: float
    ) -> bool:
        """Whether the dissent goes with a trait of the sources, such as their state.

        Those rows then describe other things, and are not rival reports on one.
        """
        if source not in self._agreement:
            return False
        traits = (self._agreement[source] > 0.85) & (self._sizes > 1)
        traits &= self._sizes < self._sizes[source] / 3
        traits[dependency.column] = False
        return any(
            _explained(dissent, self._columns[trait, rows] + 1) > 0.7 * effect
            for trait in np.flatnonzero(traits)
        )


def _dissent(groups: Ints, values: Ints) -> Floats:
    """1 where a row's value is not the commonest filled one in its group."""
    _, pair, counts = np.unique(
        groups << 16 | (values + 1), return_inverse=True, return_counts=True
    )
    votes = counts[pair] * (values >= 0)
    most = np.zeros(groups.max() + 1, np.intp)
    np.maximum.at(most, groups, votes)
    return (votes < most[groups]).astype(np.float64)


def _explained(dissent: Floats, sources: Ints) -> float:
    """The share of the variance that lies between sources, less a margin for chance."""
    rows = np.bincount(sources)
    gaps = np.bincount(sources, dissent - dissent.mean())
    between = np.sum(gaps**2 / np.maximum(rows, 1)) / max(dissent.var() * len(dissent), 1e-9)
    return float(between - (len(rows) + 4 * np.sqrt(2 * len(rows))) / len(dissent))
