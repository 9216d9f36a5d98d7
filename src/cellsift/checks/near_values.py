"""A rare value that is a slip for, or the start of, one that the column often holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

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
from cellsift.values.spelling import is_listed, spell

_FEWEST_ROWS, _MOST_USUAL, _FEW_VALUES = 4, 200, 10
_LEAD = 4
"""At this many times the rare value's rows, the usual one is as likely right as not."""
_LETTERS_PER_SLIP, _MOST_SLIPS = 4, 3
_CLOSED = Habit(1, 0.35)
"""Where new values keep coming, one more that resembles an old one is no surprise."""
_ANSWERS = (
    ("yes", "y", "true", "t", "1", "ja", "oui", "si", "sí", "sim"),
    ("no", "n", "false", "f", "0", "nein", "non", "não"),
)
_LETTERS, _DIGITS = re.compile(r"[^\W\d_]+"), re.compile(r"\d+")


class _Slip(NamedTuple):
    at: int
    rows: int
    usual: str
    certainty: float
    said: str


@dataclass(frozen=True, eq=False)
class NearValues(ValueRule):
    kind = "near_values"
    error_kind = "typo"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} has no slips for its usual values"

    def violations(self, column: Column) -> Iterator[Violation]:
        slips = self._own if column.is_reference else self._slips(column.values)
        for at, rows, usual, certainty, said in slips:
            strength = certainty * self._closedness / (1 + (_LEAD * rows / self._usual[usual]) ** 2)
            if strength >= WEAKEST:
                value, usual_rows = column.values[at], counted(self._usual[usual], "row")
                reason = (
                    f"{shown(value, usual)} {said} {shown(usual, value)}, which is in {usual_rows}"
                )
                yield Violation(at, strength, reason, usual, usual)

    @cached_property
    def _usual(self) -> dict[str, int]:
        """The most used values and their rows, in that order; none if they fill few rows."""
        counts = self.column.counts * (self.column.texts.lengths > 0)
        places = np.argsort(-counts, kind="stable")[:_MOST_USUAL]
        places = places[counts[places] >= _FEWEST_ROWS]
        if counts[places].sum() < counts.sum() / 5:
            return {}
        return dict(zip(self.column.values.gather(places), counts[places].tolist(), strict=True))

    @cached_property
    def _own(self) -> list[_Slip]:
        return self._slips(self.column.values)

    @cached_property
    def _closedness(self) -> float:
        counts = self.column.counts
        novel = np.count_nonzero(counts == 1) - sum(each.rows == 1 for each in self._own)
        usual = [each.lower() for each in self._usual]
        near = cdist(usual, usual, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8) == 1
        # Where the usual values are themselves one letter apart, so may a rare right one be.
        apart = 1 - np.average(
            near.any(axis=1), weights=evidence(np.array([*self._usual.values()]))
        )
        return _CLOSED.strength(evidence(counts[counts > 1]).sum(), novel / 4) * float(apart)

    def _slips(self, values: pl.Series) -> list[_Slip]:
        own, usual = self.column, list(self._usual)
        if not usual:
            return []
        rows = own.counts
        if values is not own.values:
            rows = values.replace_strict(own.values, own.counts, default=1).to_numpy()
        places = np.flatnonzero(2 * rows <= self._usual[usual[0]])
        rare = values.gather(places).str.strip_chars().str.to_lowercase().to_list()
        lower, is_few = [each.strip().lower() for each in usual], len(usual) < _FEW_VALUES
        reach = _MOST_SLIPS if is_few else _MOST_SLIPS - 1
        distances = cdist(rare, lower, scorer=OSA.distance, score_cutoff=reach, dtype=np.uint8)
        is_near = distances <= reach
        if is_few:
            is_near |= np.array([len(text) < 6 for text in rare], np.bool_)[:, None]
        is_near &= 2 * rows[places, None] <= np.array([*self._usual.values()])
        pairs = [
            (which, choice)
            for which, choice in np.argwhere(is_near).tolist()
            if rare[which] not in ("", *lower[: choice + 1])
        ]
        listed = _listed([text for one, other in pairs for text in (rare[one], lower[other])])
        found: dict[int, _Slip] = {}
        for which, choice in pairs:
            at, text = int(places[which]), rare[which]
            certainty = _as_short_form(text, lower[choice], lower) if is_few else 0
            said = "says the same as" if certainty else "looks like a slip for"
            if not certainty and not is_placeholder_text(text):
                certainty = _as_slip(text, lower[choice], int(distances[which, choice]), listed)
            if certainty > (found[at].certainty if at in found else 0):
                found[at] = _Slip(at, int(rows[at]), usual[choice], certainty, said)
        return list(found.values())


def _listed(texts: list[str]) -> set[str]:
    """The listed ones of all their words."""
    words = list({word for text in set(texts) for word in _LETTERS.findall(text)})
    return set(compress(words, is_listed(spell(words)))) if words else set()


def _as_short_form(text: str, usual: str, others: list[str]) -> float:
    """Such as "Y" or "true" for "yes", and "F" for "female", in a column of few values."""
    is_question = all(any(each in answers for each in others) for answers in _ANSWERS)
    if is_question and any(text in answers and usual in answers for answers in _ANSWERS):
        return 0.9
    start = text.removesuffix(".")
    is_start = start.isalpha() and (len(start) == 1 or start != text)
    return 0.75 * (is_start and [each for each in others if each.startswith(start)] == [usual])


def _as_slip(text: str, usual: str, distance: int, listed: set[str]) -> float:
    """The chance that so small a difference is a slip, and not another word, number or grade."""
    if not 0 < distance <= _MOST_SLIPS:
        return 0
    if _DIGITS.findall(text) != _DIGITS.findall(usual):
        # A digit among letters is a slip; any other numbers the thing.
        is_within = re.search(r"[a-z]\d[a-z]", text) and not _DIGITS.search(usual)
        return 0.85 * bool(is_within and distance == 1 and len(usual) > 4)
    words, usual_words = _LETTERS.findall(text), _LETTERS.findall(usual)
    new = [word for word in words if word not in usual_words]
    old = [word for word in usual_words if word not in words]
    was, now = "".join(old), "".join(new)
    # One character is a whole word in a script without case, and a grade in a short word.
    if now in ("", was) or not was.islower() or min(map(len, old)) < 3 or not was.strip("ivx"):
        return 0
    if distance > max(len(was) // _LETTERS_PER_SLIP, 1):
        return 0
    if not listed.issuperset(new):
        certainty = 0.9 if distance == 1 else 0.7
    elif distance > 1:
        certainty = 0
    elif len(new) > 1 or len(old) > 1 or f"{was}s" == now or f"{now}s" == was:
        certainty = 0.75 if len(usual) > 8 else 0.55
    else:
        certainty = 0.6 if len(words) > 1 and len(was) > 4 else 0.35
    # A short word, or one with another first letter, is as often another word.
    return certainty * (0.55 if len(was) < 5 or now[0] != was[0] else 1)


def find(profile: TableProfile) -> list[NearValues]:
    return [
        NearValues(column)
        for column in profile.columns
        if column.content in WORDS - {Content.PROSE} and not names_people(column)
    ]
