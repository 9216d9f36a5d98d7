"""Replace stretches of a file's text and leave the rest as it is."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, AnyStr

import polars as pl

from cellsift.tables.content import chunks

Edit = tuple[int, int, AnyStr]
"""Where the old text starts and ends, and the new text."""

_STRETCH = 1 << 22


def edits_by_row(changes: pl.DataFrame) -> Iterator[tuple[int, dict[str, str]]]:
    """Each changed row in order, with its new values by column."""
    ordered = changes.sort("row").select("row", "column", "new").iter_rows()
    for row, group in groupby(ordered, key=itemgetter(0)):
        yield row, {column: new for _, column, new in group}


def spliced(text: Any, edits: Iterable[Edit[AnyStr]]) -> Iterator[AnyStr]:
    """The text in pieces of bounded size, with the edits made. They must come in order."""
    position = 0
    for start, end, new in edits:
        if position // _STRETCH == start // _STRETCH:
            yield text[position:start]
        else:
            yield from chunks(text, position, start)
        yield new
        position = end
    yield from chunks(text, position, len(text))
