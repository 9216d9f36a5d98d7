"""The default classifier: a prior, then a label-aware model that reads the fit to the labels."""

from functools import cached_property

import numpy as np

from cellsift.batch import Batch
from cellsift.classification.base_rates import BaseRates
from cellsift.classification.cases import TRAIT, Cases, build_cases
from cellsift.classification.classifier import UNKNOWN, WRONG, Examples
from cellsift.classification.label_evidence import LABEL_AWARE_FEATURES, LabelEvidence
from cellsift.classification.overrides import Overrides, column_excess
from cellsift.classification.prior import assess
from cellsift.classification.strata import Strata
from cellsift.networks import load_network
from cellsift.representation.evidence import Peers
from cellsift.signs import has_a_case
from cellsift.support.arrays import Floats, Hashes, Ints, Mask, sigmoid

_SAMPLED_CELLS = 200
_CASES_AT_ONCE = 8192
_UNFOUNDED = 0.3
"""With no labels, the most for a cell that has nothing to be said against it."""
_FEWEST_FOR_A_FAULT = 3
_ODD_ROW = 1.5
"""A row with this many more suspect cells than usual has all its cells looked at again."""


def suspect_rows(reference: Batch) -> Floats:
    """Each row's weight in the draw of a pool: mostly its cells' shares of their columns' doubt."""
    violations = [
        each.context.get("violation", np.zeros(len(each.codes))) for each in reference.columns
    ]
    priors = np.maximum(assess(reference).probabilities, violations)
    return (priors / (priors.sum(axis=1, keepdims=True) + 3)).mean(axis=0) + 0.3 / priors.shape[1]


class PretrainedClassifier:
    def __init__(self, reference: Batch, pool: Ints, seed: int) -> None:
        self.reference, self.pool, self._seed = reference, pool, seed
        self.base_rates = BaseRates(assess(reference))
        self.excess = column_excess(assess(reference), self.base_rates)
        self._samples: dict[int, Hashes] = {}

    def cases(self, batch: Batch, rows: Ints) -> Cases:
        """Every cell of these rows, column by column."""
        assessment, columns = assess(batch), range(batch.cells.width)
        return Cases.join([build_cases(assessment, self.base_rates, at, rows) for at in columns])

    @cached_property
    def pool_cases(self) -> Cases:
        return self.cases(self.reference, self.pool)

    @cached_property
    def strata(self) -> Strata:
        stands_for = np.ones(len(self.pool))
        if len(self.pool) < self.reference.cells.height:
            weights = suspect_rows(self.reference)
            stands_for = np.maximum(weights.sum() / weights[self.pool] / len(self.pool), 1)
        return Strata(self.pool_cases, stands_for, self._seed)

    def _sample(self, at: int) -> Hashes:
        """The traits of some of a column's cells, drawn at random."""
        if at not in self._samples:
            rows = np.random.default_rng(self._seed).permutation(self.reference.cells.height)
            cases = build_cases(assess(self.reference), self.base_rates, at, rows[:_SAMPLED_CELLS])
            self._samples[at] = cases.traits
        return self._samples[at]

    def pool_cells(self, rows: Ints) -> Ints:
        """Where the cells of these pool rows stand in `pool_cases`, columns by rows."""
        return np.arange(self.reference.cells.width)[:, None] * len(self.pool) + rows

    def learn(self, examples: Examples) -> "PretrainedJudge":
        pooled, peers = len(examples.pooled), self.reference.peers
        if not len(examples.verdicts):
            none = build_cases(assess(self.reference), self.base_rates, 0, examples.pooled)
            label_evidence = LabelEvidence(
                none, np.empty(0, np.bool_), none.priors, self._sample, peers
            )
            return PretrainedJudge(self, label_evidence, examples.pooled)
        pool_cells = self.pool_cells(examples.pooled).ravel()
        parts = [self.pool_cases.take(pool_cells)]
        if examples.others:
            parts.append(self.cases(examples.others, np.arange(examples.others.cells.height)))

        def by_case(by_row: np.ndarray) -> np.ndarray:
            return np.append(by_row[:pooled].T, by_row[pooled:].T)

        verdicts = by_case(examples.verdicts)
        # With so few labels, full inverse propensities would let one row outvote the rest.
        tempered = np.clip(examples.weights, 0.25, 4) ** 0.25
        weights = by_case(np.broadcast_to(tempered[:, None], examples.verdicts.shape))
        cases = Cases.join(parts)

        def judge(is_known: Mask, inquirer: PretrainedJudge | None = None) -> PretrainedJudge:
            known = np.flatnonzero(is_known)
            labelled, wrong = cases.take(known), verdicts[known] == WRONG
            evidence = LabelEvidence(labelled, wrong, weights[known], self._sample, peers)
            return PretrainedJudge(
                self, evidence, pool_cells[known[known < len(pool_cells)]], inquirer
            )

        whole = judge(verdicts != UNKNOWN)
        facts = _lone_facts(cases, verdicts == WRONG, by_case(examples.corrected))
        return judge((verdicts != UNKNOWN) & ~facts, whole) if facts.any() else whole


class PretrainedJudge:
    def __init__(
        self,
        classifier: PretrainedClassifier,
        label_evidence: LabelEvidence,
        settled: Ints,
        inquirer: "PretrainedJudge | None" = None,
    ) -> None:
        """`inquirer` also knows the lone facts, and so asks whether they are part of a fault."""
        self._inquirer = inquirer
        self.classifier, self.label_evidence, self._settled = classifier, label_evidence, settled
        self._overrides = Overrides(classifier.excess, label_evidence)

    def predict(self, batch: Batch, only: int | None = None) -> Floats:
        assessment, base_rates = assess(batch), self.classifier.base_rates
        probabilities = assessment.probabilities.copy()
        suspect = assessment.logits > assessment.plainly_right
        suspect |= assessment.row_totals > base_rates.row_total + _ODD_ROW
        suspect[[*self.label_evidence.fits, *self.label_evidence.votes(batch.peers)]] = True
        for at, marks in enumerate(suspect):
            rows = np.flatnonzero(marks | batch.columns[at].exceeds({"violation": 0}))
            rows = rows if only is None else rows[rows == only]
            if not len(rows):
                continue
            blamed = _takes_the_blame(batch, at, self.classifier.excess)
            for start in range(0, len(rows), _CASES_AT_ONCE):
                some = rows[start : start + _CASES_AT_ONCE]
                cases = build_cases(assessment, base_rates, at, some)
                probabilities[at, some] = self._score(cases, batch.peers, blamed[some])
            if not len(self.label_evidence.labelled):
                likely = rows[probabilities[at, rows] > _UNFOUNDED]
                probabilities[at, likely[~has_a_case(batch, at, likely)]] = _UNFOUNDED
        return probabilities.T

    def gains(self) -> Floats:
        if self._inquirer:
            return self._inquirer.gains()
        strata = self.classifier.strata
        cases, peers = strata.representatives, self.classifier.reference.peers
        return strata.gains(self._score(cases, peers, np.ones(len(cases), np.bool_)), self._settled)

    def _score(self, cases: Cases, peers: Peers, blamed: Mask) -> Floats:
        network = load_network("label_aware", LABEL_AWARE_FEATURES)
        features = self.label_evidence.features(cases, peers)
        logits = network.run(features)[:, -1]
        if not len(self.label_evidence.labelled):
            # With no labels the two networks are equals, and their mean is steadier than either.
            logits = (logits + cases.feature("prior")) / 2
        return sigmoid(self._overrides.apply(logits, cases, features, blamed))


def _lone_facts(cases: Cases, wrong: Mask, corrected: Mask) -> Mask:
    """Corrections of cells that looked right, in a column with too few errors to show a fault.

    Each is a fact about its own row. If it is a change of form, the repairer passes that on.
    """
    # A gap says nothing of its own, so each that was filled counts.
    values = cases.traits[TRAIT["value"]] + np.arange(len(cases), dtype=np.uint64) * (
        cases.feature("is_empty") > 0
    )
    pairs = np.column_stack([cases.columns.astype(np.uint64), values])
    columns = np.unique(pairs[wrong], axis=0)[:, 0].astype(np.intp)
    errors = np.bincount(columns, minlength=cases.columns.max() + 1)[cases.columns]
    return corrected & (cases.suspicions < 0.5) & (errors < _FEWEST_FOR_A_FAULT)


def _takes_the_blame(batch: Batch, at: int, excess: Floats) -> Mask:
    """Not where a rule that it breaks reads another cell that is wrong, and looks more so."""
    logits, headers = assess(batch).logits, batch.evidence.profile.headers
    blamed, column = np.ones(batch.cells.height, np.bool_), batch.columns[at]
    for each in batch.violations[at]:
        rows = each.rows[each.strengths >= column.context["violation"][each.rows]]
        for other in map(headers.index, each.rule.keys):
            is_wrong = logits[other, rows] > excess[other]
            is_wrong |= batch.columns[other].some(rows)["violation"] >= 0.5
            blamed[rows[is_wrong & (logits[other, rows] > logits[at, rows])]] = False
    return blamed
