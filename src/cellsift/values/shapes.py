"""What one text looks like, apart from which letters and digits it has.

`Texts.shapes` holds the same pattern and shape as hashes, for a whole column at once.
"""

import re
from collections.abc import Callable, Collection
from functools import partial

from cellsift.values.texts import DIGIT, LOWER, UPPER, class_of

PARTS = re.compile(r"(\d+|[^\W\d_]+)")
"""Splits a text into separators, at even places, and words and numbers, at odd ones."""


class _Symbols(dict[int, str]):
    def __missing__(self, point: int) -> str:
        self[point] = {DIGIT: "9", LOWER: "a", UPPER: "A"}.get(class_of(point), chr(point))
        return self[point]


_SYMBOLS = _Symbols()
_without_repeats = partial(re.compile(r"9+(?=9)|a+(?=a)|A+(?=A)").sub, "")


def pattern_of(text: str) -> str:
    """One class for each character: "Route 66" is "Aaaaa 99"."""
    return text.translate(_SYMBOLS)


def shape_of(text: str) -> str:
    """The pattern without the lengths of its words and numbers: "Route 66" is "Aa 9"."""
    return _without_repeats(pattern_of(text))


def patterns_of(texts: Collection[str]) -> list[str]:
    return _all_at_once(pattern_of, texts)


def shapes_of(texts: Collection[str]) -> list[str]:
    return _all_at_once(shape_of, texts)


def _all_at_once(convert: Callable[[str], str], texts: Collection[str]) -> list[str]:
    """One long conversion is far quicker than many short ones."""
    found = convert("\0".join(texts)).split("\0")
    return found if len(found) == len(texts) else list(map(convert, texts))
