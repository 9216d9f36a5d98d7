"""From descriptions of columns to their roles, by the networks that `training/smells` builds.

Each member of the ensemble has false alarms of its own on real tables, so they are averaged.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cellsift.networks import Network
from cellsift.smells.semantic.features import Description, describe_pair
from cellsift.smells.semantic.wholes import ROLES
from cellsift.support.arrays import Floats, Ints, sigmoid, softmax
from cellsift.weights import load_weights

BAGS = ("header", "words", "shapes")


class Member(NamedTuple):
    column: Network
    """Gives the logits of a column's roles, and then a summary of it."""
    context: Network
    """Corrects those logits by the roles of the other columns."""
    pair: Network
    """Gives the logit that two columns are parts of one whole."""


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
    summaries: Sequence[Floats]
    """For each member of the ensemble, a vector for each column."""

    def links(self, pairs: Sequence[tuple[int, int]]) -> Floats:
        """For pairs of parts, each in writing order, the chance that they are of one whole."""
        signs = [describe_pair(self.descriptions[a], self.descriptions[b], b - a) for a, b in pairs]
        chances = []
        for member, summaries in zip(_members(), self.summaries, strict=True):
            first, second = summaries[np.array(pairs).T]
            chances.append(sigmoid(_run(member.pair, first, second, first * second, signs)[:, -1]))
        return np.mean(chances, axis=0)


def read_columns(descriptions: Sequence[Description]) -> Reading:
    """Judge each column alone, then again in the light of its neighbours and of the whole table."""
    bags = [_embed(bag, [d.tokens[at] for d in descriptions]) for at, bag in enumerate(BAGS)]
    measures = np.array([description.measures for description in descriptions])
    roles, summaries = [], []
    for at, member in enumerate(_members()):
        width = len(member.column.weights[-1])
        outputs = _run(member.column, *(bag[:, at] for bag in bags), measures)
        hidden, logits, summary = np.hsplit(outputs, [width, width + len(ROLES)])
        alone = softmax(logits)
        padded = np.pad(alone, ((1, 1), (0, 0)))
        second, best = np.sort(padded, axis=0)[-2:]
        around = np.maximum(padded[:-2], padded[2:]), np.where(alone == best, second, best)
        roles.append(softmax(logits + _run(member.context, hidden, *around)[:, -len(ROLES) :]))
        summaries.append(np.tanh(summary))
    return Reading(descriptions, np.mean(roles, axis=0), summaries)


@cache
def _members() -> list[Member]:
    arrays = load_weights("smells")
    return [
        Member(*(Network.from_arrays(arrays, f"{part}{at}.") for part in Member._fields))
        for at in range(arrays["header.vectors"].shape[1])
    ]


def _run(network: Network, *blocks: ArrayLike) -> Floats:
    return network.run(np.hstack(blocks, dtype=np.float32).T)


def _embed(bag: str, tokens: Sequence[list[int]]) -> Floats:
    """Columns by members by dimensions."""
    weights = load_weights("smells")
    rows, owners, shares = look_up(weights[f"{bag}.tokens"], tokens)
    vectors = weights[f"{bag}.vectors"][rows] * (shares * weights[f"{bag}.scale"])[:, None, None]
    sums = np.zeros((len(tokens), *vectors.shape[1:]), np.float32)
    present, starts = np.unique(owners, return_index=True)
    sums[present] = np.add.reduceat(vectors, starts)
    return sums
