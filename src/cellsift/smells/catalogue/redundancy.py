"""Rows and columns that add nothing."""

from collections.abc import Iterator

import polars as pl

from cellsift.smells.profile import Column, Profile
from cellsift.smells.smell import EXAMPLES, Smell
from cellsift.support.wording import counted, listed, quote, quoted, shorten

# In fewer rows, equal values are as likely to be chance.
_ENOUGH_ROWS = 5


def duplicate_rows(profile: Profile) -> Iterator[Smell]:
    cells = profile.cells
    if cells.width < 2:
        return
    # Only rows that agree in the most varied columns need to be compared in full.
    varied = sorted(profile.columns, key=lambda column: -len(column.counts))[:3]
    if varied and len(varied[0].counts) == cells.height:
        return
    keys = pl.DataFrame([column.series for column in varied]).hash_rows()
    suspects = cells.filter(keys.is_duplicated())
    repeats = suspects.filter(~suspects.hash_rows().is_first_distinct())
    if repeats.is_empty():
        return
    examples = [shorten(", ".join(row)) for row in repeats.head(100).rows()]
    yield Smell(
        "duplicate_rows",
        [column.name for column in profile.columns],
        f"{counted(repeats.height, 'row', 'repeats', 'repeat')} an earlier row in every column, "
        f"such as {quote(examples[0])}",
        "Remove the repeats, or add a column that tells the rows apart if they are all real.",
        repeats.height,
        list(dict.fromkeys(examples))[:EXAMPLES],
    )


def duplicate_columns(profile: Profile) -> Iterator[Smell]:
    cells = profile.cells
    if cells.height < _ENOUGH_ROWS:
        return
    alike: dict[tuple[str, ...], list[Column]] = {}
    for column in profile.columns:
        if len(column.counts) > 1:
            alike.setdefault(tuple(column.cells), []).append(column)
    for first, *others in alike.values():
        copies = [other.name for other in others if other.series.equals(first.series)]
        if copies:
            yield Smell(
                "duplicate_columns",
                [first.name, *copies],
                f"{quoted([first.name, *copies])} are the same in every row",
                "Keep one of them, unless they mean different things that happen to agree.",
                cells.height,
                first.commonest(first.counts),
            )


def empty_columns(profile: Profile) -> Iterator[Smell]:
    cells = profile.cells
    names = [
        column.name
        for column in profile.columns
        if not column.counts
        and not column.placeholders
        and (not profile.sampled or (column.series.str.strip_chars() == "").all())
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


def constant_columns(profile: Profile) -> Iterator[Smell]:
    cells = profile.cells
    constants = {
        column.name: column.cells[0]
        for column in profile.columns
        if len(column.counts) == 1
        and column.filled == len(column.cells) >= _ENOUGH_ROWS
        and (column.series == column.series[0]).all()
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
