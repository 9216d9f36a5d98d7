"""What the evidence hints that each suspect cell should be, for the repairer."""

import numpy as np
import polars as pl

from cellsift.explanation.suspects import Suspects

HINT_SCHEMA = pl.Schema(
    {
        "peer_value": pl.String,
        "peer_share": pl.Float64,
        "peer_count": pl.Float64,
        "neighbour": pl.String,
        "expected": pl.String,
    }
)


def hints(s: Suspects) -> dict[str, np.ndarray]:
    """The columns of `HINT_SCHEMA`."""
    found = {name: np.full(len(s.rows), None) for name in ("peer_value", "neighbour", "expected")}
    found |= {name: np.zeros(len(s.rows)) for name in ("peer_share", "peer_count")}
    if "neighbour" in s.column.readings:
        found["neighbour"] = s["neighbour"]
    vote = s.label_evidence.votes(s.batch.peers).get(s.at) if s.label_evidence else None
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
    return found
