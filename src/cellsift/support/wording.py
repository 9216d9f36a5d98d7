"""Small phrases for messages."""

import re
from collections.abc import Iterable

from cellsift.support.terminal import clip, printable

_LONGEST_QUOTE = 40
_ODD_SPACE = re.compile(r"[^\S ]")


def counted(count: int, noun: str, singular: str = "", plural: str = "") -> str:
    """The count and its noun, and then the verb that agrees with them, if one is given.

    >>> counted(1, "cell", "holds", "hold"), counted(1200, "cell")
    ('1 cell holds', '1,200 cells')
    """
    return (f"1 {noun} {singular}" if count == 1 else f"{count:,} {noun}s {plural}").rstrip()


def listed(phrases: Iterable[str], most: int = 8) -> str:
    """
    >>> listed("abc"), listed("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    items = list(phrases)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"


def quote(text: str) -> str:
    r"""Short, and with what cannot be seen spelled out.

    >>> print(quote("Oslo\xa0"))
    'Oslo\xa0'
    """
    return f"'{_spell_spaces(printable(shorten(text)))}'"


def quote_from(text: str, place: int) -> str:
    """A long text is shown from just before `place`."""
    start = max(place - 15, 0) if len(text) > _LONGEST_QUOTE else 0
    return quote("…" * bool(start) + text[start:])


def quoted(texts: Iterable[str], most: int = 5) -> str:
    return listed(map(quote, texts), most)


def quote_cell(text: str, width: int = _LONGEST_QUOTE) -> str:
    """A cell for a terminal, within `width` of its columns."""
    return f"'{_spell_spaces(clip(text, width))}'" if text else "(empty)"


def _spell_spaces(text: str) -> str:
    return _ODD_SPACE.sub(lambda space: ascii(space[0])[1:-1], text)


def chance(probability: float) -> str:
    """Rounded down, so that only a cell labelled wrong reads as certain."""
    return f"{whole_percent(probability) / 100:.2f}"


def whole_percent(probability: float) -> int:
    return int(probability * 100 + 1e-4)


def percent(share: float) -> str:
    """Two significant digits or more, so that a small share never reads as zero."""
    hundredths = 100 * share * (1 + 1e-12)  # Halves go up, as in the pages' scripts.
    if 0 < hundredths < 0.001:
        return "under 0.001%"
    return f"{hundredths:.2g}%" if hundredths < 1 else f"{round(hundredths, 1):g}%"
