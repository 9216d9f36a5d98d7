"""Mending a split group or a multiple-value column. The rows stay as they are."""

from collections.abc import Callable, Collection, Sequence
from itertools import zip_longest

import polars as pl
from rapidfuzz.distance import Prefix

from cellsift.errors import UsageError
from cellsift.smells.detection import profile_of
from cellsift.smells.semantic.features import describe, spread
from cellsift.smells.semantic.groups import best_fit
from cellsift.smells.semantic.network import read_columns
from cellsift.smells.semantic.separators import Separator, main_separator, separator_shares
from cellsift.support.wording import quote, quoted

_MOST_PIECES = 100


def join_split(cells: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Put one column in the place of `columns`, written as their whole usually is.

    Columns that form no known whole are joined with spaces, in the order given.
    """
    positions = [_position(cells, name) for name in dict.fromkeys(columns)]
    if len(positions) < 2:
        raise UsageError("Joining needs at least two different columns. Name every part.")
    group = None
    if cells.height:
        reading = read_columns([describe(column) for column in profile_of(cells).columns])
        group = best_fit(reading, positions)
    names = [cells.columns[at] for at in positions]
    if group:
        whole, roles = group.whole, list(group.members)
        parts = [cells.to_series(at) for at in group.members.values()]
        joined = _per_distinct(parts, lambda row: whole.join(dict(zip(roles, row, strict=True))))
        name = _shared_start(names) + _cased_like(names, whole.name)
    else:
        parts = [cells.to_series(at) for at in positions]
        joined = _per_distinct(parts, lambda row: " ".join(filter(None, map(str.strip, row))))
        name = "_".join(names)
    return _replaced(cells, positions, [(name, joined)])


def split_multiple(cells: pl.DataFrame, column: str) -> pl.DataFrame:
    """Put `column_1`, `column_2` and so on in the place of `column`, cut at its separator."""
    position = _position(cells, column)
    values = cells.to_series(position).alias("value")
    distinct = values.unique(maintain_order=True)
    separator = _separator(values, distinct.to_list())
    splits = [separator.split(value) for value in distinct] if separator else []
    width = max(map(len, splits), default=0)
    if width < 2:
        raise UsageError(
            f"Cannot split {quote(column)}: its cells have no separator, such as a comma or a "
            "semicolon. Choose a column that is reported as multiple_value."
        )
    if width > _MOST_PIECES:
        raise UsageError(
            f"Cannot split {quote(column)}: one cell has {width:,} pieces, and each would become "
            "a column. Give such a list a table of its own, with a row for each item."
        )
    rows = values.replace_strict(distinct, pl.int_range(len(distinct), eager=True))
    pieces = [
        (f"{column}_{number}", pl.Series(piece, dtype=pl.String).gather(rows))
        for number, piece in enumerate(zip_longest(*splits, fillvalue=""), 1)
    ]
    return _replaced(cells, [position], pieces)


def _separator(values: pl.Series, distinct: list[str]) -> Separator | None:
    """The one that the finding names; failing that, one that only a few cells have."""
    if not distinct:
        return None
    return describe(profile_of(values.to_frame()).columns[0]).separator or main_separator(
        separator_shares(spread(distinct, 10_000)), rare=True
    )


def _position(cells: pl.DataFrame, name: str) -> int:
    if name not in cells.columns:
        raise UsageError(
            f"There is no column {quote(name)}. The table has {quoted(cells.columns)}."
        )
    return cells.columns.index(name)


def _per_distinct(parts: list[pl.Series], join: Callable[[tuple[str, ...]], str]) -> pl.Series:
    frame = pl.DataFrame([part.alias(str(at)) for at, part in enumerate(parts)])
    distinct = frame.unique()
    joined = pl.Series("joined", map(join, distinct.iter_rows()), dtype=pl.String)
    wholes = distinct.with_columns(joined)
    return frame.join(wholes, on=frame.columns, how="left", maintain_order="left")["joined"]


def _shared_start(names: list[str]) -> str:
    """ "billing_" for billing_city and billing_zip."""
    start = names[0][: min(Prefix.similarity(names[0], name) for name in names)]
    return start[: max(start.rfind(mark) for mark in "_ .-") + 1]


def _cased_like(names: list[str], word: str) -> str:
    if all(name.isupper() for name in names):
        return word.upper()
    return word.title() if all(name[:1].isupper() for name in names) else word


def _replaced(
    cells: pl.DataFrame, positions: Collection[int], new: list[tuple[str, pl.Series]]
) -> pl.DataFrame:
    kept = [series for at, series in enumerate(cells) if at not in positions]
    taken = {series.name for series in kept}
    added = []
    for name, series in new:
        free, copy = name, 1
        while free in taken:
            copy += 1
            free = f"{name}_{copy}"
        taken.add(free)
        added.append(series.alias(free))
    return pl.DataFrame([*kept[: min(positions)], *added, *kept[min(positions) :]])
