"""Training samples for the two networks, drawn from episodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cellsift.classification.classifier import UNKNOWN
from cellsift.classification.label_evidence import LABEL_AWARE_FEATURES
from cellsift.classification.pretrained import PretrainedClassifier, PretrainedJudge
from cellsift.classification.prior import CONTEXT_FEATURES, alarmed
from cellsift.representation.signals import VALUE_FEATURES
from cellsift.support.arrays import Floats, Ints, Mask
from training.detector.episodes import Episode, episodes

_PRIOR_CELLS = 650
_LABEL_AWARE_CELLS = 260


@dataclass(frozen=True, eq=False)
class Samples:
    features: Floats
    wrong: Mask
    weights: Floats

    @staticmethod
    def join(parts: "Sequence[Samples]") -> "Samples":
        return Samples(*(np.concatenate([vars(p)[name] for p in parts]) for name in vars(parts[0])))


def _seen_by_prior(corpus: Sequence[Path]) -> list[Path]:
    """The rest show the label-aware model how the prior fares on a table that is new to it."""
    return [path for at, path in enumerate(corpus) if at // 5 % 4]


def _pick(interest: Floats, wanted: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Cells drawn by their interest, with the weights that undo that preference."""
    chances = np.minimum(interest * wanted / max(interest.sum(), 1e-9), 1)
    chosen = np.flatnonzero(rng.random(len(chances)) < chances)
    return chosen, 1 / chances[chosen]


def prior_samples(corpus: Sequence[Path], seed: int) -> Samples:
    rng, parts = np.random.default_rng(seed), []
    for episode in episodes(_seen_by_prior(corpus), seed, systematic_share=0.1):
        batch = episode.pipeline.reference
        interest = episode.wrong / (episode.wrong.mean() + 0.01) * 0.7 + 0.3
        for at, column in enumerate(batch.columns):
            rare = column.readings["value_rarity"] < np.log(0.1)
            odd = column.readings["shape_rarity"] < np.log(0.05)
            lone = column.readings["lone_trigrams"] > 0
            interest[at] += (4 * rare + 6 * odd + lone)[column.codes] + 4 * alarmed(column)
            interest[at] += 4 * column.readings["is_empty"][column.codes]
        interest[episode.systematic] = 0
        cells, weights = _pick(interest.ravel(), _PRIOR_CELLS, rng)
        columns, rows = np.divmod(cells, batch.cells.height)
        for at, column in enumerate(batch.columns):
            some = rows[columns == at]
            features = [
                column.some(some).matrix((*VALUE_FEATURES, *CONTEXT_FEATURES)).T,
                np.tile(batch.evidence.column_features[at], (len(some), 1)),
            ]
            scaled = weights[columns == at] * episode.weight
            parts.append(
                Samples(np.hstack(features).astype(np.float16), episode.wrong[at, some], scaled)
            )
    return Samples.join(parts)


def label_aware_samples(corpus: Sequence[Path], seed: int) -> Samples:
    rng = np.random.default_rng(seed)
    unseen = [path for path in corpus if path not in _seen_by_prior(corpus)]
    found = episodes([*corpus, *unseen * 2], seed, systematic_share=0.4)
    return Samples.join([part for episode in found for part in _label(episode, rng)])


def _label(episode: Episode, rng: np.random.Generator) -> list[Samples]:
    """Play a user who labels rows, now and then carelessly or in part; stop at a few budgets."""
    pipeline = episode.pipeline
    classifier = pipeline.classifier
    assert isinstance(classifier, PretrainedClassifier)
    cases, truth = classifier.pool_cases, episode.wrong[:, classifier.pool]
    answers = truth.astype(np.int8)
    if rng.random() < 0.15:
        answers ^= rng.random(truth.shape) < rng.uniform(0.01, 0.07)
    if rng.random() < 0.08:
        answers[rng.random(truth.shape) < rng.uniform(0.3, 0.9)] = UNKNOWN
    budgets = [0, *(int(rng.integers(*span)) for span in ((1, 6), (4, 13), (12, 26)))]
    budgets += [int(rng.integers(26, 70))] * (rng.random() < 0.25)
    asked = _questions(classifier, min(max(budgets), truth.shape[1] - 1), rng)
    parts = []
    for budget in budgets:
        rows = asked[:budget]
        judge = pipeline.learn({int(classifier.pool[row]): answers[:, row] for row in rows})
        assert isinstance(judge, PretrainedJudge)
        interest = (truth / (truth.mean() + 0.01) * 0.5 + 0.3).ravel() + 10 * cases.suspicions**0.7
        interest += np.isin(cases.columns, [*judge.label_evidence.fits])
        interest[classifier.pool_cells(np.array(rows, np.intp))] = 0
        if not budget:
            interest[episode.systematic[cases.columns]] = 0
        cells, weights = _pick(interest, _LABEL_AWARE_CELLS, rng)
        features = np.zeros((len(cells), len(LABEL_AWARE_FEATURES)), np.float16)
        measured = judge.label_evidence.features(cases.take(cells), pipeline.peers)
        features[:, : len(measured)] = measured.T
        parts.append(Samples(features, truth.ravel()[cells], weights * episode.weight))
    return parts


def _questions(classifier: PretrainedClassifier, count: int, rng: np.random.Generator) -> list[int]:
    """The rows that the sampler would ask for if it had only the prior, or rows at random."""
    if rng.random() < 0.15:
        return rng.permutation(len(classifier.pool))[:count].tolist()
    chances = np.clip(classifier.strata.representatives.suspicions, 0.015, 0.97)
    asked: list[int] = []
    for _ in range(count):
        settled = classifier.pool_cells(np.array(asked, np.intp)).ravel()
        gains = classifier.strata.gains(chances, settled) * rng.uniform(
            0.9, 1, len(classifier.pool)
        )
        gains[asked] = -1
        asked.append(int(gains.argmax()))
    return asked
