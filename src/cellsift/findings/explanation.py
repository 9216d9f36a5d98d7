"""Why each suspect cell is suspect, and what the evidence hints that it should be."""

import numpy as np
import polars as pl

from cellsift.findings.label_reasons import LABEL_REASONS
from cellsift.findings.row_reasons import ROW_REASONS
from cellsift.findings.suspects import Suspects
from cellsift.findings.value_reasons import VALUE_REASONS
from cellsift.support.arrays import Ints
from cellsift.support.hashing import encode

_REASONS = (*VALUE_REASONS, *ROW_REASONS, *LABEL_REASONS)
_KINDS = np.array([reason.kind for reason in _REASONS], object)

HINT_SCHEMA = pl.Schema(
    {
        "peer_value": pl.String,
        "peer_share": pl.Float64,
        "peer_count": pl.Float64,
        "neighbour": pl.String,
        "expected": pl.String,
    }
)


def explain(suspects: Suspects) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's kind and reason."""
    chosen = np.argmax([reason.strength(suspects) for reason in _REASONS], axis=0)
    sentences = np.empty(len(chosen), object)
    for which in np.unique(chosen):
        cells = np.flatnonzero(chosen == which)
        said = cells
        spread: Ints = np.arange(len(cells))
        if which < len(VALUE_REASONS):
            firsts, spread = encode(suspects.column.hashes[suspects.rows[cells]])
            said = cells[firsts]
        sentences[cells] = np.array([*_REASONS[which].say(suspects.take(said))], object)[spread]
    return _KINDS[chosen], sentences


def hints(s: Suspects) -> dict[str, np.ndarray]:
    """The columns of `HINT_SCHEMA`."""
    found = {name: np.full(len(s.rows), None) for name in ("peer_value", "neighbour", "expected")}
    found |= {name: np.zeros(len(s.rows)) for name in ("peer_share", "peer_count")}
    if "neighbour" in s.column.readings:
        found["neighbour"] = s["neighbour"]
    vote = s.lessons.votes(s.batch.peers).get(s.at) if s.lessons else None
    for number, agreement in enumerate(s.batch.peers.agreements):
        if agreement.dependency.column != s.at:
            continue
        cells = np.flatnonzero(s["witness"] == number)
        claims = s["witness_claim"][cells]
        rivals = (vote or agreement).rivals[claims]
        if vote:
            share, leads = vote.shares[rivals], vote.shares[rivals] >= vote.shares[claims]
        else:
            share = agreement.rival_rows[claims] / np.maximum(agreement.peers[claims], 1)
            leads = agreement.rival_rows[claims] > agreement.same[claims]
        leads &= rivals >= 0
        cells, rivals = cells[leads], rivals[leads]
        found["peer_value"][cells] = agreement.texts.gather(rivals).to_list()
        found["peer_share"][cells] = share[leads]
        found["peer_count"][cells] = agreement.same[rivals] + 1
    if "expected" in s.column.context and not s.column.holds_dates:
        cells = np.flatnonzero(np.isfinite(s["expected"]))
        (formula,) = (each for each in s.batch.evidence.formulas if each.column == s.at)
        numbers = s["expected"][cells].round(6 if formula.decimals is None else formula.decimals)
        found["expected"][cells] = [s.profile.number_style.write(each) for each in numbers.tolist()]
    return found
