"""The one violation or sign that gives a cell its kind, its reason and its suggestion."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from cellsift.checks.rule import Violations, rule_name
from cellsift.explanation.label_signs import LABEL_SIGNS
from cellsift.explanation.suspects import Suspects
from cellsift.signs import SIGNS
from cellsift.signs.sign import Sign
from cellsift.signs.value_signs import VALUE_SIGNS
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.support.hashing import encode

FIELDS = ("kind", "reason", "rule", "cause", "suggestion")
DECISIVE = 0.5
_AS_GOOD = 0.3
"""A cause that agrees with the repairer is preferred from this share of the strongest's rank."""


class _OfViolations:
    def __init__(self, suspects: Suspects, violations: Violations) -> None:
        self._rule, self._found = violations.rule, violations.found
        self._places = np.full(len(suspects.rows), -1)
        self._places[violations.rows] = violations.places
        self.strengths = np.zeros(len(suspects.rows))
        self.strengths[violations.rows] = violations.strengths
        self._is_own = self._rule.column.at == suspects.at
        self._header = suspects.header
        self.kind = self._rule.error_kind if self._is_own else "conflict"

    @property
    def ranks(self) -> Floats:
        """On the signs' scale, with a decisive violation above them all."""
        ranks = np.where(self.strengths > 0, 0.5 + self.strengths, 0)
        return ranks + 3 * (self.strengths >= DECISIVE) if self._is_own else 0.6 * ranks

    def expected(self, cells: Ints) -> list[str | None]:
        if not self._is_own:
            return [None] * len(cells)
        return [self._found[place].expected for place in self._places[cells].tolist()]

    def describe(self, cells: Ints) -> tuple[Any, ...]:
        found = [self._found[place] for place in self._places[cells].tolist()]
        rule, reasons = self._rule, [each.reason for each in found]
        if self._is_own:
            return self.kind, reasons, rule.name, [each.cause for each in found]
        reason = f"{rule.sentence()} in {rule.support()}, but not in this one"
        return self.kind, reason, rule_name(rule.kind, self._header, [rule.column.name]), ""


class _OfSign:
    def __init__(self, suspects: Suspects, sign: Sign) -> None:
        self._suspects, self._sign, self.ranks = suspects, sign, sign.strength(suspects)
        self.kind = sign.kind

    def expected(self, cells: Ints) -> list[str | None]:
        if self._sign.expected is None:
            return [None] * len(cells)
        return [*self._sign.expected(self._suspects.take(cells))]

    def describe(self, cells: Ints) -> tuple[Any, ...]:
        sign, suspects = self._sign, self._suspects
        said = cells
        spread: Ints = np.arange(len(cells))
        if sign in VALUE_SIGNS:
            firsts, spread = encode(suspects.column.hashes[suspects.rows[cells]])
            said = cells[firsts]
        reasons = np.array([*sign.say(suspects.take(said))], object)[spread]
        if sign.keys is None:
            return sign.kind, reasons, rule_name(sign.name, suspects.header), ""
        keys = [*sign.keys(suspects.take(cells))]
        names = {each: rule_name(sign.name, suspects.header, each) for each in set(keys)}
        return sign.kind, reasons, [names[each] for each in keys], ""


class Causes:
    """Everything that can be said against some cells of one column."""

    def __init__(self, suspects: Suspects) -> None:
        self._suspects, self.size = suspects, len(suspects.rows)
        self._violations = [_OfViolations(suspects, each) for each in _violations_of(suspects)]
        self._causes: list[_OfViolations | _OfSign] = [
            *self._violations,
            *(_OfSign(suspects, s) for s in (*SIGNS, *LABEL_SIGNS)),
        ]
        self._ranks = np.array([each.ranks for each in self._causes])

    def kinds(self) -> np.ndarray:
        """The kind of each cell's strongest cause."""
        return np.array([each.kind for each in self._causes], object)[self._ranks.argmax(axis=0)]

    def expectations(self) -> tuple[np.ndarray, np.ndarray]:
        """What the strongest violation that names a value expects; and that, if it is decisive."""
        expected, strongest = np.full(self.size, None), np.zeros(self.size)
        for each in self._violations:
            cells = np.flatnonzero(each.strengths > strongest)
            texts = np.array(each.expected(cells), object)
            named = np.not_equal(texts, np.array(None))
            expected[cells[named]], strongest[cells[named]] = (
                texts[named],
                each.strengths[cells[named]],
            )
        return expected, np.where(strongest >= DECISIVE, expected, np.array(None))

    def describe(self, suggestions: np.ndarray, is_firm: Mask) -> dict[str, np.ndarray]:
        """`FIELDS` for each cell, from its strongest cause that names no other right value.

        Where only a far weaker cause would do, the strongest's own value takes the place of a
        suggestion that is not firm.
        """
        ranks, cells = self._ranks.copy(), np.arange(self.size)
        strongest, least = ranks.argmax(axis=0), _AS_GOOD * np.minimum(ranks.max(axis=0), 1)
        chosen, suggestions = strongest.copy(), suggestions.copy()
        firsts = named = self._named(chosen, cells)
        while len(
            cells := cells[np.not_equal(named, np.array(None)) & (named != suggestions[cells])]
        ):
            ranks[chosen[cells], cells] = 0
            chosen[cells] = ranks[:, cells].argmax(axis=0)
            is_weak = ranks[chosen[cells], cells] < least[cells] * ~is_firm[cells]
            weak, cells = cells[is_weak], cells[~is_weak]
            chosen[weak], suggestions[weak] = strongest[weak], firsts[weak]
            named = self._named(chosen[cells], cells)
        found = {name: np.empty(self.size, object) for name in FIELDS[:-1]}
        for which in np.unique(chosen).tolist():
            cells = np.flatnonzero(chosen == which)
            for field, texts in zip(
                found.values(), self._causes[which].describe(cells), strict=True
            ):
                field[cells] = texts
        self._name_conflicts(found["kind"], suggestions)
        return found | {"suggestion": suggestions}

    def _name_conflicts(self, kinds: np.ndarray, suggestions: np.ndarray) -> None:
        """A clash with other rows is named for what it is, where the value itself shows that."""
        cells = np.flatnonzero(kinds == "conflict")
        if not len(cells):
            return
        s = self._suspects.take(cells)
        new = [each or "" for each in suggestions[cells]]
        is_near = cpdist(s.texts(s.at), new, scorer=OSA.normalized_similarity) >= 0.6
        is_near &= (s["value_rarity"] < -1) & (s["count"] < 0.02 * s.profile.rows + 2)
        tests = {
            "encoding": s["is_garbled"] > 0,
            "missing": s["is_empty"] > 0,
            "placeholder": s["is_placeholder"] > 0,
            "typo": is_near & (s["has_digit"] == 0),
            "format": is_near & (s["pattern_rarity"] < np.log(0.05)),
        }
        kinds[cells] = np.select([*tests.values()], [*tests], "conflict")

    def _named(self, chosen: Ints, cells: Ints) -> np.ndarray:
        named = np.full(len(cells), None)
        for which in np.unique(chosen).tolist():
            named[chosen == which] = self._causes[which].expected(cells[chosen == which])
        return named


def _violations_of(suspects: Suspects) -> Iterator[Violations]:
    """Those of the cells themselves, and of rules that read them."""
    batch = suspects.batch
    for at in (suspects.at, *batch.partners[suspects.at]):
        for each in batch.violations[at]:
            is_read = at == suspects.at or suspects.header in each.rule.keys
            if is_read and len((some := each.among(suspects.rows)).rows):
                yield some
