"""A small word, or a unit, written twice in a row."""

import re

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile

# Names repeat too (Walla Walla), and so do some small words (that that; die die).
_SMALL_WORDS = "the of and to in for with from on at by a an is are de et und von del di"
_UNITS = "KB MB GB TB kg mg ml cm mm km oz lb Hz GHz MHz"


def _twice(words: str) -> str:
    return "|".join(f"{word} {word}" for word in words.split())


def _once(value: str) -> str:
    words = "|".join(f"{_SMALL_WORDS} {_UNITS}".split())
    return re.sub(rf"(?<![^\W\d])({words}) \1\b", r"\1", value)


class DoubledWords(BlemishRule):
    kind = "doubled_words"
    error_kind = "typo"
    blemishes = (
        Blemish(
            "has a word twice in a row",
            rf"(?:^| )(?:{_twice(_SMALL_WORDS)}) |[0-9] ?(?:{_twice(_UNITS)})(?: |$)",
            _once,
            Habit(0.9, 0.2),
            WORDS | {Content.MEASURE, Content.CODE},
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} has no word twice in a row"


def find(profile: TableProfile) -> list[DoubledWords]:
    return DoubledWords.for_columns(profile)
