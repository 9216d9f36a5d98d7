"""Phrases that the reasons share."""

from collections.abc import Iterable

_LONGEST_QUOTE = 60
_LONGEST_LIST = 6


def shorten(value: str) -> str:
    return value if len(value) <= _LONGEST_QUOTE else f"{value[: _LONGEST_QUOTE - 1]}…"


def quote(value: str, focus: int = 0) -> str:
    """Short, with what is invisible spelled out, and with the character at `focus` in view."""
    if len(value) > _LONGEST_QUOTE and focus > _LONGEST_QUOTE // 2:
        value = "…" + value[focus - _LONGEST_QUOTE // 3 :]
    shown = (char if char.isprintable() else repr(char)[1:-1] for char in shorten(value))
    return f"'{''.join(shown)}'"


def listing(phrases: Iterable[str]) -> str:
    """
    >>> listing(["a", "b", "c"])
    'a, b and c'
    """
    items = list(phrases)
    if len(items) > _LONGEST_LIST:
        items[_LONGEST_LIST - 1 :] = [f"{len(items) - _LONGEST_LIST + 1:,} more"]
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def quoted(values: Iterable[str]) -> str:
    return listing(map(quote, values))


def counted(count: int, noun: str, singular: str = "", plural: str = "") -> str:
    """
    >>> counted(1, "cell", "holds", "hold"), counted(1200, "cell")
    ('1 cell holds', '1,200 cells')
    """
    return (f"1 {noun} {singular}" if count == 1 else f"{count:,} {noun}s {plural}").rstrip()
