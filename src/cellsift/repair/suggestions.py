"""The likely right value of each suspect cell, and how far to trust it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.repair.candidates import HINTS, Candidates, gather
from cellsift.repair.column import Column, Labelled
from cellsift.repair.evidence import Features, describe
from cellsift.repair.lessons import Correction
from cellsift.repair.ranking import load_ranker
from cellsift.support.arrays import Floats

CONFIDENT = 0.8
"""`fixed()` applies a suggestion from this confidence up."""

_WORTH_SHOWING = 0.3
_SETTLED_ODDS = 100
"""A lesson with these odds is not weighed against other candidates."""
_LEAST_ROOM = 0.03
"""The room that the ranker always leaves for a lesson that it knows nothing of."""

_SCHEMA = pl.Schema({"suggestion": pl.String, "confidence": pl.Float64})


class Mender:
    """Suggests repairs from a table's own values and the user's corrections.

    `reference` holds the rows learned from and `examples` the labelled rows, both as text.
    `verdicts` has a row for each labelled cell: example, column, wrong and correction.
    Nothing is computed until a column has a suspect. Threads may share a Mender: at worst, two
    compute the same thing.
    """

    def __init__(
        self, reference: pl.DataFrame, examples: pl.DataFrame, verdicts: pl.DataFrame
    ) -> None:
        self._reference = reference
        self._examples = examples
        self._verdicts = verdicts
        self._columns: dict[str, Column] = {}

    def suggest(self, suspects: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
        """Give each suspect's `suggestion` and `confidence`, in order.

        The confidence is the probability that the cell is wrong and the suggestion exactly right.
        Neither depends on the other suspects or rows.
        """
        if suspects.is_empty():
            return _SCHEMA.to_frame()
        cases, case_of = self.cases(suspects, cells)
        taught = dict(self._taught(cases))
        is_open = np.ones(cases.height, bool)
        is_open[[at for at, (_, odds) in taught.items() if odds >= _SETTLED_ODDS]] = False
        texts, chances = np.full(cases.height, None), np.zeros(cases.height)
        if is_open.any():
            texts[is_open], chances[is_open] = self._ranked(cases.filter(is_open))
        names = cases["column"].to_list()
        for at, lesson in taught.items():
            column = self._columns[names[at]]
            texts[at], chances[at] = _weighed(column, *lesson, texts[at], chances[at])
        # Rounding hides the last bits, which may differ with the size of the batch.
        chances = chances.round(4)
        unlikely = chances < _WORTH_SHOWING
        texts[unlikely], chances[unlikely] = None, 0
        return pl.DataFrame(
            {
                "suggestion": pl.Series(texts.tolist(), dtype=pl.String).gather(case_of),
                "confidence": chances[case_of] * suspects["probability"].to_numpy(),
            }
        )

    def cases(self, suspects: pl.DataFrame, cells: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
        """The suspects that differ in something a repair reads, and which one each suspect is."""
        read = {
            source: pl.when(pl.col("column").is_in(readers)).then(
                cells[source].gather(suspects["row"])
            )
            for source, readers in self._readers(suspects["column"].unique().to_list()).items()
            if source in cells.columns
        }
        keyed = suspects.select(
            pl.col("column", "value", *HINTS).cast(pl.String),
            pl.col("peer_share", "peer_count").cast(pl.Float64).fill_null(0).round(2),
            row=pl.struct(**read) if read else None,
        )
        cases = (
            keyed.with_row_index("suspect").group_by(keyed.columns).agg("suspect").sort("column")
        )
        case_of = np.empty(suspects.height, np.intp)
        members = cases["suspect"]
        case_of[members.explode().to_numpy()] = np.repeat(
            np.arange(cases.height), members.list.len().to_numpy()
        )
        return cases.drop("suspect"), case_of

    def evidence(self, cases: pl.DataFrame) -> tuple[Candidates, Features]:
        """What the ranker sees, and is trained on."""
        candidates = gather(cases, self._columns)
        if not len(candidates.case):
            return candidates, {}
        corrections = [each for said in self._labelled.values() for each in said.corrections]
        return candidates, describe(cases, candidates, self._columns, corrections)

    @cached_property
    def _labelled(self) -> dict[str, Labelled]:
        rows = self._examples.rows(named=True)
        labelled: defaultdict[str, Labelled] = defaultdict(Labelled)
        verdicts = self._verdicts.select("example", "column", "wrong", "correction")
        for example, name, wrong, correction in verdicts.rows():
            row = rows[example]
            if not wrong:
                labelled[name].right.append(row)
                continue
            labelled[name].wrong.add(row[name])
            if correction not in (None, row[name]):
                labelled[name].corrections.append(Correction(row[name], correction, row))
        return dict(labelled)

    def _readers(self, names: list[str]) -> dict[str, list[str]]:
        """Prepare these columns; say which of them have rules that read each other column."""
        readers = defaultdict(list)
        for name in names:
            if name not in self._columns:
                labelled = self._labelled.get(name, Labelled())
                self._columns[name] = Column(self._reference[name], labelled)
            for source in self._columns[name].lessons.sources:
                readers[source].append(name)
        return readers

    def _taught(self, cases: pl.DataFrame) -> Iterator[tuple[int, tuple[str, float]]]:
        """For the cases that the corrections speak to: the repair and its odds."""
        corrected = [name for name, said in self._labelled.items() if said.corrections]
        if not corrected:
            return
        spoken = (
            cases.select("column", "value", "row")
            .with_row_index()
            .filter(pl.col("column").is_in(corrected))
        )
        for at, name, value, row in spoken.rows():
            if lesson := self._columns[name].taught(value, row or {}):
                yield at, lesson

    def _ranked(self, cases: pl.DataFrame) -> tuple[np.ndarray, Floats]:
        """Each case's likeliest candidate, or None, and the probability that it is right."""
        texts, chances = np.full(cases.height, None), np.zeros(cases.height)
        candidates, features = self.evidence(cases)
        if features:
            each = load_ranker().chances(features, candidates.case).round(6)
            order = np.lexsort((-each, candidates.case))
            best = order[np.diff(candidates.case, prepend=-1) > 0]
            texts[candidates.case[best]] = candidates.text.gather(best).to_list()
            chances[candidates.case[best]] = each[best]
        return texts, chances


def _weighed(
    column: Column, taught: str, odds: float, ranked: str | None, chance: float
) -> tuple[str, float]:
    """The likelier of what the corrections teach and what the ranker chose."""
    if ranked == taught:
        return taught, 1 - (1 - chance) / (1 + odds)
    if ranked is None or column.lessons.would_change(ranked):
        return taught, odds / (1 + odds)
    odds *= min(1 - chance + _LEAST_ROOM, 1)
    if odds > chance:
        return taught, odds / (1 + odds)
    return ranked, chance / (1 + odds)
