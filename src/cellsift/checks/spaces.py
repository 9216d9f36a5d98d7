"""Spaces that stray, double or go missing."""

import numpy as np

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile

_SPACE = r"[ \t\r\n]"
_NOT_PROSE = WORDS - {Content.PROSE}
_LEADING = Blemish("begins with a space", rf"^{_SPACE}+(\S)", "$1", Habit(0.95, 0.5))
_TRAILING = Blemish("ends in a space", rf"(\S){_SPACE}+$", "$1", Habit(0.95, 0.5))


class Spaces(BlemishRule):
    kind = "spaces"
    error_kind = "format"
    prose_tolerance = 0.3
    blemishes = (
        _LEADING,
        _TRAILING,
        Blemish("holds nothing but spaces", r"^\s+$", "", Habit(0.7, 0.03)),
        Blemish(
            "has two spaces in a row",
            r"([^\s.!?]) {2,}(\S)",
            "$1 $2",
            Habit(0.9, 0.15),
            contrast=r"\S \S",
        ),
        Blemish(
            "has two spaces after a full stop",
            r"([.!?]) {2,}(\S)",
            "$1 $2",
            Habit(0.8, 0.1),
            contrast=r"[.!?] \S",
        ),
        Blemish(
            "is broken by a tab or a line break",
            r"(\S) *[\t\r\n]\s*(\S)",
            "$1 $2",
            Habit(0.8, 0.015),
        ),
        Blemish("has a space before a comma", r"(\S) +,( |$)", "$1,$2", Habit(0.85, 0.04), WORDS),
        Blemish(
            "lacks the space after a comma",
            r"([a-zA-Z]{2}),([a-zA-Z]{2})",
            "$1, $2",
            Habit(0.85, 0.1),
            WORDS,
            contrast=r", \S",
            unless="://",
        ),
        Blemish(
            "has a space on one side of a hyphen",
            r"([^\s\d[:punct:]]{2})(?:- | -)([^\s\d[:punct:]]{2})",
            None,
            Habit(0.75, 0.05),
            WORDS,
            # A hyphen that waits for its word: "pre- and post-war".
            unless=r"(?i)- (and|or|to|und|oder|bzw|u|en|of|och|og|ja|és)[ .]| (und|oder|en|of) -",
        ),
        Blemish(
            "lacks the space after a semicolon",
            r"([^\s;]{2});([^\s;])",
            "$1; $2",
            Habit(0.8, 0.05),
            WORDS,
            contrast=r"; \S",
            unless="://|&#?[a-z0-9]+;",
        ),
        Blemish(
            "lacks the space after a full stop",
            r"([a-z]{3}\.|[A-Z]\.[A-Z]\.|(?:^| )(?:St|Dr|Mr|Mt)\.)([A-Z][a-z]{2,}(?: |$))",
            "$1 $2",
            Habit(0.75, 0.04),
            WORDS,
            contrast=r"[a-zA-Z] [A-Z]",
            unless="[/@]",
        ),
        Blemish(
            "has a space before a full stop or after an apostrophe",
            r"([a-z]{2}) (\.)( |$)|( [dlDLO]['’]) ([a-zA-Z])",
            "$1$2$3$4$5",
            Habit(0.75, 0.015),
            WORDS,
        ),
        Blemish(
            "has a space just inside a bracket",
            r"(\() +([^\s)])|([^\s(]) +(\))",
            "$1$2$3$4",
            Habit(0.8, 0.15),
            WORDS,
            contrast=r"\(\S",
        ),
        Blemish(
            "lacks the space before a bracket",
            r"([a-z]{3})(\([a-zA-Z]{3})",
            "$1 $2",
            Habit(0.7, 0.06),
            _NOT_PROSE,
            contrast=r" \(",
        ),
        Blemish(
            "has a space between its letters",
            r"^[a-zA-Z]( [a-zA-Z]){2,}$",
            None,
            Habit(0.8, 0.03),
            _NOT_PROSE,
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} has no stray spaces"

    def strength(self, blemish: Blemish) -> float:
        return 0 if self._is_padding(blemish) else super().strength(blemish)

    def _is_padding(self, blemish: Blemish) -> bool:
        """Whether the spaces fill values out to one width, as a fixed-width field does."""
        if blemish not in (_LEADING, _TRAILING):
            return False
        column = self.column
        widths = column.texts.lengths[column.is_real]
        is_even = len(widths) > 2 and np.mean(widths == widths.max()) > 0.9
        return bool(is_even and blemish.marks(column.values).any())


def find(profile: TableProfile) -> list[Spaces]:
    return Spaces.for_columns(profile)
