"""Users' text, made safe and measured for a terminal."""

import unicodedata
from collections.abc import Collection, Sequence

# Controls, line and paragraph separators, undecodable bytes and invisible format marks.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Persian, Indic scripts and emoji need the joiners, and they cannot move the cursor.
_JOINERS = "\u200c\u200d"


def printable(text: str) -> str:
    r"""One line that cannot drive a terminal: a control character shows as `\x1b` or `\n`."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_hidden(char) else char for char in text)


def width(text: str) -> int:
    """How many terminal columns printable text takes."""
    return len(text) if text.isascii() else sum(map(_char_width, text))


def clip(text: str, limit: int) -> str:
    """`printable(text)`, cut to `limit` terminal columns with an ellipsis."""
    shown = printable(text[: 4 * limit + 1])
    if width(shown) <= limit:
        return shown
    shown = shown[:limit]
    while width(shown) > limit - 3:
        shown = shown[:-1]
    return shown + "..."


def aligned(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """Lay out printable cells in columns; those whose position is in `right` align right."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for position, cell in enumerate(row):
            padding = " " * (widths[position] - width(cell))
            cells.append(padding + cell if position in right else cell + padding)
        lines.append("  ".join(cells).rstrip())
    return lines


def _is_hidden(char: str) -> bool:
    return unicodedata.category(char) in _HIDDEN_CATEGORIES and char not in _JOINERS


def _char_width(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1
