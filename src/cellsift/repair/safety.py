"""Which suggestions `fix` applies unasked: those with a proof, however likely the others are.

There are three: the change keeps the meaning; it undoes a slip that two witnesses confirm; or the
user has made the same change of form. None reads a probability, so like cells are treated alike.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from cellsift.profile.meaning import ChangeOfForm, change_of_form
from cellsift.profile.meaning.form import KEY_AGREES
from cellsift.repair.cases import Case
from cellsift.repair.proposing import ColumnRepairs
from cellsift.repair.slips import consult_word_lists, key_agrees, slip_between


class Proof(Enum):
    NONE = auto()
    FORM = auto()
    """The cell says what it said before."""
    SLIP = auto()
    """It holds only in a row that has nothing against it."""


class Judgement(NamedTuple):
    proof: Proof = Proof.NONE
    rewrite: str = ""


def judge(suggested: Sequence[tuple[Case, str, ColumnRepairs]]) -> list[Judgement]:
    """For each case, with its suggestion and its column."""
    judgements, slips = [], {}
    for at, (case, text, column) in enumerate(suggested):
        change = change_of_form(case.value, text, column.usage.conventions)
        proof = Proof.NONE
        if case.value in column.labelled.right or text in column.labelled.wrong:
            pass
        elif change:
            proof = Proof.FORM if _is_proven(change, case, text, column) else Proof.NONE
        elif _is_corrected(case, text, column) or column.witnesses.confirm_stray_letter(case, text):
            proof = Proof.SLIP
        elif slip := slip_between(case.value, text):
            slips[at] = slip
        judgements.append(Judgement(proof, change.label if change else ""))
    for at, spelt in zip(slips, consult_word_lists(list(slips.values())), strict=True):
        case, text, column = suggested[at]
        if column.witnesses.confirm(case, text, slips[at], spelt):
            judgements[at] = Judgement(Proof.SLIP)
    return judgements


def _is_corrected(case: Case, text: str, column: ColumnRepairs) -> bool:
    return column.learned is not None and column.learned.respellings.get(case.value) == text


def _is_proven(change: ChangeOfForm, case: Case, text: str, column: ColumnRepairs) -> bool:
    usage, learned = column.usage, column.learned
    if learned and learned.has_taught(change, case.value, text):
        return True
    assumes = change.assumes - {KEY_AGREES} if key_agrees(case, text, usage) else change.assumes
    is_established = usage.counts[text] > max(usage.counts[case.value], 1)
    return not assumes and (is_established or not change.is_respelling)
