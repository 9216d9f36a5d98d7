"""Rows and columns that add nothing."""

from collections.abc import Iterator

import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.smells.picking import EXAMPLES, commonest
from cellsift.smells.smell import Smell
from cellsift.support.wording import counted, listed, quote, quoted, shorten

# In fewer rows, equal values are as likely to be chance.
_ENOUGH_ROWS = 5


def duplicate_rows(cells: pl.DataFrame, columns: list[ColumnProfile]) -> Iterator[Smell]:
    if cells.width < 2:
        return
    # Only rows that agree in the most varied columns need to be compared in full.
    varied = sorted(columns, key=lambda column: -len(column.values))[:3]
    if len(varied[0].values) == cells.height:
        return
    keys = pl.DataFrame([cells.get_column(column.name) for column in varied]).hash_rows()
    suspects = cells.filter(keys.is_duplicated())
    repeats = suspects.filter(~suspects.hash_rows().is_first_distinct())
    if repeats.is_empty():
        return
    examples = [shorten(", ".join(row)) for row in repeats.head(100).rows()]
    yield Smell(
        "duplicate_rows",
        [column.name for column in columns],
        f"{counted(repeats.height, 'row', 'repeats', 'repeat')} an earlier row in every column, "
        f"such as {quote(examples[0])}",
        "Remove the repeats, or add a column that tells the rows apart if they are all real.",
        repeats.height,
        list(dict.fromkeys(examples))[:EXAMPLES],
    )


def _every_row(cells: pl.DataFrame, column: ColumnProfile) -> pl.Series:
    # Polars takes a header such as `*` for a pattern.
    return cells.get_column(column.name).alias("value")


def duplicate_columns(cells: pl.DataFrame, columns: list[ColumnProfile]) -> Iterator[Smell]:
    if cells.height < _ENOUGH_ROWS:
        return
    alike: dict[bytes, list[ColumnProfile]] = {}
    for column in columns:
        if column.is_real.sum() > 1:
            alike.setdefault(column.hashes.tobytes(), []).append(column)
    for first, *others in alike.values():
        own = _every_row(cells, first)
        copies = [other.name for other in others if _every_row(cells, other).equals(own)]
        if copies:
            yield Smell(
                "duplicate_columns",
                [first.name, *copies],
                f"{quoted([first.name, *copies])} are the same in every row",
                "Keep one of them, unless they mean different things that happen to agree.",
                cells.height,
                commonest(first, first.is_real),
            )


def empty_columns(cells: pl.DataFrame, columns: list[ColumnProfile]) -> Iterator[Smell]:
    names = [
        column.name
        for column in columns
        if not column.real_rows and (_every_row(cells, column).str.strip_chars() == "").all()
    ]
    if names:
        yield Smell(
            "empty_column",
            names,
            f"{quoted(names)} {'is' if len(names) == 1 else 'are'} empty in every row",
            "Drop what is unused, or find out why the export left it out.",
            cells.height,
            [],
        )


def constant_columns(cells: pl.DataFrame, columns: list[ColumnProfile]) -> Iterator[Smell]:
    constants = {
        column.name: commonest(column, column.is_real)[0]
        for column in columns
        if len(column.values) == 1
        and column.real_rows >= _ENOUGH_ROWS
        and (_every_row(cells, column) == column.values[0]).all()
    }
    if constants:
        facts = (f"{quote(name)} is always {quote(value)}" for name, value in constants.items())
        yield Smell(
            "constant_column",
            list(constants),
            listed(facts),
            "A value that never varies tells no rows apart: state it once, beside the table.",
            cells.height,
            list(constants.values())[:EXAMPLES],
        )
