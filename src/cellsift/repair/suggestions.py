"""The likely right value of each suspect cell, and how far to trust it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.profile.table import TableProfile
from cellsift.repair.candidates import Candidates, ColumnValue, gather
from cellsift.repair.cases import Case, CaseFields, cases_of
from cellsift.repair.changes import SLIPS, count_changes
from cellsift.repair.column import Column
from cellsift.repair.evidence import Features, describe
from cellsift.repair.labelled import Labelled, labelled_columns
from cellsift.repair.memo import Memo
from cellsift.repair.profile import profile_of
from cellsift.repair.ranking import confidences, rank
from cellsift.repair.risks import Risk, risk_of
from cellsift.repair.sources import Proposals
from cellsift.support.arrays import Floats

CONFIDENT = 0.8
"""`fixed()` applies a suggestion from this confidence up."""

_UNPROVEN = 0.75
"""The most that a risky change is given until the user has made one like it."""
_UNITED_PEERS = 8
_WORTH_SHOWING = 0.3
_SETTLED_ODDS = 25
"""A lesson with these odds is not weighed against other candidates."""
_LEAST_ROOM = 0.03
"""The room that the ranker always leaves for a lesson that it knows nothing of."""

_SCHEMA = pl.Schema({"suggestion": pl.String, "confidence": pl.Float64, "safe": pl.Boolean})


class Answer(NamedTuple):
    text: str | None = None
    chance: float = 0.0
    """That the text is right, given that the cell is wrong."""
    shift: float = 0.0
    """What it adds to the detector's log-odds that the cell is wrong."""


class Repairer:
    """Suggests repairs from a table's own values and the user's corrections.

    `reference` holds the rows learned from and `examples` the labelled rows, both as text.
    `verdicts` has a row for each labelled cell: example, column, wrong and correction.
    Nothing is computed until a column has a suspect. Threads may share a Repairer: at worst, two
    compute the same thing.
    """

    def __init__(
        self, profile: TableProfile, examples: pl.DataFrame, verdicts: pl.DataFrame
    ) -> None:
        self._reference = profile.cells
        self._examples = examples
        self._verdicts = verdicts
        self._columns: dict[str, Column] = {}
        self._proposals: Memo[ColumnValue, Proposals] = Memo()
        self._answers: Memo[CaseFields, Answer] = Memo()

    def suggest(self, suspects: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
        """Give each suspect's `suggestion` and `confidence`, in order.

        The confidence is the probability that the cell is wrong and the suggestion exactly right.
        Neither depends on the other suspects or rows.
        """
        if suspects.is_empty():
            return _SCHEMA.to_frame()
        answers = self._answers.answers(self.cases(suspects, cells), self._answer)
        texts, chances, shifts = zip(*answers, strict=True)
        found = confidences(np.array(chances), np.array(shifts), suspects["probability"].to_numpy())
        # Rounding hides the last bits, which may differ with the size of the batch.
        found = found.round(4)
        return pl.DataFrame(
            {"suggestion": texts, "confidence": found, "safe": found >= CONFIDENT}, _SCHEMA
        )

    def cases(self, suspects: pl.DataFrame, cells: pl.DataFrame) -> list[CaseFields]:
        """Work is least where each column's suspects stand together."""
        sources = {name: self._column(name).sources for name in set(suspects["column"].to_list())}
        return cases_of(suspects, cells, sources)

    def taught_faults(self, cells: pl.DataFrame) -> Floats:
        """Rows by columns: the chance that a cell is in a form that the user has corrected."""
        chances = np.zeros(cells.shape, np.float32)
        for name, said in self._labelled.items():
            lessons = self._column(name).lessons if said.corrections else None
            if lessons and lessons.knows_formats:
                texts = cells[name].to_list()
                known = {text: lessons.fault_chance(text) for text in set(texts)}
                chances[:, cells.get_column_index(name)] = list(map(known.__getitem__, texts))
        return chances

    def evidence(self, cases: Sequence[Case]) -> tuple[Candidates, Features]:
        """What the networks see, and are trained on."""
        candidates = gather(cases, self._columns, self._proposals)
        if not candidates.text:
            return candidates, {}
        return candidates, describe(cases, candidates, self._columns, self._changes)

    def _column(self, name: str) -> Column:
        if name not in self._columns:
            labelled = self._labelled.get(name, Labelled())
            self._columns[name] = Column(name, profile_of(self._reference, name), labelled)
        return self._columns[name]

    @cached_property
    def _labelled(self) -> dict[str, Labelled]:
        return labelled_columns(self._examples, self._verdicts)

    @cached_property
    def _changes(self) -> Floats:
        return count_changes(
            [each for said in self._labelled.values() for each in said.corrections]
        )

    def _answer(self, fields: list[CaseFields]) -> list[Answer]:
        cases = list(map(Case._make, fields))
        taught = {
            at: lesson
            for at, case in enumerate(cases)
            if (lessons := self._columns[case.column].lessons)
            and (lesson := lessons.mend(case.value, case.read))
        }
        settled = {at for at, (_, odds) in taught.items() if odds >= _SETTLED_ODDS}
        unsettled = [at for at in range(len(cases)) if at not in settled]
        answers = [Answer()] * len(cases)
        for at, answer in self._ranked([cases[at] for at in unsettled]):
            answers[unsettled[at]] = answer
        for at, lesson in taught.items():
            answers[at] = _weighed(self._columns[cases[at].column], *lesson, answers[at])
        return [each if each.chance >= _WORTH_SHOWING else Answer() for each in answers]

    def _ranked(self, cases: list[Case]) -> Iterator[tuple[int, Answer]]:
        """For each case that has candidates: its position and the likeliest."""
        candidates, features = self.evidence(cases)
        if not features:
            return
        (best, chances, _), shifts = rank(features, candidates.case)
        chosen = (candidates.case[best], best, candidates.sources[best], chances, shifts)
        for at, place, sources, chance, shift in zip(*(e.tolist() for e in chosen), strict=True):
            text = candidates.text[place]
            is_unproven = chance > _UNPROVEN and not self._may_change(cases[at], text, sources)
            yield at, Answer(text, _UNPROVEN if is_unproven else chance, shift)

    def _may_change(self, case: Case, text: str, sources: int) -> bool:
        column = self._columns[case.column]
        risk = risk_of(case.value, text, sources, column.profile)
        if risk is Risk.NONE:
            return True
        if risk is Risk.SPELLING:
            return bool(self._changes[SLIPS].any())
        peers = case.peer_count if text == case.peer_value else None
        united = peers and peers >= _UNITED_PEERS and case.peer_share == 1
        if risk is Risk.GAP and (united or text == case.expected):
            return True
        # Where two rows disagree, either may be the wrong one.
        return bool({risk, Risk.FACT} & column.risks_taken) and peers != 1


def _weighed(column: Column, taught: str, odds: float, ranked: Answer) -> Answer:
    """The likelier of what the corrections teach and what the ranker chose."""
    assert column.lessons
    if ranked.text == taught:
        # The surer the lesson, the less the choice needs the caution due to a guess.
        shift = max(ranked.shift, ranked.shift / (1 + odds))
        return Answer(taught, 1 - (1 - ranked.chance) / (1 + odds), shift)
    if ranked.text is not None and not column.lessons.would_change(ranked.text):
        # A text that the column has never held is a weak rival to what the user taught.
        rival = ranked.chance if ranked.text in column.profile.counts else ranked.chance / 2
        odds *= min(1 - rival + _LEAST_ROOM, 1)
        if odds <= ranked.chance:
            return ranked._replace(chance=ranked.chance / (1 + odds))
    return Answer(taught, odds / (1 + odds))
