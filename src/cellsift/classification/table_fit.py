"""The fit to this table's own labels, for errors that resemble nothing seen in training.

In each column it weighs simple hypotheses ("the cells that end in %", "those whose third number is
under 32") by the propensity-weighted likelihood of the labels, with the prior as the baseline.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cellsift.classification.cases import FIRST_MARK_BIT, TRAIT, Cases
from cellsift.support.arrays import Floats, Hashes, Ints, Mask, logit

FIT_FEATURES = ("fitted", "fitted_logit", "fits_best", "best_weight", "best_reach", "fit_gain")

ALL_BITS = np.uint64(2**64 - 1)
_SAME = {
    **{"value": 2, "pattern": 1, "shape": 2, "outline": 2, "symbols": 1, "suffix": 1.5},
    **{
        "prefix": 0.5,
        "source": 1,
        "witness": 2,
        "breach": 2,
        "rule": 3,
        "group": 0.3,
        "oddity": 1,
        "embedding": 1,
    },
}
_DIFFERENT = {"pattern": 0.3, "shape": 0.5, "outline": 0.7}
_ORDERED = {"slot0": 0.2, "slot1": 0.2, "slot2": 0.2, "number": 0.2, "length": 0.1, "count": 0.4}
"""Each family's share of belief before any label, beside `_NO_FAULT`."""
_NO_FAULT, _FILLED, _SYMBOL = 60.0, 1.5, 0.4
_HIT_RATES = np.array([0.98, 0.7, 0.25])
_HIT_BELIEFS = np.array([0.55, 0.2, 0.25])
_KEPT = 20
_MOST_LABELS = 200


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """Each says that cells are wrong where `low <= trait & bits <= high`, or where not."""

    traits: Ints
    bits: Hashes
    low: Hashes
    high: Hashes
    negated: Mask

    def cover(self, traits: Hashes) -> Mask:
        seen = traits[self.traits] & self.bits[:, None]
        return ((seen >= self.low[:, None]) & (seen <= self.high[:, None])) != self.negated[:, None]

    def take(self, which: Ints) -> "Hypotheses":
        return Hypotheses(*(field[which] for field in vars(self).values()))


class ColumnFit:
    def __init__(self, labelled: Cases, wrong: Mask, weights: Floats, sample: Hashes) -> None:
        """`sample` holds the traits of some of the column's cells, drawn at random."""
        hypotheses, beliefs, scaled = _propose(labelled.traits, wrong)
        reach = hypotheses.cover(sample).mean(axis=1)
        # A fault that hits one trait is as likely as it is to meet that trait in a random cell.
        beliefs *= np.where(scaled, np.where(hypotheses.negated, 1 - reach, reach) + 0.003, 1)
        beliefs = beliefs[:, None] * _HIT_BELIEFS
        covered = hypotheses.cover(labelled.traits)
        baseline = np.clip(labelled.priors, 0.02, 0.9)
        shares, self.gain = _weigh(covered, beliefs, baseline, wrong, weights)
        """How much better than the prior it predicts each label from the others."""
        explained = np.minimum(1 - (1 - baseline) * (1 - shares @ covered), 0.9)
        if self.gain > 1 and np.sum(wrong & (explained < 0.4)) > 1:
            # A column may have a second fault, which the first one's hypotheses crowd out.
            shares += _weigh(covered, beliefs, explained, wrong, weights)[0]
        kept = np.argsort(-shares, kind="stable")[:_KEPT]
        self.hypotheses, self._shares = hypotheses.take(kept), shares[kept]
        self._reach = reach[kept[0]]
        self.wrong_covered = (covered[kept] & wrong).sum(axis=1)
        self.right_covered = (covered[kept] & ~wrong).sum(axis=1)

    def measure(self, traits: Hashes) -> Floats:
        covered = self.hypotheses.cover(traits)
        fitted = np.minimum((covered * self._shares[:, None]).sum(axis=0), 0.98)
        constants = self._shares[0], self._reach, np.arcsinh(np.clip(self.gain, -5, 40))
        scaled = np.maximum(logit(fitted) / 5 + 1, 0)
        return np.array(np.broadcast_arrays(fitted, scaled, covered[0], *constants), np.float32)


def _weigh(
    covered: Mask, beliefs: Floats, baseline: Floats, wrong: Mask, weights: Floats
) -> tuple[Floats, float]:
    """What each hypothesis adds to a covered cell's chance, and the leave-one-out gain."""
    spared = 1 - _HIT_RATES[:, None]
    ratios = np.where(wrong, (1 - (1 - baseline) * spared) / baseline, spared + 0.01) ** weights
    scores = covered @ np.log(ratios).T + np.log(beliefs)
    top = max(scores.max(), np.log(_NO_FAULT))
    odds, no_fault = np.exp(scores - top), _NO_FAULT * np.exp(-top)
    total = odds.sum() + no_fault
    without = ((odds.T @ covered) / ratios + odds.T @ ~covered).sum(axis=0) + no_fault
    return odds @ _HIT_RATES / total, float(np.sum(np.log(total / without)))


def fit_columns(
    labelled: Cases, wrong: Mask, weights: Floats, sample: Callable[[int], Hashes]
) -> dict[int, ColumnFit]:
    """A fit for each column with a wrong label that the prior did not see coming."""
    fits = {}
    for column in np.unique(labelled.columns[wrong & (labelled.priors < 0.9)]).tolist():
        cells = np.flatnonzero(labelled.columns == column)
        cells = cells[:: -(-len(cells) // _MOST_LABELS)]
        fits[column] = ColumnFit(labelled.take(cells), wrong[cells], weights[cells], sample(column))
    return fits


def _propose(traits: Hashes, wrong: Mask) -> tuple[Hypotheses, Floats, Mask]:
    """Hypotheses that the labels suggest, the belief in each, and whether its reach scales that."""
    found: list[tuple[int, int, int, int, bool, float, bool]] = []
    every, symbols = int(ALL_BITS), TRAIT["symbols"]
    wrongs, rights = traits[:, wrong].tolist(), traits[:, ~wrong].tolist()
    empty = 1 << FIRST_MARK_BIT
    found.append((symbols, empty, 0, 0, False, _FILLED, False))
    somewhere = int(np.bitwise_or.reduce(traits[symbols, wrong]))
    lacking = int(np.bitwise_or.reduce(traits[symbols, ~wrong]))
    lacking &= ~int(np.bitwise_and.reduce(traits[symbols, wrong]))
    for bit in (1 << place for place in range(1, 64)):
        if somewhere & bit:
            found.append((symbols, bit, bit, bit, False, _SYMBOL, False))
        if lacking & bit and bit != empty:
            found.append((symbols, bit | empty, 0, 0, False, _SYMBOL / 2, False))
    for family, seen, negated in ((_SAME, wrongs, False), (_DIFFERENT, rights, True)):
        for name, belief in family.items():
            for value in dict.fromkeys(seen[TRAIT[name]]):
                if value:
                    found.append((TRAIT[name], every, value, value, negated, belief, True))
    for name, belief in _ORDERED.items():
        levels = sorted({*wrongs[TRAIT[name]], *rights[TRAIT[name]]} - {0})
        for lower, upper in pairwise(levels):
            cut, share = (lower + upper) // 2, belief / len(levels)
            found.append((TRAIT[name], every, 1, cut, False, share, False))
            found.append((TRAIT[name], every, cut + 1, every, False, share, False))
    types = (np.intp, np.uint64, np.uint64, np.uint64, np.bool_, np.float64, np.bool_)
    fields: list[np.ndarray] = list(map(np.array, zip(*found, strict=True), types))
    return Hypotheses(*fields[:-2]), fields[-2], fields[-1]
