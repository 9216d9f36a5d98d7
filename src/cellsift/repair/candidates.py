"""Gathers each case's candidate repairs from every source."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA

from cellsift.profile.content import WORDS
from cellsift.profile.meaning.text import decoded
from cellsift.repair.cases import Case, by_column
from cellsift.repair.memo import Memo
from cellsift.repair.ngrams import EDIT_FEATURES
from cellsift.repair.proposing import ColumnRepairs
from cellsift.repair.sense import makes_sense
from cellsift.repair.sources import Proposals, Source
from cellsift.repair.usage import Usage
from cellsift.support.arrays import Floats, Ints
from cellsift.values.nulls import is_placeholder

ColumnValue = tuple[str, str]

_ESTABLISHED = 5
_HINTS = (1 << Source.EXPECTED, 1 << Source.PROPOSED, 1 << Source.NEIGHBOUR, 1 << Source.PEERS)


class Candidates(NamedTuple):
    """Each distinct candidate of each case, ordered by case."""

    case: Ints
    text: list[str]
    sources: Ints
    """A bit for each `Source`."""
    edit: Floats
    """Candidates by `EDIT_FEATURES`; zeros for those that are no undone slip."""


def gather(
    cases: Sequence[Case], columns: Mapping[str, ColumnRepairs], memo: Memo[ColumnValue, Proposals]
) -> Candidates:
    unexplained = [
        at for at, case in enumerate(cases) if not _is_explained(case, columns[case.column].usage)
    ]
    values = [(cases[at].column, cases[at].value) for at in unexplained]
    proposed = dict(zip(unexplained, memo.answers(values, partial(_propose, columns)), strict=True))
    texts: list[str] = []
    sources: list[int] = []
    edits: dict[int, list[float]] = {}
    sizes = []
    for at, case in enumerate(cases):
        found = {}
        if proposals := proposed.get(at):
            found = proposals.sources.copy()
            for place, text in enumerate(found if proposals.edits else (), len(texts)):
                if text in proposals.edits:
                    edits[place] = proposals.edits[text]
        neighbour = case.neighbour
        if neighbour and neighbour not in found and not makes_sense(case.value, neighbour):
            neighbour = None
        hints = case.expected, case.proposed, neighbour, case.peer_value
        for bit, hint in zip(_HINTS, hints, strict=True):
            if hint is not None and hint != case.value and not hint.isspace():
                found[hint] = found.get(hint, 0) | bit
        texts += found
        sources += found.values()
        sizes.append(len(found))
    edit = np.zeros((len(texts), len(EDIT_FEATURES)))
    if edits:
        edit[list(edits)] = list(edits.values())
    return Candidates(np.repeat(np.arange(len(cases)), sizes), texts, np.array(sources, int), edit)


def _is_explained(case: Case, usage: Usage) -> bool:
    """Whether a check names the value, or the row vouches for one very like this."""
    # A check on words mends one of them, and may leave a text that is still wrong.
    if case.proposed is not None and (
        usage.column.content not in WORDS or usage.counts[case.proposed] >= _ESTABLISHED
    ):
        return True
    peers = case.peer_value if case.peer_count >= 3 and case.peer_share >= 0.75 else None
    if not peers or decoded(case.value) != case.value:
        return False
    return OSA.normalized_similarity(case.value.lower(), peers.lower()) >= 0.6


def _propose(columns: Mapping[str, ColumnRepairs], values: list[ColumnValue]) -> list[Proposals]:
    """The proposals that need no row."""
    found = [Proposals(value) for _, value in values]
    texts = pl.DataFrame({"text": [value for _, value in values]})
    for at in texts.select(is_placeholder(pl.col("text")).arg_true()).to_series().to_list():
        found[at].add(Source.EMPTIED, "")
    for name, own in by_column(values):
        columns[name].propose(found[own])
    return found
