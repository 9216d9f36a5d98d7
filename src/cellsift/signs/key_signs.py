"""Signs in the rows that share a key, where the dependency is too loose to be a rule."""

from collections.abc import Callable, Iterator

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
    return np.minimum(s["conflict"] * (1.1 + 0.05 * s["log_peers"]), 1.25)


def _misspelt_peer(s: SuspectCells) -> Floats:
    is_text = (s["is_number"] == 0) & (s["is_date"] == 0)
    return (_conflict(s) + 1e-3) * (s["rival_likeness"] >= 0.6) * (s["value_rarity"] < -1) * is_text


def _reformatted_peer(s: SuspectCells) -> Floats:
    is_unusual = (s["pattern_rarity"] < np.log(0.05)) * s["has_digit"] * (1 - s["same_length"])
    return (_conflict(s) + 2e-3) * (s["rival_likeness"] >= 0.6) * is_unusual


def _by_peers(kind: str, strength: Callable[[SuspectCells], Floats]) -> Sign:
    return Sign("determines", kind, strength, lambda s: _others(s, "witness")[:, 0], _rivals, _keys)


KEY_SIGNS = (
    _by_peers("missing", lambda s: s["is_empty"] * (s["conflict"] > 0.1) * 1.6),
    _by_peers("conflict", _conflict),
    _by_peers("typo", _misspelt_peer),
    _by_peers("format", _reformatted_peer),
    Sign("misfit_key", "conflict", lambda s: 0.7 * s["worst_break"], _key_does_not_fit),
)
