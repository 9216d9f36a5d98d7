"""The one pipeline: group, represent, sample, classify, each by the strategy that a method names.

Columns are known by position here, under the names "0", "1" and so on.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import polars as pl

from cellsift.batch import Batch
from cellsift.checks.determines import Determines
from cellsift.checks.rule import Rule, ValueRule, Violations
from cellsift.checks.running import find_rules, table_violations, value_violations
from cellsift.checks.unique import Unique
from cellsift.classification.cases import TRAIT
from cellsift.classification.classifier import UNKNOWN, Classifier, Examples, Judge
from cellsift.classification.pretrained import PretrainedClassifier, suspect_rows
from cellsift.grouping.correlation import related_columns
from cellsift.method import CORRELATIONS, Method
from cellsift.profile.table import TableProfile
from cellsift.representation.evidence import Evidence, Peers
from cellsift.sampling.expected_gain import ExpectedGainSampler, pattern_clusters
from cellsift.sampling.pool import Pool, Sampler
from cellsift.sampling.propensity import inverse_propensities
from cellsift.support.arrays import Floats, Ints
from cellsift.support.progress import report
from cellsift.support.threads import in_threads

if TYPE_CHECKING:
    from cellsift.representation.joint.representation import JointRepresentation

Outcome = TypeVar("Outcome")
Verdicts = Mapping[int, Ints]
"""For each labelled row of the table, a verdict on each column."""

REFERENCE_ROWS = 20_000
_POOL_ROWS = 3000
_BATCH_CELLS = 600_000
_FEWEST_ROWS = 1000


def draw_reference(height: int, width: int, seed: int) -> Ints:
    """The rows that statistics are learned from: all of a small table, a sample of a large one."""
    return _draw(height, min(REFERENCE_ROWS, max(_BATCH_CELLS // width, _FEWEST_ROWS)), seed)


def _draw(height: int, most: int, seed: int) -> Ints:
    if height <= most:
        return np.arange(height)
    return np.sort(np.random.default_rng(seed).choice(height, most, replace=False))


class Pipeline:
    """Everything that is learned from a table without labels."""

    def __init__(
        self,
        table: pl.DataFrame,
        headers: Sequence[str],
        reference_rows: Ints,
        method: Method,
        seed: int,
        table_rows: int | None = None,
        unique_shares: Mapping[int, float] | None = None,
        switched_off: Callable[[Rule], bool] = lambda rule: False,
    ) -> None:
        self.table, self.method, self.seed = table, method, seed
        reference = table if len(reference_rows) == table.height else table[reference_rows]
        report("Learning the columns")
        self._groups = _group(reference, method, seed)
        related = {int(name): [*map(int, others)] for name, others in self._groups.items()}
        profile = TableProfile(reference, headers, table_rows, seed, unique_shares, related)
        self.profile = profile
        self.rules = [rule for rule in find_rules(profile) if not switched_off(rule)]
        dependencies = profile.dependencies if "dependencies" in method.grouping else ()
        kept = [each for each in dependencies if not switched_off(Determines.of(profile, each))]
        unique = {rule.column.at for rule in self.rules if isinstance(rule, Unique)}
        self.evidence = Evidence(
            profile, kept, [key for key in profile.keys if key.column in unique]
        )
        self._joint = self._build_joint(reference) if method.joint else None
        report("Comparing rows that share a key")
        self.peers = self.evidence.own_peers(table)
        own_rules = (rule for rule in self.rules if not rule.compares_batches)
        self._table_violations = table_violations(own_rules, table)
        self.reference = self._own_batch(reference, reference_rows)
        self._reference_rows = reference_rows
        self._others: tuple[list[int], Batch | None] = [], None

    def _batch(
        self,
        cells: pl.DataFrame,
        peers: Peers,
        rules: Sequence[Rule],
        rows: Ints,
        found: Sequence[Violations],
    ) -> Batch:
        """`cells` are these `rows` of a table, in which all but `rules` have `found` violations."""
        embed = self._joint.cell_vectors if self._joint else None
        return Batch(
            cells, self.evidence, peers, rules, [each.among(rows) for each in found], embed
        )

    def _own_batch(self, cells: pl.DataFrame, rows: Ints) -> Batch:
        return self._batch(cells, self.peers, self.rules, rows, self._table_violations)

    def _value_violations(self, cells: pl.DataFrame) -> list[Violations]:
        rules: dict[int, list[ValueRule]] = defaultdict(list)
        for rule in self.rules:
            if isinstance(rule, ValueRule):
                rules[rule.column.at].append(rule)
        known = self.reference.violations

        def judge(at: int) -> list[Violations]:
            return value_violations(rules[at], cells.to_series(at), known[at])

        return [*chain(*in_threads(judge, [*rules], cells.height))]

    def over_batches(
        self,
        cells: pl.DataFrame,
        peers: Peers,
        work: Callable[[Batch, int], Outcome],
        violations: Sequence[Violations] | None = None,
    ) -> Iterator[Outcome]:
        """Apply `work` to each batch of `cells`, with the position of the batch's first row.

        `violations` are those of the rules that need a whole table, where `cells` is part of one.
        """
        if cells is self.reference.cells and peers is self.peers:
            yield work(self.reference, 0)
            return
        size = max(_BATCH_CELLS // cells.width, _FEWEST_ROWS // 4)
        if self._joint:
            from cellsift.representation.joint.representation import BATCH_ROWS

            size = min(size, BATCH_ROWS)

        if violations is None:
            is_own = cells is self.table
            violations = self._table_violations if is_own else table_violations(self.rules, cells)

        report("Checking values")
        found = [*violations, *self._value_violations(cells)]
        row_rules = [rule for rule in self.rules if not isinstance(rule, ValueRule)]

        def run(start: int) -> Outcome:
            some = cells.slice(start, size)
            rows = start + np.arange(some.height)
            return work(self._batch(some, peers, row_rules, rows, found), start)

        starts = range(0, cells.height, size)
        # The embedding models bring threads of their own.
        outcomes = in_threads(run, starts, 0 if self._joint else cells.height)
        for start, outcome in zip(starts, outcomes, strict=True):
            report("Judging rows", min(start + size, cells.height), cells.height)
            yield outcome

    @cached_property
    def classifier(self) -> Classifier:
        if self.method.classifier == "pretrained":
            return self._pretrained
        from cellsift.classification.embedded import EmbeddedClassifier

        return EmbeddedClassifier(self.reference, self._pool, self.seed)

    def learn(self, verdicts: Verdicts, corrected: Collection[tuple[int, int]] = ()) -> Judge:
        """`corrected` holds the row and column of each cell that was given its right value."""
        rows = np.array(sorted(verdicts), np.intp)
        inside = np.isin(rows, self._pool_rows)
        pooled, outside = np.searchsorted(self._pool_rows, rows[inside]), rows[~inside].tolist()
        if outside != self._others[0]:
            self._others = (
                outside,
                self._own_batch(self.table[outside], rows[~inside]) if outside else None,
            )
        weights: Floats = np.ones(len(rows))
        if self.method.propensity and len(pooled):
            clusters = self.pool.clusters
            strays = np.full(len(outside), -1)
            weights = inverse_propensities(clusters, np.append(clusters[pooled], strays))
        ordered = [*rows[inside].tolist(), *outside]
        matrix = np.array([verdicts[row] for row in ordered], np.int8).reshape(-1, self.table.width)
        marks, places = (
            np.zeros(matrix.shape, np.bool_),
            {row: at for at, row in enumerate(ordered)},
        )
        for row, column in corrected:
            marks[places[row], column] = True
        return self.classifier.learn(Examples(pooled, self._others[1], matrix, weights, marks))

    def choose(
        self, verdicts: Verdicts, skipped: Collection[int], judge: Callable[[], Judge]
    ) -> int | None:
        """The row of the table to ask about next."""
        done = [row for row, verdict in verdicts.items() if UNKNOWN not in verdict]
        closed = np.array([*done, *skipped], np.intp)
        candidates = ~np.isin(self._pool_rows, closed)
        if not candidates.any():
            rest = np.setdiff1d(np.arange(min(len(closed) + 1, self.table.height)), closed)
            return int(rest[0]) if len(rest) else None
        labelled = np.isin(self._pool_rows, done)
        chosen = self._sampler.choose(labelled, candidates, lambda: judge().gains())
        return int(self._pool_rows[chosen])

    def locate(self, row: int) -> tuple[Batch, int]:
        """A batch that holds this row of the table, and the row's position in it."""
        if self.reference.cells is self.table:
            return self.reference, row
        place = int(np.searchsorted(self._pool_rows, row))
        if place < len(self._pool) and self._pool_rows[place] == row:
            return self.reference, int(self._pool[place])
        return self._own_batch(self.table.slice(row, 1), np.array([row])), 0

    @cached_property
    def pool(self) -> Pool:
        cells = self.reference.cells[self._pool]
        if self.method.clustering == "none" and self.method.sampling == "expected_gain":
            return Pool(cells, np.empty((cells.height, 0)), np.zeros(cells.height, np.intp))
        parts = [self._joint.row_vectors(self.reference.cells)[self._pool]] if self._joint else []
        if "evidence" in self.method.representation:
            cases = self._pretrained.pool_cases
            priors = cases.suspicions.reshape(cells.width, -1)
            parts.append(priors.T)
        vectors = np.hstack(parts)
        if self.method.clustering == "patterns":
            oddities = cases.traits[TRAIT["oddity"]].reshape(priors.shape)
            return Pool(cells, vectors, pattern_clusters(priors, oddities))
        from cellsift.sampling.clustering import cluster

        return Pool(cells, vectors, cluster(vectors, self.method.clustering, self.seed))

    @cached_property
    def _pretrained(self) -> PretrainedClassifier:
        return PretrainedClassifier(self.reference, self._pool, self.seed)

    @cached_property
    def _sampler(self) -> Sampler:
        if self.method.sampling == "expected_gain":
            return ExpectedGainSampler(self.pool, self.seed)
        from cellsift.sampling.published import build_sampler

        return build_sampler(self.pool, self.method, self.seed)

    @cached_property
    def _pool_rows(self) -> Ints:
        return self._reference_rows[self._pool]

    @cached_property
    def _pool(self) -> Ints:
        """The reference rows that may be asked about."""
        height, width = self.reference.cells.shape
        size = min(_POOL_ROWS, max(_BATCH_CELLS // 4 // width, 100))
        if height <= size or self.method.classifier != "pretrained":
            return _draw(height, size, self.seed)
        # An even draw from a large table would hold hardly any of its rarer faults.
        weights = suspect_rows(self.reference)
        waits = np.random.default_rng(self.seed).exponential(1 / weights)
        return np.sort(np.argpartition(waits, size)[:size])

    def _build_joint(self, reference: pl.DataFrame) -> "JointRepresentation":
        from cellsift.representation.joint.representation import JointRepresentation

        return JointRepresentation(reference, self._groups, self.method, self.seed)


def _group(reference: pl.DataFrame, method: Method, seed: int) -> dict[str, tuple[str, ...]]:
    groups: dict[str, tuple[str, ...]] = dict.fromkeys(reference.columns, ())
    for measure in (name for name in method.grouping if name in CORRELATIONS):
        for name, others in related_columns(reference, measure, seed).items():
            groups[name] = tuple(dict.fromkeys((*groups[name], *others)))
    return groups
