"""A small pretrained network shares belief among a cell's candidates and "none of them"."""

import numpy as np

from cellsift.networks import Network, load_network
from cellsift.repair.evidence import Features
from cellsift.support.arrays import Floats, Ints

RANKER = "repair_ranker"


def chances(ranker: Network, inputs: Floats, case: Ints) -> Floats:
    """That each candidate is right, given that its cell is wrong."""
    odds = np.exp(np.minimum(ranker.run(inputs)[:, -1].astype(float), 30))
    odds = np.maximum(odds, _least_odds(dict(zip(ranker.features, inputs, strict=True))))
    return odds / (1 + np.bincount(case, odds))[case]


def likeliest(scores: Floats, case: Ints) -> Ints:
    """For each case that has candidates, the one with the highest score."""
    return np.lexsort((-scores, case))[np.diff(case, prepend=-1) > 0]


def _least_odds(features: Features) -> Floats:
    """For faults of exports, which are far commoner in life than among injected errors."""
    is_foreign = (features["old_pattern_share"] < 0.5) & (features["distance"] > 0)
    fits_better = features["new_shape"] > features["old_shape"]
    floors = (
        30.0 * features["from_date"] * is_foreign,
        30.0 * features["from_decoded"] * (features["old_garbled"] > features["new_garbled"]),
        3.0 * features["from_spacing"] * fits_better,
        3.0 * features["from_number"] * fits_better * (features["new_strangeness"] < 0.5),
        1.5 * features["from_padded"],
        1.0 * features["from_emptied"] * (features["blank_share"] > 0.05),
    )
    return np.max(floors, axis=0)


def rank(features: Features, case: Ints) -> tuple[Ints, Floats]:
    """Each case's choice and its chance.

    What a check proposes gives way only to a candidate that is more likely right than not.
    """
    inputs = np.array(list(features.values()), np.float32)
    found = chances(load_network(RANKER, tuple(features)), inputs, case)
    best = likeliest(np.maximum(found, 0.5 * features["from_proposed"]), case)
    return best, found[best]
