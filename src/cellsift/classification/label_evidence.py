"""What the labels teach, as features for the pretrained label-aware model."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from cellsift.classification.cases import CASE_FEATURES, Cases
from cellsift.classification.precedents import PRECEDENT_FEATURES, Precedents
from cellsift.classification.reliability import VOTE_FEATURES, Vote, learn_reliability
from cellsift.classification.table_fit import FIT_FEATURES, fit_columns
from cellsift.representation.evidence import Peers
from cellsift.support.arrays import Floats, Hashes, Mask

LABEL_AWARE_FEATURES = (*CASE_FEATURES, *VOTE_FEATURES, *FIT_FEATURES, *PRECEDENT_FEATURES)


class LabelEvidence:
    def __init__(
        self,
        labelled: Cases,
        wrong: Mask,
        weights: Floats,
        sample: Callable[[int], Hashes],
        peers: Peers,
    ) -> None:
        self.labelled, self.wrong = labelled, wrong
        self.fits = fit_columns(labelled, wrong, weights, sample)
        self._precedents = Precedents(labelled, wrong) if len(labelled) else None
        sourced = [each for each in peers.agreements if each.dependency.source is not None]
        self._reliabilities = learn_reliability(sourced, labelled, wrong)
        self._votes: WeakKeyDictionary[Peers, dict[int, Vote]] = WeakKeyDictionary()

    def votes(self, peers: Peers) -> dict[int, Vote]:
        """For each column whose rows come from several sources."""
        if peers not in self._votes:
            self._votes[peers] = {
                column: Vote(peers.first_agreements[column], reliability)
                for column, reliability in self._reliabilities.items()
            }
        return self._votes[peers]

    def features(self, cases: Cases, peers: Peers) -> Floats:
        """`LABEL_AWARE_FEATURES` by cases, less the precedents when there are no labels."""
        parts = [cases.features]
        for names, by_column in ((VOTE_FEATURES, self.votes(peers)), (FIT_FEATURES, self.fits)):
            part = np.zeros((len(names), len(cases)), np.float32)
            for column, teacher in by_column.items():
                if len(cells := np.flatnonzero(cases.columns == column)):
                    part[:, cells] = teacher.measure(cases.traits[:, cells])
            parts.append(part)
        if self._precedents:
            parts.append(self._precedents.measure(cases))
        return np.vstack(parts)
