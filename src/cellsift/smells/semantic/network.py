"""The pretrained networks, in NumPy. `training/smells` builds their weights.

Each has false alarms of its own on real tables, so several are run at once and averaged: the first
axis of every array here is the network.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from cellsift.smells.semantic.features import Description, describe_pair
from cellsift.support.arrays import Floats, Ints, sigmoid

WEIGHTS = Path(__file__).with_name("weights.npz")
BAGS = ("header", "words", "shapes")


def look_up(vocabulary: Ints, bags: Sequence[list[int]]) -> tuple[Ints, Ints, Floats]:
    """For each known token: its row in the vocabulary, its bag, and its weight in the bag."""
    sizes = np.array([len(bag) for bag in bags])
    tokens = np.fromiter(chain(*bags), np.uint32, sizes.sum())
    owners = np.repeat(np.arange(len(bags)), sizes)
    rows = np.searchsorted(vocabulary, tokens) % len(vocabulary)
    known = vocabulary[rows] == tokens
    return rows[known], owners[known], sizes[owners[known]].astype(np.float32) ** -0.5


@dataclass(frozen=True, eq=False)
class Reading:
    """What the network makes of one table's columns."""

    descriptions: Sequence[Description]
    roles: Floats
    """Columns by `ROLES`; each row sums to 1."""
    summaries: Floats

    def links(self, pairs: Sequence[tuple[int, int]]) -> Floats:
        """For pairs of parts, each in writing order, the chance that they are of one whole."""
        signs = [describe_pair(self.descriptions[a], self.descriptions[b], b - a) for a, b in pairs]
        first, second = (self.summaries[:, side] for side in np.array(pairs).T)
        inputs = _beside(first, second, first * second, np.array(signs, np.float32))
        return sigmoid(_layer("link", _relu(_layer("pair", inputs)))[..., 0]).mean(axis=0)


def read_columns(descriptions: Sequence[Description]) -> Reading:
    """Judge each column alone, then again in the light of its neighbours and of the whole table."""
    bags = [_embed(bag, [d.tokens[at] for d in descriptions]) for at, bag in enumerate(BAGS)]
    measures = np.array([description.measures for description in descriptions], np.float32)
    hidden = _relu(_layer("deep", _relu(_layer("input", _beside(*bags, measures)))))
    logits = _layer("alone", hidden)
    alone = _softmax(logits)
    padded = np.pad(alone, ((0, 0), (1, 1), (0, 0)))
    neighbours = np.maximum(padded[:, :-2], padded[:, 2:])
    ranked = np.sort(padded, axis=1)
    elsewhere = np.where(alone == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
    context = _relu(_layer("context", _beside(hidden, neighbours, elsewhere)))
    roles = _softmax(logits + _layer("together", context)).mean(axis=0)
    return Reading(descriptions, roles, np.tanh(_layer("summary", hidden)))


@cache
def _weights() -> Mapping[str, np.ndarray]:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return dict(stored)


def _embed(bag: str, tokens: Sequence[list[int]]) -> Floats:
    weights = _weights()
    rows, owners, shares = look_up(weights[f"{bag}.tokens"], tokens)
    vectors = weights[f"{bag}.vectors"][rows] * (shares * weights[f"{bag}.scale"])[:, None, None]
    sums = np.zeros((len(tokens), *vectors.shape[1:]), np.float32)
    present, starts = np.unique(owners, return_index=True)
    sums[present] = np.add.reduceat(vectors, starts)
    return sums.swapaxes(0, 1)


def _beside(*blocks: Floats) -> Floats:
    """Joined along the last axis. Every network gets a copy of a block that has no first axis."""
    rows = blocks[0].shape[:2]
    return np.concatenate([np.broadcast_to(b, (*rows, b.shape[-1])) for b in blocks], axis=-1)


def _layer(name: str, inputs: Floats) -> Floats:
    weight, bias = (_weights()[f"{name}.{part}"].astype(np.float32) for part in ("weight", "bias"))
    return inputs @ weight.swapaxes(1, 2) + bias[:, None]


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0)


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
