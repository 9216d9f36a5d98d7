"""Votes among sources that report on the same key, weighted by how often each source is right.

A label on one report settles its whole group, and so scores every source that reported on it.
"""

from dataclasses import dataclass

import numpy as np

from cellsift.classification.cases import TRAIT, Cases
from cellsift.representation.relations.agreement import Agreement
from cellsift.support.arrays import Floats, Hashes, Mask, sums_by
from cellsift.support.hashing import Index, Totals, padded
from cellsift.values.texts import Texts

VOTE_FEATURES = (
    *("has_source", "vote", "wins_vote", "best_other_vote", "vote_margin"),
    *("accuracy", "settled_groups"),
)

_ROUNDS = 4
_UNLABELLED_GROUPS = 4
"""All the groups with no label together count as this many labelled ones."""
_STUDIED_GROUPS = 1000


@dataclass(frozen=True, eq=False)
class Reliability:
    """What is known of the sources' reports in one column."""

    sources: Index
    accuracies: Floats
    """For each source, and last for an unknown one."""
    refuted: Hashes
    confirmed: Hashes
    """Claims that were labelled wrong, and right."""
    shapes: Totals
    """The reports in each shape."""


class Vote:
    """The weighted vote in every group of one table."""

    def __init__(self, agreement: Agreement, reliability: Reliability) -> None:
        self._agreement, self._reliability = agreement, reliability
        weights = reliability.accuracies[reliability.sources.find(agreement.entry_sources)] ** 2
        # Whole numbers add up the same in any order.
        votes = sums_by(agreement.entry_claims, np.rint(1e4 * weights) * agreement.entry_rows)
        # A report in a shape that few have, such as a time with a note, is seldom the right one.
        shapes = reliability.shapes
        votes = np.rint(
            votes * np.sqrt((shapes.of(_shapes(agreement)) + 1) / (shapes.sums.max() + 1))
        )
        votes = votes * _allowed(agreement, reliability.refuted, reliability.confirmed)[0]
        self.shares = padded(votes / np.maximum(agreement.group_sums(votes), 1))
        self.rivals = padded(agreement.strongest_other(self.shares[:-1] * 1e4), -1)

    def measure(self, traits: Hashes) -> Floats:
        claims, known = self._agreement.index.find(traits[TRAIT["claim"]]), self._reliability
        own, other = self.shares[claims], self.shares[self.rivals[claims]]
        accuracy = known.accuracies[known.sources.find(traits[TRAIT["source"]])]
        settled = np.log1p(min(len(known.confirmed) + len(known.refuted) / 2, 30))
        margin = np.log((own + 0.02) / (other + 0.02))
        features = claims >= 0, own, own > other, other, margin, accuracy, settled
        return np.array(np.broadcast_arrays(*features), np.float32)


def learn_reliability(
    agreements: list[Agreement], labelled: Cases, wrong: Mask
) -> dict[int, Reliability]:
    """Alternate between the likely truth in each group and each source's accuracy."""
    if not agreements:
        return {}
    panels = [_Panel(agreement, labelled, wrong) for agreement in agreements]
    names = np.unique(np.concatenate([panel.sources for panel in panels]))
    sources = Index(names)
    places = [sources.find(panel.sources) for panel in panels]
    accuracies = np.full((len(panels), len(names) + 1), 0.7)
    for _ in range(_ROUNDS):
        hits, trials = np.zeros((2, *accuracies.shape))
        for at, panel in enumerate(panels):
            truth = panel.truth(accuracies[at, places[at]] ** 2)
            hits[at] = np.bincount(places[at], panel.weights * truth, len(names) + 1)
            trials[at] = np.bincount(places[at], panel.weights, len(names) + 1)
        # A source's record in the other columns stands in where it has little in this one.
        overall = (hits.sum(axis=0) + 0.3) / (trials.sum(axis=0) + 0.5)
        accuracies = (hits + 0.7 * overall) / (trials + 0.7)
    return {
        agreement.dependency.column: Reliability(
            sources, accuracy, panel.refuted, panel.confirmed, _shape_rows(agreement)
        )
        for agreement, panel, accuracy in zip(agreements, panels, accuracies, strict=True)
    }


class _Panel:
    """One column's filled reports, in the labelled groups and a bounded number of others."""

    def __init__(self, agreement: Agreement, labelled: Cases, wrong: Mask) -> None:
        claims, here = (
            labelled.traits[TRAIT["claim"]],
            labelled.columns == agreement.dependency.column,
        )
        here &= claims != 0
        self.refuted, self.confirmed = (
            np.unique(claims[here & wrong]),
            np.unique(claims[here & ~wrong]),
        )
        allowed, anchors = _allowed(agreement, self.refuted, self.confirmed)
        studied = agreement.filled & ((agreement.groups < _STUDIED_GROUPS) | (anchors > 0))
        entries = np.flatnonzero(studied[agreement.entry_claims])
        claims, self._claims = np.unique(agreement.entry_claims[entries], return_inverse=True)
        groups, self._groups = np.unique(agreement.groups[claims], return_inverse=True)
        self._allowed, self._rows = allowed[claims], agreement.entry_rows[entries]
        self.sources = agreement.entry_sources[entries]
        unlabelled = min(_UNLABELLED_GROUPS * (1 if here.any() else 8) / max(len(groups), 1), 1)
        self.weights = np.maximum(anchors[claims], unlabelled)[self._claims]

    def truth(self, trust: Floats) -> Floats:
        """The chance that each report is right, given the trust in its source."""
        odds = (np.bincount(self._claims, trust * self._rows) * self._allowed) ** 3
        return (odds / (np.bincount(self._groups, odds)[self._groups] + 1e-30))[self._claims]


def _shapes(agreement: Agreement) -> Hashes:
    return (
        Texts(agreement.texts).shapes["shape"] if len(agreement.texts) else np.empty(0, np.uint64)
    )


def _shape_rows(agreement: Agreement) -> Totals:
    return Totals(_shapes(agreement), (agreement.same[:-1] + 1) * agreement.filled)


def _allowed(agreement: Agreement, refuted: Hashes, confirmed: Hashes) -> tuple[Mask, Floats]:
    """Which claims the labels leave possible, and how far they settle each claim's group."""
    no, yes = np.zeros((2, len(agreement.groups) + 1), np.bool_)
    no[agreement.index.find(refuted)], yes[agreement.index.find(confirmed)] = True, True
    no, yes = no[:-1], yes[:-1]
    settled = agreement.group_sums(yes.astype(np.float32)) > 0
    narrowed = agreement.group_sums((no & agreement.filled).astype(np.float32)) > 0
    return agreement.filled & np.where(settled, yes, ~no), np.maximum(settled, 0.4 * narrowed)
