"""Everything about a suspect cell that its repair depends on."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import polars as pl

_MOST_PEERS = 64


class Case(NamedTuple):
    column: str
    value: str
    expected: str | None
    """What the strongest of its violations expects, however weak."""
    proposed: str | None
    """The same, where that check flags the cell."""
    neighbour: str | None
    peer_value: str | None
    """What most rows with the same key hold."""
    peer_share: float
    peer_count: float
    read: tuple[str, ...]
    """The row's other cells that the column's learned programs read."""


CaseFields = tuple[Any, ...]
"""A plain tuple is far quicker to make, and most suspects of a long table repeat a known case."""


def cases_of(
    suspects: pl.DataFrame, cells: pl.DataFrame, sources: Mapping[str, Sequence[str]]
) -> list[CaseFields]:
    """`sources` names, for each column, the others that its learned programs read."""
    share, count = (
        np.nan_to_num(suspects[name].to_numpy().astype(float)) for name in Case._fields[6:8]
    )
    # Coarse numbers let more cells share one case.
    share = (share * 20).round() / 20
    count = (2 ** ((2 * np.log2(count.clip(1, _MOST_PEERS))).round() / 2)).round() * (count > 0)
    texts = [suspects[name].to_list() for name in Case._fields[:6]]
    read: list[tuple[str, ...]] = [()] * suspects.height
    for name, others in sources.items():
        if others:
            places = (suspects["column"] == name).arg_true()
            rows = cells.select(others)[suspects["row"].gather(places)].rows()
            for at, row in zip(places.to_list(), rows, strict=True):
                read[at] = row
    return list(zip(*texts, share.tolist(), count.tolist(), read, strict=True))


def by_column(cases: Sequence[tuple[Any, ...]]) -> Iterator[tuple[str, slice]]:
    """Each run of cases, or of other tuples that begin with a column's name."""
    start = 0
    for name, members in groupby(map(itemgetter(0), cases)):
        stop = start + len(list(members))
        yield name, slice(start, stop)
        start = stop
