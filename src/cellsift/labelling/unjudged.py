"""The flagged cells that still wait for the user, one at a time."""

from collections.abc import Collection, Mapping

import polars as pl

from cellsift.findings.findings import Findings
from cellsift.labelling.history import verdicts_of
from cellsift.labelling.views import FindingsPage
from cellsift.storage.label_entries import RowEntry

Cell = tuple[int, str | None]
"""A row and a column; no column for the row as a whole."""


def unjudged(findings: Findings, rows: Mapping[int, RowEntry]) -> pl.DataFrame:
    """`rows` may be ahead of the findings, which are worked out in the background."""
    judged = [(row, column) for row, entry in rows.items() for column in verdicts_of(entry)]
    undecided = findings.errors.filter(~findings.review.cells["approved"])
    return _without(undecided, judged)


def page_of(
    errors: pl.DataFrame,
    revision: int,
    filters: Mapping[str, str],
    seen: Collection[Cell],
    count: int,
) -> FindingsPage:
    """The likeliest not yet `seen`. An offset would skip some, as labels rank them anew."""
    rest = _without(errors.filter(True, **filters), seen)
    tallies = _tally(errors["column"].drop_nulls()), _tally(errors["kind"])
    shown = rest.head(count).to_dicts()
    return FindingsPage(revision, shown, rest.height - len(shown), *tallies)


def _without(errors: pl.DataFrame, cells: Collection[Cell]) -> pl.DataFrame:
    gone = pl.DataFrame([*cells], {"row": pl.Int64, "column": pl.String}, orient="row")
    return errors.join(gone, ["row", "column"], "anti", nulls_equal=True, maintain_order="left")


def _tally(names: pl.Series) -> list[tuple[str, int]]:
    return names.value_counts().sort("count", names.name, descending=[True, False]).rows()
