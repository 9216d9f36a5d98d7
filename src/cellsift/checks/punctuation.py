"""Marks left over from a list, a sentence or a quoted field."""

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import NUMERIC, WORDS, Content
from cellsift.profile.table import TableProfile

_NOT_NUMERIC = frozenset(Content) - NUMERIC
_SHORT = WORDS - {Content.PROSE}


class Punctuation(BlemishRule):
    kind = "punctuation"
    error_kind = "format"
    prose_tolerance = 0.3
    blemishes = (
        Blemish(
            "ends in a stray separator",
            r"([^\s,;|]) *[,;|]+\s*$",
            "$1",
            Habit(0.9, 0.12),
            unless=r"&#?[a-zA-Z0-9]+;\s*$",
        ),
        Blemish(
            "ends in a stray mark",
            r"([^\s[:punct:]]|\))(?: *[:_\\`]| +[-/&])\s*$",
            "$1",
            Habit(0.75, 0.015),
            WORDS | {Content.CODE},
            unless="^`",
        ),
        Blemish(
            "begins with a stray mark",
            r"^\s*(?:[,;:|]+ *|\. +)([^\s[:punct:]])",
            "$1",
            Habit(0.9, 0.05),
            _NOT_NUMERIC,
        ),
        Blemish(
            "has a doubled mark",
            r"([^\s[:punct:]])(?:(,) ?,|(;) ?;|(\.)\.|(,)\.|(,)-)( |$|[a-zA-Z])",
            "$1$2$3$4$5$6$7",
            Habit(0.8, 0.03),
            WORDS,
            unless=r"\d,-",
        ),
        Blemish(
            "has doubled quotes",
            r'""+([^\s",:}\]])|([^\s",:=\[])""+',
            '$2"$1',
            Habit(0.9, 0.3),
            WORDS,
        ),
        Blemish(
            "has a doubled apostrophe",
            r"([a-zA-Z])''([a-zA-Z])",
            "$1'$2",
            Habit(0.9, 0.3),
            _NOT_NUMERIC,
        ),
        Blemish(
            "is wrapped in quotes",
            r"""^"+([^"]+)"+$|^'([^']+)'$|^`([^`]+)`$|^\[["']([^"']+)["']\]$""",
            "$1$2$3$4",
            Habit(0.8, 0.02),
            frozenset(Content) - {Content.PROSE},
        ),
        Blemish(
            "ends in a full stop, unlike the rest of the column",
            r"([a-z]{6}|[a-z]{2} [a-z]{4,})\.$",
            "$1",
            Habit(0.65, 0.006),
            WORDS,
            unless=r"\. ",
        ),
        Blemish(
            "lacks the full stop that ends the rest of the column",
            r"([a-z])$",
            "$1.",
            Habit(0.7, 0.03),
            WORDS,
            contrast=r"\.$",
        ),
        Blemish(
            "has an underscore among its spaces",
            r"([a-zA-Z]{2})_([a-zA-Z]{2})",
            "$1 $2",
            Habit(0.7, 0.008),
            _SHORT,
            contrast=" ",
            unless="[/@]",
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} has no stray punctuation"


def find(profile: TableProfile) -> list[Punctuation]:
    return Punctuation.for_columns(profile)
