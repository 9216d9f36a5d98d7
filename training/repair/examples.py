"""The candidates of many wrong cells as arrays, with what the truth says about each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cellsift.repair.cases import Case
from training.repair.trials import Trial


@dataclass(frozen=True)
class Examples:
    names: tuple[str, ...]
    features: np.ndarray
    """Features by candidates, ordered by cell."""
    cell: np.ndarray
    """Each candidate's cell, numbered from 0."""
    is_truth: np.ndarray


def examples_from(trials: Iterable[Trial]) -> Examples:
    parts = [part for part in map(_examples, trials) if part]
    offsets = np.cumsum([0, *(part.cell[-1] + 1 for part in parts)])
    return Examples(
        parts[0].names,
        np.hstack([part.features for part in parts]),
        np.concatenate([part.cell + at for part, at in zip(parts, offsets, strict=False)]),
        np.concatenate([part.is_truth for part in parts]),
    )


def _examples(trial: Trial) -> Examples | None:
    suspects, truths = trial.suspects, np.array(trial.truths, object)
    cases = list(map(Case._make, trial.repairer.cases(suspects, trial.cells)))
    candidates, features = trial.repairer.evidence(cases)
    if not features:
        return None
    cell = np.unique(candidates.case, return_inverse=True)[1]
    return Examples(
        tuple(features),
        np.array(list(features.values()), np.float32),
        cell,
        truths[candidates.case] == np.array(candidates.text, object),
    )
