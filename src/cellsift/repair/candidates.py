"""Gathers each case's candidate repairs from every source."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl

from cellsift.repair.column import Column
from cellsift.repair.sources import Source
from cellsift.repair.spelling import Edits
from cellsift.repair.words import word_mends
from cellsift.representation.conventions import is_placeholder
from cellsift.support.arrays import Floats, Ints

HINTS = {"peer_value": Source.PEERS, "expected": Source.RULE, "neighbour": Source.NEIGHBOUR}
EDIT_FEATURES = ("letter_gain", "class_gain", "lead", "edits_digit", "edits_letter")


@dataclass(frozen=True)
class Candidates:
    """Each distinct candidate of each case, ordered by case and then by text."""

    case: Ints
    text: pl.Series
    sources: Ints
    """A bit for each `Source`."""
    edit: Floats
    """Candidates by `EDIT_FEATURES`; zeros for those that are no undone slip."""


def gather(cases: pl.DataFrame, columns: Mapping[str, Column]) -> Candidates:
    """`cases` are distinct suspects with their hints, each column's next to each other."""
    cases = cases.with_row_index("case")
    values = cases.select("column", "value").unique(maintain_order=True)
    proposals, edits = _for_values(values, columns)
    by_value = (
        cases.lazy()
        .select("case", "column", "value")
        .join(values.lazy().with_row_index("owner"), on=["column", "value"])
        .join(proposals.lazy(), on="owner")
        .select("case", "value", "text", "sources", "edit")
    )
    hinted = [
        cases.lazy().select(
            "case",
            "value",
            text=hint,
            sources=pl.lit(1 << source, pl.Int64),
            edit=pl.lit(0, pl.Int64),
        )
        for hint, source in HINTS.items()
    ]
    merged = (
        pl.concat([by_value, *hinted])
        .filter(pl.col("text") != pl.col("value"))
        .group_by("case", "text")
        .agg(pl.col("sources").bitwise_or(), pl.col("edit").max())
        .sort("case", "text")
        .collect()
    )
    return Candidates(
        merged["case"].to_numpy().astype(np.intp),
        merged["text"],
        merged["sources"].to_numpy(),
        edits[merged["edit"].to_numpy()],
    )


def _for_values(values: pl.DataFrame, columns: Mapping[str, Column]) -> tuple[pl.DataFrame, Floats]:
    """The proposals that need no row, and the features of the edits among them."""
    every = values["value"].to_list()
    emptied = values.select(is_placeholder(pl.col("value")).arg_true()).to_series().to_list()
    owners, texts, sources = emptied, [""] * len(emptied), [Source.EMPTIED] * len(emptied)
    spelled: list[tuple[Ints, Edits]] = []
    unexplained: list[int] = []
    start = 0
    for name, members in groupby(values["column"].to_list()):
        stop = start + len(list(members))
        found = columns[name].propose(every[start:stop])
        owners += [start + owner for owner in found.owners]
        texts += found.texts
        sources += found.sources
        spelled += [(start + edits.owner, edits) for edits in found.edits]
        unexplained += [start + owner for owner in found.unexplained]
        start = stop
    for at, mends in word_mends([every[owner] for owner in unexplained]) if unexplained else ():
        owners += [unexplained[at]] * len(mends)
        texts += mends
        sources += [Source.WORD if len(mends) == 1 else Source.EITHER_WORD] * len(mends)
    plain = len(owners)
    features = [np.zeros((1, len(EDIT_FEATURES)))]
    for edited, edits in spelled:
        owners += edited.tolist()
        texts += edits.text
        sources += [Source.SPELLING] * len(edited)
        digits, letters = (
            list(map(test, edits.character)) for test in (str.isdecimal, str.isalpha)
        )
        gains = (edits.letter_gain, edits.class_gain, edits.lead)
        features.append(np.column_stack([*np.arcsinh(np.array(gains) / 3), digits, letters]))
    proposals = pl.DataFrame(
        {
            "owner": np.array(owners, np.uint32),
            "text": pl.Series(texts, dtype=pl.String),
            "sources": 1 << np.array(sources, np.int64),
            "edit": np.maximum(np.arange(len(owners)) - plain + 1, 0),
        }
    )
    return proposals, np.concatenate(features)
