"""What a value looks like, apart from which letters and digits it has."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

PARTS = re.compile(r"(\d+|[^\W\d_]+)")
"""Splits a value into separators, at even places, and words and numbers, at odd ones."""

_RUNS = re.compile(r"([9aA])\1+")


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


def shape(text: str) -> str:
    """One class for each character: "Route 66" is "Aaaaa 99"."""
    return text.translate(_CLASSES)


def shapes(texts: Collection[str]) -> list[str]:
    """The shape of each text; one long translation is far quicker than many short ones."""
    joined = "\0".join(texts)
    found = shape(joined).split("\0") if joined.isascii() else []
    return found if len(found) == len(texts) else list(map(shape, texts))


@lru_cache(maxsize=1 << 14)
def collapsed(fine_shape: str) -> str:
    """A shape without its lengths: "Aaaaa 99" is "Aa 9"."""
    return _RUNS.sub(lambda run: run[1], fine_shape)
