"""A small pretrained network that shares belief among a cell's candidates and "none of them"."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from cellsift.repair.evidence import Features
from cellsift.support.arrays import Floats, Ints

RANKER_PATH = Path(__file__).parents[1] / "weights" / "repair.json"
_BLOCK = 8192


@dataclass(frozen=True)
class Ranker:
    features: list[str]
    layers: list[tuple[Floats, Floats]]

    def chances(self, features: Features, case: Ints) -> Floats:
        """For each candidate, the probability that it is right, given that the cell is wrong."""
        scores = np.empty(len(case))
        for start in range(0, len(case), _BLOCK):
            block = slice(start, start + _BLOCK)
            signal = np.array([features[name][block] for name in self.features], float)
            for weights, bias in self.layers[:-1]:
                signal = np.maximum(weights @ signal + bias[:, None], 0)
            weights, bias = self.layers[-1]
            scores[block] = weights[0] @ signal + bias
        odds = np.exp(np.minimum(scores, 30))
        return odds / (1 + np.bincount(case, odds))[case]


@cache
def load_ranker() -> Ranker:
    saved = json.loads(RANKER_PATH.read_text(encoding="utf-8"))
    layers = [(np.array(layer["weights"]), np.array(layer["bias"])) for layer in saved["layers"]]
    return Ranker(saved["features"], layers)
