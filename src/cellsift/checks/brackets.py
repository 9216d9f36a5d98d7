"""Brackets and quotes that open and never close, or close and never opened."""

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile

_TEXT = WORDS | {Content.CODE}


def _unpaired(name: str, opening: str, closing: str) -> Blemish:
    other = rf"[^\{opening}\{closing}]"
    pair = rf"\{opening}{other}*\{closing}"
    for _ in range(9):
        pair = rf"\{opening}(?:{other}|{pair})*\{closing}"
    # A closing bracket alone also ends a list's number or a smile; intervals mix the two kinds.
    excuses = (
        rf"^(?:{other}|{pair}|(?:^|\s)[0-9a-zA-Z]\.?\)|[:;]-?[()])*$|^[(\[][-0-9., ]+[)\]]$|[（）]"
    )
    pattern = rf"[\{opening}\{closing}]"
    return Blemish(
        f"has a {name} without its pair", pattern, None, Habit(0.9, 0.08), _TEXT, "", excuses
    )


class Brackets(BlemishRule):
    kind = "brackets"
    error_kind = "format"
    blemishes = (
        _unpaired("bracket", "(", ")"),
        _unpaired("square bracket", "[", "]"),
        Blemish(
            "has a quote without its pair",
            r'^[^"]*(?:"[^"]*"[^"]*)*"[^"]*$',
            None,
            Habit(0.85, 0.05),
            _TEXT,
            # Inches, seconds of arc, and Hebrew abbreviations.
            unless=r'[0-9½¼¾] ?"|[“”„]|[א-ת]"',
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} closes its brackets and quotes"


def find(profile: TableProfile) -> list[Brackets]:
    return Brackets.for_columns(profile)
