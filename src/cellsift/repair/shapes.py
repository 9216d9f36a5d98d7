"""What a value looks like, apart from which letters and digits it has."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache, partial

PARTS = re.compile(r"(\d+|[^\W\d_]+)")
"""Splits a value into separators, at even places, and words and numbers, at odd ones."""

_LONGEST = 48


class _Classes(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        if character.isdecimal():
            character = "9"
        elif unicodedata.category(character)[0] in "LM":
            character = "A" if character.isupper() else "a"
        self[point] = character
        return character


_CLASSES = _Classes()
_without_repeats = partial(re.compile(r"9+(?=9)|a+(?=a)|A+(?=A)").sub, "")


def classes_of(text: str) -> str:
    """One class for each character: "Route 66" is "Aaaaa 99"."""
    return text.translate(_CLASSES)


def shape(text: str) -> str:
    """The classes of a value's first characters."""
    return text[:_LONGEST].translate(_CLASSES)


@lru_cache(maxsize=256)
def look(text: str) -> str:
    """A shape without its lengths: "Route 66" is "Aa 9"."""
    return _without_repeats(shape(text))


def shapes(texts: Collection[str]) -> list[str]:
    return _all_at_once(classes_of, [text[:_LONGEST] for text in texts])


def looks(of_shapes: Collection[str]) -> list[str]:
    return _all_at_once(_without_repeats, of_shapes)


def _all_at_once(convert: Callable[[str], str], texts: Collection[str]) -> list[str]:
    """One long conversion is far quicker than many short ones."""
    found = convert("\0".join(texts)).split("\0")
    return found if len(found) == len(texts) else list(map(convert, texts))
