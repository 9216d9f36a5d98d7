"""A small letter that has strayed in among digits, capitals or marks: `303-55k5-0199`."""

from cellsift.repair.usage import Usage
from cellsift.values.shapes import pattern_of

_MOST_VALUES = 5000
_LETTERS, _PLACES = 5, 3
"""Prefixes and suffixes that mean something keep to fewer letters, or to fewer places."""


class StrayLetters:
    """Two witnesses speak for dropping one.

    Without it the value has the pattern of most of the column, and the column's other strays are
    so many different letters in so many places that they can be no code.
    """

    def __init__(self, usage: Usage) -> None:
        pattern, rows = usage.patterns.most_common(1)[0]
        self._pattern = pattern if 2 * rows > usage.patterned_rows and "a" not in pattern else ""
        longer = [text for text in usage.values[:_MOST_VALUES] if len(text) == len(pattern) + 1]
        found = [(text[at], at) for text in longer if (at := self._place(text)) is not None]
        letters, places = ({each[side] for each in found} for side in (0, 1))
        self._are_noise = len(letters) >= _LETTERS and len(places) >= _PLACES

    def confirm(self, old: str, new: str) -> bool:
        at = self._place(old) if self._are_noise else None
        # A last letter after a digit may be a unit or a door: `12k`, `221b`.
        is_suffix = at == len(new) and new[-1:].isdecimal()
        return at is not None and not is_suffix and old[:at] + old[at + 1 :] == new

    def _place(self, text: str) -> int | None:
        before, letter, after = pattern_of(text).partition("a")
        return len(before) if letter and self._pattern and before + after == self._pattern else None
