"""What the dependencies say of each cell, as a dependent value and as a key."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from cellsift.representation.column import Column
from cellsift.representation.relations.agreement import Agreement
from cellsift.representation.signals.signal import Readings
from cellsift.support.arrays import Floats, Ints

_OF_THE_WITNESS = (
    *("log_peers", "log_same", "same_share", "rival_share", "blank_share"),
    *("conflict_strength", "conflict_lift", "two_keys", "rival_likeness", "key_doubt", "key_trust"),
)
FEATURES = (
    *("conflict", *_OF_THE_WITNESS),
    *("support", "log_supporters", "support_strength", "conflicts", "supports"),
    *("breaks", "worst_break", "holds", "unshared_breaks"),
)

_FEW_ROWS = 4000


def measure(agreements: Sequence[Agreement], columns: list[Column]) -> None:
    """In a long batch, all but the alarms wait until some of a column's cells are in against."""
    if not agreements:
        return
    found, height = _Conflicts(agreements, columns), len(columns[0].codes)
    for agreement, claims in zip(agreements, found.claims, strict=True):
        columns[agreement.dependency.column].claims[agreement.dependency.keys] = agreement, claims
    for at, numbers in found.judging.items():
        columns[at].context["claim"] = found.claims[numbers[0]]
        columns[at].context["conflict"] = found.conflicts[numbers].max(axis=0)
    for at, numbers in found.keyed.items():
        columns[at].context["worst_break"] = found.conflicts[numbers].max(axis=0)
    for at in {*found.judging, *found.keyed}:
        numbers = [*found.judging.get(at, ()), *found.keyed.get(at, ())]
        columns[at].context["best_support"] = found.supports[numbers].max(axis=0)
        if height <= _FEW_ROWS:
            columns[at].context |= found.about(at, np.arange(height))
        else:
            columns[at].deferred = partial(found.about, at)


class _Conflicts:
    """The arrays are dependencies by rows; dependencies are known by number."""

    def __init__(self, agreements: Sequence[Agreement], columns: list[Column]) -> None:
        self._agreements = agreements
        shape = len(agreements), len(columns[0].codes)
        self.claims = np.empty(shape, np.int32)
        self.conflicts, self.supports = np.empty((2, *shape), np.float32)
        self.judging: dict[int, list[int]] = defaultdict(list)
        self.keyed: dict[int, list[int]] = defaultdict(list)
        for number, agreement in enumerate(agreements):
            self.claims[number] = claims = agreement.locate(lambda at: columns[at].hashes)
            self.conflicts[number] = agreement.conflict.take(claims)
            self.supports[number] = agreement.support.take(claims)
            self.judging[agreement.dependency.column].append(number)
            for key in agreement.dependency.keys:
                self.keyed[key].append(number)

    def about(self, at: int, rows: Ints) -> Readings:
        as_value = self._as_value(self.judging[at], rows) if at in self.judging else {}
        return as_value | (self._as_key(self.keyed[at], rows) if at in self.keyed else {})

    def _as_value(self, numbers: list[int], rows: Ints) -> Readings:
        claims, conflicts, supports = self._some(numbers, rows)
        each = np.arange(len(rows))
        witness = np.where(claims >= 0, conflicts, -1).argmax(axis=0)
        backer, support = supports.argmax(axis=0), supports.max(axis=0)
        names = (*_OF_THE_WITNESS, "log_supporters", "support_strength")
        found = dict(zip(names, np.zeros((len(names), len(rows)), np.float32), strict=True))
        heard = claims[witness, each]
        for place, number in enumerate(numbers):
            agreement = self._agreements[number]
            cells = np.flatnonzero((backer == place) & (support > 0))
            found["log_supporters"][cells] = np.log1p(agreement.same[claims[place, cells]])
            found["support_strength"][cells] = agreement.dependency.strength
            if len(cells := np.flatnonzero((witness == place) & (heard >= 0))):
                for name, levels in self._statement(agreement, heard[cells], rows[cells]).items():
                    found[name][cells] = levels
        return found | {
            "support": support,
            "conflicts": _total(conflicts),
            "supports": _total(supports),
            "witness": np.where(heard >= 0, np.take(numbers, witness), -1),
            "witness_claim": heard,
        }

    def _as_key(self, numbers: list[int], rows: Ints) -> Readings:
        claims, conflicts, supports = self._some(numbers, rows)
        worst, breaks = conflicts.argmax(axis=0), _total(conflicts)
        # A dependent value that another key vouches for points the finger at this key.
        unshared, cells = np.zeros(len(rows), np.float32), np.flatnonzero(breaks)
        for conflict, number in zip(conflicts, numbers, strict=True):
            others = self.judging[self._agreements[number].dependency.column]
            unshared[cells] += conflict[cells] * _pick(self.supports, others, rows[cells]).max(0)
        return {
            "breaks": np.log1p(breaks),
            "holds": np.log1p(_total(supports)),
            "unshared_breaks": unshared / len(numbers),
            "broken": np.where(breaks > 0, np.take(numbers, worst), -1),
            "broken_claim": np.where(breaks > 0, claims[worst, np.arange(len(rows))], -1),
        }

    def _statement(
        self, agreement: Agreement, claims: Ints, rows: Ints
    ) -> dict[str, Floats | float]:
        """What the dependency that speaks most against each of these rows has to say."""
        dependency = agreement.dependency
        conflict, peers = agreement.conflict[claims], agreement.peers[claims]
        same, blanks = agreement.same[claims], agreement.blanks[claims]
        likeness = np.zeros(len(rows), np.float32)
        if len(beaten := np.flatnonzero(conflict > 0)):
            distinct, spread = np.unique(claims[beaten], return_inverse=True)
            own, rival = (
                [text[:200] for text in agreement.texts.gather(each).to_list()]
                for each in (distinct, agreement.rivals[distinct])
            )
            likeness[beaten] = cpdist(own, rival, scorer=OSA.normalized_similarity)[spread]
        against, trust = np.zeros((2, len(rows)), np.float32)
        for key in dependency.keys:
            against += np.maximum(
                _total(_pick(self.conflicts, self.keyed[key], rows)) - conflict, 0
            )
            trust += np.log1p(_total(_pick(self.supports, self.keyed[key], rows)))
            if key in self.judging:
                against += _total(_pick(self.conflicts, self.judging[key], rows))
                trust += _total(_pick(self.supports, self.judging[key], rows))
        return {
            "log_peers": np.log1p(peers),
            "log_same": np.log1p(same),
            "same_share": same / (peers + 0.5),
            "rival_share": agreement.rival_rows[claims] / (peers + 0.5),
            "blank_share": blanks / (peers + blanks + 0.5),
            "conflict_strength": -np.log(1.003 - dependency.strength),
            "conflict_lift": dependency.lift,
            "two_keys": len(dependency.keys) - 1,
            "rival_likeness": likeness,
            "key_doubt": np.log1p(against),
            "key_trust": np.log1p(trust),
        }

    def _some(self, numbers: list[int], rows: Ints) -> list[np.ndarray]:
        return [_pick(each, numbers, rows) for each in (self.claims, self.conflicts, self.supports)]


def _total(levels: Floats) -> Floats:
    """In 32 bits, NumPy's sum for a lone row can differ from the same row's among others."""
    return levels.sum(axis=0, dtype=np.float64).astype(np.float32)


def _pick(array: np.ndarray, numbers: list[int], rows: Ints) -> np.ndarray:
    return np.array([array[number].take(rows) for number in numbers])
