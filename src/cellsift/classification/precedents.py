"""How the labelled cells that share a trait with a cell were judged."""

import numpy as np

from cellsift.classification.cases import TRAIT, Cases
from cellsift.support.arrays import Floats, Hashes, Mask
from cellsift.support.hashing import Totals, combine

_IN_COLUMN = (
    *("any", "value", "pattern", "shape", "outline", "symbols", "suffix", "prefix"),
    *("band", "oddity", "group", "claim", "source", "witness", "breach", "rule"),
)
_IN_TABLE = ("any", "value", "odd_character", "band", "oddity", "source")
_COUNTS = ("wrong", "right", "surprisingly_wrong", "surprisingly_right")
_SCOPES = (*_IN_COLUMN, *(f"table_{name}" for name in _IN_TABLE))
PRECEDENT_FEATURES = tuple(f"{scope}_{count}" for scope in _SCOPES for count in _COUNTS)

_TRAITS = [TRAIT[name] for name in (*_IN_COLUMN, *_IN_TABLE)]
_MOST = 40
"""Counts are capped near the most that the model met in training."""


class Precedents:
    def __init__(self, labelled: Cases, wrong: Mask) -> None:
        priors = labelled.priors
        counts = np.column_stack([wrong, ~wrong, wrong * (1 - priors), ~wrong * priors])
        present = labelled.traits[_TRAITS].ravel() != 0
        keys = _keys(labelled).ravel()[present]
        self._totals = Totals(keys, np.tile(counts, (len(_TRAITS), 1))[present])
        self._features = np.log1p(np.minimum(self._totals.sums, _MOST)).T.copy()

    def measure(self, cases: Cases) -> Floats:
        """`PRECEDENT_FEATURES` by cases."""
        places = self._totals.index.find(_keys(cases).ravel()).reshape(len(_TRAITS), -1)
        features = np.empty((len(_TRAITS), len(_COUNTS), len(cases)), np.float32)
        for count, table in enumerate(self._features):
            features[:, count] = table.take(places)
        return features.reshape(len(PRECEDENT_FEATURES), -1)


def _keys(cases: Cases) -> Hashes:
    scopes = np.tile(np.arange(len(_TRAITS))[:, None], len(cases))
    scopes[: len(_IN_COLUMN)] += len(_TRAITS) * (cases.columns + 1)
    return combine(cases.traits[_TRAITS], scopes)
