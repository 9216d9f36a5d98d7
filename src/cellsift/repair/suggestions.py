"""The likely right value of each suspect cell, and whether it may be applied unasked."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.profile.table import TableProfile
from cellsift.repair.candidates import Candidates, ColumnValue, gather
from cellsift.repair.cases import Case, CaseFields, cases_of
from cellsift.repair.changes import count_changes
from cellsift.repair.contradictions import Companions
from cellsift.repair.evidence import Features, describe
from cellsift.repair.labelled import Labelled, LearnedRepair, labelled_columns
from cellsift.repair.memo import Memo
from cellsift.repair.proposing import ColumnRepairs
from cellsift.repair.ranking import rank
from cellsift.repair.safety import Judgement, Proof, judge
from cellsift.repair.sources import Proposals
from cellsift.repair.usage import Usage
from cellsift.support.arrays import Floats, Mask

_WORTH_SHOWING = 0.3
_SETTLED_ODDS = 25
"""A learned repair with these odds is not weighed against other candidates."""
_LEAST_ROOM = 0.03
"""The room that the ranker always leaves for a learned repair that it knows nothing of."""
_TAUGHT_FAULT = 0.98

_SCHEMA = pl.Schema(
    {
        "suggestion": pl.String,
        "confidence": pl.Float64,
        "safe": pl.Boolean,
        "basis": pl.String,
        "rewrite": pl.String,
    }
)


class Answer(NamedTuple):
    text: str | None = None
    chance: float = 0.0
    """That the text is right, given that the cell is wrong."""
    basis: str | None = None
    judgement: Judgement = Judgement()


class Repairer:
    """Suggests repairs from a table's own values and the user's corrections.

    `examples` holds the labelled rows as text. `verdicts` has a row for each labelled cell:
    example, column, wrong and correction. Nothing is computed until a column has a suspect.
    Threads may share a Repairer: at worst, two compute the same thing.
    """

    def __init__(
        self, profile: TableProfile, examples: pl.DataFrame, verdicts: pl.DataFrame
    ) -> None:
        self._profile, self._examples, self._verdicts = profile, examples, verdicts
        self._columns: dict[str, ColumnRepairs] = {}
        self._proposals: Memo[ColumnValue, Proposals] = Memo()
        self._answers: Memo[CaseFields, Answer] = Memo()
        self._companions: Memo[ColumnValue, Companions] = Memo()

    def suggest(self, suspects: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
        """For each suspect in order, whatever the other suspects and its probability are:

        - `suggestion`, or null;
        - `confidence`, the chance that it is exactly right if the cell is wrong;
        - `safe`, whether `fix` applies it unasked;
        - `basis`, a phrase that names the user's correction behind it, or null;
        - `rewrite`, the name of its change of form, or "" if it says something else.
        """
        if suspects.is_empty():
            return _SCHEMA.to_frame()
        answers = self._answers.answers(self.cases(suspects, cells), self._answer)
        texts, chances, bases, judgements = zip(*answers, strict=True)
        proofs, rewrites = zip(*judgements, strict=True)
        safe = np.array([proof is not Proof.NONE for proof in proofs])
        if slips := [at for at, proof in enumerate(proofs) if proof is Proof.SLIP]:
            safe[slips] = ~self._contradicted(suspects[slips], [texts[at] for at in slips], cells)
        # Rounding hides the last bits, which may differ with the size of the batch.
        found = texts, np.round(chances, 4), safe, bases, rewrites
        return pl.DataFrame(dict(zip(_SCHEMA, found, strict=True)), _SCHEMA)

    def cases(self, suspects: pl.DataFrame, cells: pl.DataFrame) -> list[CaseFields]:
        """Work is least where each column's suspects stand together."""
        sources = {name: self._column(name).sources for name in set(suspects["column"].to_list())}
        return cases_of(suspects, cells, sources)

    def taught_faults(self, cells: pl.DataFrame) -> Floats:
        """Rows by columns: the chance that a cell is in a form that the user has corrected."""
        chances = np.zeros(cells.shape, np.float32)
        for name, said in self._labelled.items():
            learned = self._column(name).learned if said.corrections else None
            if learned and learned.knows_faults:
                faulty = list(filter(learned.is_faulty, cells[name].unique().to_list()))
                marks = cells[name].is_in(faulty).to_numpy()
                chances[marks, cells.get_column_index(name)] = _TAUGHT_FAULT
        return chances

    def evidence(self, cases: Sequence[Case]) -> tuple[Candidates, Features]:
        """What the ranker sees, and is trained on."""
        candidates = gather(cases, self._columns, self._proposals)
        if not candidates.text:
            return candidates, {}
        return candidates, describe(cases, candidates, self._columns, self._changes)

    def _column(self, name: str) -> ColumnRepairs:
        if name not in self._columns:
            usage = Usage(self._profile.columns[self._profile.cells.get_column_index(name)])
            self._columns[name] = ColumnRepairs(name, usage, self._labelled.get(name, Labelled()))
        return self._columns[name]

    @cached_property
    def _labelled(self) -> dict[str, Labelled]:
        return labelled_columns(self._examples, self._verdicts)

    @cached_property
    def _changes(self) -> Floats:
        return count_changes(
            [each for said in self._labelled.values() for each in said.corrections]
        )

    def _contradicted(self, suspects: pl.DataFrame, texts: list[str], cells: pl.DataFrame) -> Mask:
        def of(keys: list[ColumnValue]) -> Iterator[Companions]:
            for name, text in keys:
                yield Companions(self._profile.columns, self._columns[name].usage.column.at, text)

        keys = list(zip(suspects["column"].to_list(), texts, strict=True))
        pairs = zip(self._companions.answers(keys, of), cells[suspects["row"]].rows(), strict=True)
        return np.array([companions.contradict(row) for companions, row in pairs])

    def _answer(self, fields: list[CaseFields]) -> list[Answer]:
        cases = list(map(Case._make, fields))
        columns = [self._columns[case.column] for case in cases]
        learned = {
            at: repair
            for at, (case, column) in enumerate(zip(cases, columns, strict=True))
            if column.learned and (repair := column.learned.mend(case.value, case.read))
        }
        settled = {at for at, repair in learned.items() if repair.odds >= _SETTLED_ODDS}
        unsettled = [at for at in range(len(cases)) if at not in settled]
        answers = [Answer()] * len(cases)
        for at, answer in self._ranked([cases[at] for at in unsettled]):
            answers[unsettled[at]] = answer
        for at, repair in learned.items():
            answers[at] = _weighed(columns[at], repair, answers[at])
        shown = {}
        for at, (case, answer) in enumerate(zip(cases, answers, strict=True)):
            if answer.chance < _WORTH_SHOWING and answer.text != case.proposed:
                # Where a check named a value, the reason has named it too.
                answers[at] = answer = Answer(case.proposed)
            if answer.text is not None:
                shown[at] = case, answer.text, columns[at]
        for at, judgement in zip(shown, judge(list(shown.values())), strict=True):
            answers[at] = answers[at]._replace(judgement=judgement)
        return answers

    def _ranked(self, cases: list[Case]) -> Iterator[tuple[int, Answer]]:
        """For each case that has candidates: its position and the likeliest."""
        candidates, features = self.evidence(cases)
        if features:
            best, chances = rank(features, candidates.case)
            for place, chance in zip(best.tolist(), chances.tolist(), strict=True):
                yield int(candidates.case[place]), Answer(candidates.text[place], chance)


def _weighed(column: ColumnRepairs, repair: LearnedRepair, ranked: Answer) -> Answer:
    """The likelier of what the corrections teach and what the ranker chose."""
    assert column.learned
    odds = repair.odds
    if ranked.text == repair.text:
        chance = 1 - (1 - ranked.chance) / (1 + odds)
        return Answer(repair.text, chance, repair.basis if odds > 1 else None)
    if ranked.text is not None and not column.learned.would_change(ranked.text):
        # A text that the column has never held is a weak rival to what the user taught.
        rival = ranked.chance if ranked.text in column.usage.counts else ranked.chance / 2
        odds *= min(1 - rival + _LEAST_ROOM, 1)
        if odds <= ranked.chance:
            return ranked._replace(chance=ranked.chance / (1 + odds))
    return Answer(repair.text, odds / (1 + odds), repair.basis)
