"""A value that breaks its column's habit of capitals."""

from collections.abc import Iterator
from functools import cached_property

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.checks.rule import Violation
from cellsift.profile.content import NUMERIC, WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.values.spelling import is_listed, spell

_UPPER, _LOWER = "[A-ZÀ-ÖØ-ÞА-Я]", "[a-zà-öø-þа-я]"
_EXCUSED = r"/|^(?i:n/?a|null|none|nan|unknown|other|total|all|tb[ad])$"
_BEGINS_SMALL = "begins with a small letter"
_OWN_NAME = 15
"""A value in this many rows is as likely a name with capitals of its own."""
_GAP = "[ ,.&]+"
_CASED = frozenset(Content) - NUMERIC - {Content.URL, Content.PROSE, Content.PHONE}


def _capitalised(value: str) -> str:
    return value[0].upper() + value[1:]


def _uncapitalised(value: str) -> str:
    return value[0].lower() + value[1:]


class LetterCase(BlemishRule):
    kind = "case"
    error_kind = "format"
    prose_tolerance = 0.3
    blemishes = (
        Blemish(
            "has capitals, unlike the rest of the column",
            _UPPER,
            str.lower,
            Habit(0.85, 0.025),
            _CASED,
            contrast=_LOWER,
            unless=_EXCUSED,
        ),
        Blemish(
            "has small letters, unlike the rest of the column",
            _LOWER,
            str.upper,
            Habit(0.85, 0.02),
            _CASED,
            contrast=_UPPER,
            unless=_EXCUSED,
        ),
        Blemish(
            f"{_BEGINS_SMALL}, unlike the rest of the column",
            rf"^{_LOWER}{{4,}}(?: |$)",
            _capitalised,
            Habit(0.7, 0.01),
            WORDS,
            contrast=rf"^{_UPPER}{_LOWER}",
        ),
        Blemish(
            f"{_BEGINS_SMALL}, though its next word has a capital",
            rf"^{_LOWER}{{4,}} {_UPPER}{_LOWER}",
            _capitalised,
            Habit(0.8, 0.06),
            WORDS,
            contrast=rf"^{_UPPER}{_LOWER}+ ",
        ),
        Blemish(
            "begins with a capital, unlike the rest of the column",
            rf"^{_UPPER}{_LOWER}{{2}}[^A-Z]*$",
            _uncapitalised,
            Habit(0.7, 0.02),
            {Content.CATEGORY},
            contrast=rf"^{_LOWER}",
            unless=_EXCUSED,
        ),
        Blemish(
            "is all in capitals, unlike the rest of the column",
            rf"^{_UPPER}{{2,}}{_GAP}(?:{_UPPER}+{_GAP})*{_UPPER}{{6,}}(?:{_GAP}{_UPPER}*)*$",
            None,
            Habit(0.7, 0.008),
            WORDS,
            contrast=rf" {_UPPER}?{_LOWER}",
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} keeps to one use of capitals"

    def violations(self, column: Column) -> Iterator[Violation]:
        found = [(each, column.values[each.at]) for each in super().violations(column)]
        if not found:
            return
        is_word = is_listed(spell([value.split()[0] for _, value in found]))
        for (each, value), is_whole in zip(found, is_word, strict=True):
            # A value also begins with a small letter when it has lost its first one.
            if each.cause.startswith(_BEGINS_SMALL):
                expected = self._by_rest.get(value, each.expected if is_whole else None)
                each = each._replace(expected=expected)
            rows = self._rows.get(value, 1)
            yield each._replace(strength=each.strength / (1 + (rows / _OWN_NAME) ** 2))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.column.values.to_list(), self.column.counts.tolist(), strict=True))

    @cached_property
    def _by_rest(self) -> dict[str, str]:
        return {value[1:]: value for value in self._rows if value[:1].isupper()}


def find(profile: TableProfile) -> list[LetterCase]:
    return LetterCase.for_columns(profile)
