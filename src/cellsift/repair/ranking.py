"""Two small pretrained networks: one chooses among a cell's candidates, one judges the choice."""

from typing import NamedTuple

import numpy as np

from cellsift.networks import Network, load_network
from cellsift.repair.evidence import Features
from cellsift.support.arrays import Floats, Ints, logit

RANKER, CAUTION = "repair_ranker", "repair_caution"


class Choice(NamedTuple):
    """For each case that has candidates, the likeliest."""

    candidate: Ints
    chance: Floats
    """That it is right, given that the cell is wrong."""
    inputs: Floats
    """Its features and its chance, for the second network."""


def choose(ranker: Network, inputs: Floats, case: Ints) -> Choice:
    """Belief is shared among a case's candidates and "none of them"."""
    odds = np.exp(np.minimum(ranker.run(inputs)[:, -1].astype(float), 30))
    odds = np.maximum(odds, _least_odds(dict(zip(ranker.features, inputs, strict=True))))
    best = np.lexsort((-odds, case))[np.diff(case, prepend=-1) > 0]
    chance = (odds / (1 + np.bincount(case, odds))[case])[best]
    return Choice(best, chance, np.vstack([inputs[:, best], logit(chance).astype(np.float32)]))


def _least_odds(features: Features) -> Floats:
    """For faults of exports, which are far commoner in life than among injected errors."""
    is_foreign = (features["old_shape_share"] < 0.5) & (features["distance"] > 0)
    date = 30.0 * features["from_date"] * is_foreign
    spacing = 3.0 * features["from_spacing"] * (features["new_look"] > features["old_look"])
    decoded = 30.0 * features["from_decoded"] * (features["old_garbled"] > features["new_garbled"])
    return np.max([date, decoded, spacing, 1.5 * features["from_padded"]], axis=0)


def rank(features: Features, case: Ints) -> tuple[Choice, Floats]:
    """The choice, and what it adds to the log-odds that the cell is wrong at all.

    A right cell that the detector doubts is often a real exception, for which other rows offer a
    plausible but false repair. It is seldom one slip from a common value.
    """
    names, inputs = tuple(features), np.array(list(features.values()), np.float32)
    choice = choose(load_network(RANKER, names), inputs, case)
    return choice, load_network(CAUTION, (*names, "chance")).run(choice.inputs)[:, -1]


def confidences(chances: Floats, shifts: Floats, probabilities: Floats) -> Floats:
    """That each cell is wrong and its choice right; `probabilities` are the detector's."""
    wrong = probabilities * np.exp(shifts.clip(-30, 30))
    return chances * wrong / (wrong + (1 - probabilities))
