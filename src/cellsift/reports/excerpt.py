"""The part of a large table that fits in a report."""

from dataclasses import dataclass

import polars as pl

from cellsift.findings.findings import Findings
from cellsift.support.wording import counted


@dataclass(frozen=True)
class Limits:
    whole_table: int
    """A table of up to this many cells is shown whole; a larger one by its flagged rows."""
    cells: int
    characters: int
    """In all the cells shown."""
    cell_length: int


@dataclass(frozen=True, eq=False)
class Excerpt:
    rows: pl.Series
    """Positions in the table, ascending."""
    cells: pl.DataFrame
    left_out: list[str]


def excerpt_of(findings: Findings, rows_by_interest: pl.Series, limits: Limits) -> Excerpt:
    """The whole table if it fits, or else as many of `rows_by_interest` as do."""
    cells = findings.table.cells
    small = cells.height * cells.width <= limits.whole_table
    if small and _row_lengths(cells, limits).sum() <= limits.characters:
        return Excerpt(pl.int_range(cells.height, eager=True), cells, [])

    rows = rows_by_interest.unique(maintain_order=True).head(limits.cells // cells.width)
    rows = rows.filter(_row_lengths(cells[rows], limits).cum_sum() <= limits.characters).sort()
    flagged = findings.errors["row"].unique()
    shown = int(flagged.is_in(rows.implode()).sum())
    if shown == flagged.len():
        which = f"its {counted(shown, 'flagged row')}"
    else:
        which = f"the {shown:,} likeliest of its {counted(flagged.len(), 'flagged row')}"
    if extra := rows.len() - shown:
        which += f" and {counted(extra, 'row')} just under the threshold"
    sentence = (
        f"A table over {limits.whole_table:,} cells or {limits.characters:,} characters is not "
        f"shown whole. This one has {counted(cells.height, 'row')}; the report holds {which}."
    )
    return Excerpt(rows, cells[rows], [sentence])


def taking_turns(errors: pl.DataFrame) -> pl.DataFrame:
    """Every problem's likeliest cell, then every problem's second, so that a cut spares each."""
    return errors.sort(pl.int_range(pl.len()).over("problem"), maintain_order=True)


def _row_lengths(cells: pl.DataFrame, limits: Limits) -> pl.Series:
    lengths = pl.all().str.len_chars().clip(upper_bound=limits.cell_length).cast(pl.Int64)
    return cells.select(lengths).sum_horizontal()
