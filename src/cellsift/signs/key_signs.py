"""Signs in the rows that share a key, where the dependency is too loose to be a rule."""

from collections.abc import Iterator

import numpy as np

from cellsift.checks.determines import others_have
from cellsift.signs.sign import Sign, SuspectCells
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote


def _others(s: SuspectCells, which: str) -> np.ndarray:
    """Each cell's sentence, the others' value and the row's own, by the dependency `which`."""
    said = np.empty((len(s.rows), 3), object)
    for number in np.unique(s[which]):
        cells, agreement = np.flatnonzero(s[which] == number), s.batch.peers.agreements[number]
        claims, rows = s[f"{which}_claim"][cells], s.rows[cells]
        said[cells, :2] = [*others_have(agreement, claims, s.batch.columns, rows)]
        said[cells, 2] = s.batch.columns[agreement.dependency.column].cells.gather(rows).to_list()
    return said


def _rivals(s: SuspectCells) -> np.ndarray:
    found = np.empty(len(s.rows), object)
    for number in np.unique(s["witness"]):
        cells, agreement = np.flatnonzero(s["witness"] == number), s.batch.peers.agreements[number]
        found[cells] = agreement.texts.gather(agreement.rivals[s["witness_claim"][cells]]).to_list()
    return found


def _keys(s: SuspectCells) -> Iterator[tuple[str, ...]]:
    headers = s.batch.evidence.profile.headers
    keys = [tuple(headers[at] for at in each.dependency.keys) for each in s.batch.peers.agreements]
    return map(keys.__getitem__, s["witness"].tolist())


def _key_does_not_fit(s: SuspectCells) -> Iterator[str]:
    for peers, _, own in _others(s, "broken"):
        yield f"{peers}, but this row has {quote(own) if own else 'none'}"


def _conflict(s: SuspectCells) -> Floats:
    # What the other rows have says more of a gap than that it is one.
    is_gap = (s["is_empty"] > 0) & (s["conflict"] > 0.1)
    return np.where(is_gap, 1.6, np.minimum(s["conflict"] * (1.1 + 0.05 * s["log_peers"]), 1.25))


KEY_SIGNS = (
    Sign(
        "determines", "conflict", _conflict, lambda s: _others(s, "witness")[:, 0], _rivals, _keys
    ),
    Sign("misfit_key", "conflict", lambda s: 0.7 * s["worst_break"], _key_does_not_fit),
)
