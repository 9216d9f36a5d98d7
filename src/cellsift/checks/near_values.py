"""A rare value that is a slip for, or the start of, one that the column often holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from cellsift.checks.blemish import WEAKEST, shown
from cellsift.checks.habit import Habit, evidence
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.content import WORDS, Content, names_people
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import counted
from cellsift.values.nulls import is_placeholder_text
from cellsift.values.spelling import is_familiar, is_listed, spell

_FEWEST_ROWS, _MOST_USUAL, _MOST_RARE = 4, 200, 20_000
_LEAD = 4
"""At this many times the rare value's rows, the usual one is as likely right as not."""
_TWO_SLIPS = 9
"""From this length, a value may be two slips from the right one."""
_CLOSED = Habit(1, 0.35)
"""Where new values keep coming, one more that resembles an old one is no surprise."""
_ANSWERS = (
    ("yes", "y", "true", "t", "1", "ja", "oui", "si", "sí", "sim"),
    ("no", "n", "false", "f", "0", "nein", "non", "não"),
)


@dataclass(frozen=True, eq=False)
class NearValues(ValueRule):
    kind = "near_values"
    error_kind = "typo"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} has no slips for its usual values"

    def violations(self, column: Column) -> Iterator[Violation]:
        for at, rows, usual, certainty, said in (
            self._own if column.is_reference else self._slips(column.values)
        ):
            strength = certainty * self._closedness / (1 + (_LEAD * rows / self._usual[usual]) ** 2)
            if strength >= WEAKEST:
                reason = (
                    f"{shown(column.values[at], usual)} {said} {shown(usual, column.values[at])},"
                    f" which is in {counted(self._usual[usual], 'row')}"
                )
                yield Violation(at, strength, reason, usual, usual)

    @cached_property
    def _usual(self) -> dict[str, int]:
        """The most used values and their rows, in that order."""
        counts = self.column.counts * (self.column.texts.lengths > 0)
        places = np.argsort(-counts, kind="stable")[:_MOST_USUAL]
        places = places[counts[places] >= _FEWEST_ROWS]
        return dict(zip(self.column.values.gather(places), counts[places].tolist(), strict=True))

    @cached_property
    def _own(self) -> list[tuple[int, int, str, float, str]]:
        return self._slips(self.column.values)

    @cached_property
    def _closedness(self) -> float:
        counts = self.column.counts
        novel = np.count_nonzero(counts == 1) - sum(rows == 1 for _, rows, *_ in self._own)
        closedness = _CLOSED.strength(evidence(counts[counts > 1]).sum(), novel / 4)
        usual = [each.lower() for each in self._usual]
        near = cdist(usual, usual, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8) == 1
        # Where the usual values are themselves one letter apart, so may a rare right one be.
        closedness *= 1 - float(near.any(axis=1).mean())
        return closedness / 2 if names_people(self.column) else closedness

    def _slips(self, values: pl.Series) -> list[tuple[int, int, str, float, str]]:
        """Each one's place and rows, its usual value, the certainty, and how they are related."""
        own, usual = self.column, list(self._usual)
        if not usual:
            return []
        is_own = values is own.values
        rows = (
            own.counts
            if is_own
            else values.replace_strict(own.values, own.counts, default=1).to_numpy()
        )
        places = np.flatnonzero(2 * rows <= self._usual[usual[0]])[:_MOST_RARE]
        rare = values.gather(places).str.strip_chars().str.to_lowercase().to_list()
        lower = [each.strip().lower() for each in usual]
        distances = cdist(rare, lower, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8)
        is_near = distances <= 2
        if len(usual) < 10:
            is_near |= np.array([0 < len(text) < 6 for text in rare], np.bool_)[:, None]
        found: dict[int, tuple[int, int, str, float, str]] = {}
        for which, choice in np.argwhere(is_near).tolist():
            at, text = int(places[which]), rare[which]
            if text in lower[: choice + 1] or 2 * rows[at] > self._usual[usual[choice]]:
                continue
            certainty, said = _as_short_form(text, lower[choice], lower), "says the same as"
            if not certainty and text and not is_placeholder_text(text):
                certainty = _as_slip(text, lower[choice], int(distances[which, choice]))
                said = "looks like a slip for"
            if certainty > (found[at][3] if at in found else 0):
                found[at] = at, int(rows[at]), usual[choice], certainty, said
        return list(found.values())


def _as_short_form(text: str, usual: str, others: list[str]) -> float:
    """Such as "Y" or "true" for "yes", and "F" for "female", in a column of few values."""
    if len(others) >= 10:
        return 0
    is_question = all(any(each in answers for each in others) for answers in _ANSWERS)
    if is_question and any(text in answers and usual in answers for answers in _ANSWERS):
        return 0.9
    start = text.removesuffix(".")
    is_start = start.isalpha() and (len(start) == 1 or start != text)
    return (
        0.75 if is_start and [each for each in others if each.startswith(start)] == [usual] else 0
    )


def _as_slip(text: str, usual: str, distance: int) -> float:
    """The chance that so small a difference is a slip, and not another word, number or grade."""
    if not 0 < distance <= 1 + (len(usual) >= _TWO_SLIPS):
        return 0
    words, usual_words = re.findall(r"[^\W_]+", text), re.findall(r"[^\W_]+", usual)
    new = [word for word in words if word not in usual_words]
    old = [word for word in usual_words if word not in words]
    if not new or not old or "".join(new) == "".join(old):
        return 0
    was, now = "".join(old), "".join(new)
    # One character is a whole word in a script without case, and a grade in a short word.
    if min(map(len, old)) < 3 or not was.isalpha() or not was.islower() or not was.strip("ivx"):
        return 0
    if not now.isalpha():
        # A digit among letters is a slip; one after them numbers the thing.
        certainty = 0 if now.startswith(was) else 0.85
    elif not is_listed(spell(new)).all():
        certainty = 0.9 if distance == 1 else 0.6 * (len(was) >= _TWO_SLIPS)
    elif distance > 1:
        certainty = 0
    elif not is_familiar(spell(new), None).all() and is_familiar(spell(old), None).all():
        certainty = 0.7
    elif len(new) > 1 or len(old) > 1 or f"{was}s" == now or f"{now}s" == was:
        certainty = 0.75 if len(usual) > 8 else 0.55
    else:
        certainty = 0.6 if len(words) > 1 and len(was) > 4 else 0.35
    # A short word, or one with another first letter, is as often another word.
    return certainty * (0.55 if len(was) < 5 or now[0] != was[0] else 1)


def find(profile: TableProfile) -> list[NearValues]:
    contents = WORDS - {Content.PROSE}
    return [NearValues(column) for column in profile.columns if column.content in contents]
