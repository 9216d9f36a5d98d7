"""A code that breaks its column's firm form: a digit too few, a wrong separator, the wrong case."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import polars as pl
from rapidfuzz.distance import OSA

from cellsift.checks.habit import Habit, evidence
from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.countries import varies_by_country
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import listed, quote
from cellsift.values.nulls import is_placeholder_text
from cellsift.values.shapes import pattern_of, patterns_of

_STANDARD = (Content.POSTCODE, Content.PHONE, Content.CHECKED_CODE)
_CODES = (*_STANDARD, Content.ID, Content.CODE)
_READ = 1500
_MOST_FORMS = 3
_LEAST_COVERED = 0.88
_SLIP, _STANDARD_SLIP, _OTHER = Habit(0.8, 0.015), Habit(0.9, 0.1), Habit(0.5, 0.004)
_CLASSES = {"9": "[0-9]", "A": r"\p{Lu}", "a": r"\p{Ll}", "X": r"[0-9\p{Lu}]", "x": r"[0-9\p{Ll}]"}
_WAYS: tuple[Callable[[str], str], ...] = (
    lambda pattern: pattern,
    lambda pattern: re.sub("[9A]", "X", pattern),
    lambda pattern: re.sub("[9a]", "x", pattern),
)
"""Letters and digits each in their place, or mixed as in a hash."""


@dataclass(frozen=True, eq=False)
class CodeForm(ValueRule):
    kind = "code_form"
    error_kind = "format"

    forms: tuple[str, ...]
    """Patterns, in which X and x are a digit or a letter of that case."""
    way: Callable[[str], str]

    def sentence(self) -> str:
        return f"{self.column.name} has the form {self._in_words}"

    def parameters(self) -> dict[str, Any]:
        return {"regex": self._regex}

    def violations(self, column: Column) -> Iterator[Violation]:
        for at, text in self._odd(column.values):
            form = self.way(pattern_of(text))
            nearest = min(self.forms, key=lambda each: OSA.distance(each, form))
            expected, fault = self._mend(text), _difference(form, nearest)
            if fault == "length" and (_outline(form) in self._stretching or self._counts_on(text)):
                continue
            if re.match(r"[-+]\d", text):  # A number from abroad, or an amount.
                continue
            is_slip = bool(expected) or OSA.distance(form, nearest) <= 1 + (len(nearest) > 11)
            is_slip |= self.column.content in _STANDARD and fault == "length"
            is_firm = self.column.content in _STANDARD or bool(expected)
            is_firm |= len(nearest) >= 9 and len(self.forms) == 1
            habit = _OTHER if not is_slip else _STANDARD_SLIP if is_firm else _SLIP
            keeping, breaking = self._evidence
            reason = (
                f"{quote(text)} differs in {fault} from the column's "
                f"codes, which have the form {self._in_words}"
            )
            yield Violation(at, habit.strength(keeping, breaking), reason, expected, fault)

    @property
    def _in_words(self) -> str:
        return listed([quote(form) for form in self.forms]).replace(" and ", " or ")

    @cached_property
    def _stretching(self) -> set[str]:
        """The shapes that come in more than one length, and so have no firm one."""
        shapes = Counter(map(_outline, self.forms))
        return {shape for shape, count in shapes.items() if count > 1}

    @cached_property
    def _regex(self) -> str:
        def part(symbol: str, count: int) -> str:
            one = _CLASSES.get(symbol) or (
                re.escape(symbol) if symbol.isascii() and symbol not in "<> " else symbol
            )
            return one if count == 1 else f"{one}{{{count}}}"

        parts = ([part(s, len(list(run))) for s, run in groupby(form)] for form in self.forms)
        return f"^(?:{'|'.join(map(''.join, parts))})$"

    def _odd(self, values: pl.Series) -> list[tuple[int, str]]:
        places = (~values.str.contains(self._regex)).arg_true()
        texts = values.gather(places).str.strip_chars()
        return [
            (at, text)
            for at, text in zip(places, texts, strict=True)
            if text
            and not is_placeholder_text(text)
            and self.way(pattern_of(text)) not in self.forms
        ]

    @cached_property
    def _evidence(self) -> tuple[float, float]:
        weights = evidence(self.column.counts)
        breaking = float(weights[[at for at, _ in self._odd(self.column.values)]].sum())
        return float(weights[self.column.is_real].sum()) - breaking, breaking

    def _mend(self, text: str) -> str | None:
        """The same letters and digits, in the case and with the separators of just one form."""
        characters, fitting = re.sub(r"[\W_]", "", text), set()
        for form in self.forms:
            if sum(symbol in _CLASSES for symbol in form) == len(characters):
                each = iter(characters)
                placed = [(next(each) if s in _CLASSES else s, s) for s in form]
                mended = "".join(c.upper() if s.isupper() else c.lower() for c, s in placed)
                # A short code may well be another one once its separator is gone.
                is_same = len(characters) > 6 or len(mended) == len(text)
                if is_same and self.way(pattern_of(mended)) == form:
                    fitting.add(mended)
        return fitting.pop() if len(fitting) == 1 else None

    def _counts_on(self, text: str) -> bool:
        """Whether it is a serial number that is simply older or newer than the others."""
        found = re.fullmatch(r"(.*?)([1-9]\d*)(\D*)", text)
        if self.column.content in _STANDARD or not found or found[1][-1:].isdigit():
            return False
        if self._serials is None:
            return False
        number, (widest, lowest, highest, is_padded) = float(found[2]), self._serials
        if len(found[2]) > widest:
            return number < 3 * highest or (not found[1] and widest < 7)
        # Numbers that all start well above 10000 did not count up from 9999.
        is_clear = widest > 4 and len(found[2]) == widest - 1 and lowest > 1.3 * 10 ** len(found[2])
        return not is_padded and widest < 8 and not is_clear

    @cached_property
    def _serials(self) -> tuple[int, float, float, bool] | None:
        """The digits, the range and any padding of the usual codes' last number."""
        values = self.column.values
        last = values.filter(values.str.contains(self._regex)).str.extract(r"([0-9]+)[^0-9]*$")
        if last.null_count() or last.is_empty():
            return None
        numbers = last.cast(pl.Float64).to_numpy()
        return (
            max(map(len, last)),
            numbers.min(),
            numbers.max(),
            bool(last.str.contains("^0.").any()),
        )


def _outline(form: str) -> str:
    return "".join(symbol for symbol, _ in groupby(form))


def _difference(form: str, usual: str) -> str:
    blind = str.maketrans("AaX", "xxx")
    if form.translate(blind) == usual.translate(blind):
        return "case"
    if re.sub(r"\w+", "_", form) != re.sub(r"\w+", "_", usual):
        return "its separators"
    return "length" if len(form) != len(usual) else "its letters and digits"


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if (
            column.content in _CODES
            and not varies_by_country(column, profile)
            and (rule := _rule_of(column))
        ):
            yield rule


def _rule_of(column: ColumnProfile) -> CodeForm | None:
    values = column.values.filter(column.is_real)
    if len(values) < 10:
        return None
    some = values.gather_every(len(values) // _READ + 1).str.strip_chars().to_list()
    patterns, best = Counter(patterns_of(some)), None
    for way in _WAYS:
        counts = Counter[str]()
        for pattern, count in patterns.items():
            counts[way(pattern)] += count
        least = max(0.03 * len(some), 4)
        forms = tuple(form for form, count in counts.most_common(_MOST_FORMS) if count >= least)
        covered = sum(counts[form] for form in forms) / len(some)
        if covered >= _LEAST_COVERED and (best is None or covered > best[0] + 0.02):
            best = covered, forms, way
    # Postcodes in many forms come from many countries, and so may the rest.
    if best and len(best[1]) > 2 and column.content is Content.POSTCODE:
        return None
    if best is None or re.search(r"^-?9+\.9+$|\.9{6}", best[1][0]):
        return None
    obeying = round(best[0] * column.real_rows)
    return CodeForm(column, best[1], best[2], obeying=obeying, tested=column.real_rows)
