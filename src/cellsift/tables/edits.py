"""Replace stretches of a file's text and leave the rest as it is."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, AnyStr

import polars as pl

Edit = tuple[int, int, AnyStr]
"""Where the old text starts and ends, and the new text."""

_PIECE = 1 << 22


def edits_by_row(changes: pl.DataFrame) -> Iterator[tuple[int, dict[str, str]]]:
    """Each changed row in order, with its new values by column."""
    ordered = changes.sort("row").select("row", "column", "new").iter_rows()
    for row, group in groupby(ordered, key=lambda change: change[0]):
        yield row, {column: new for _, column, new in group}


def spliced(text: Any, edits: Iterable[Edit[AnyStr]]) -> Iterator[AnyStr]:
    """The text in pieces of bounded size, with the edits made. They must come in order."""
    position = 0
    for start, end, new in edits:
        yield from _pieces(text, position, start)
        yield new
        position = end
    yield from _pieces(text, position, len(text))


def _pieces(text: Any, start: int, end: int) -> Iterator[Any]:
    for position in range(start, end, _PIECE):
        yield text[position : min(position + _PIECE, end)]
