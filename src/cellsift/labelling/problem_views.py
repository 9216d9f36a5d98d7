"""Problems as an interface shows them, and the user's amendments to one before deciding it.

A *change* is those cells of a problem that have one value and one suggestion. It goes by its first
row.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from cellsift.errors import UsageError
from cellsift.problems.deciding import decide, spellings
from cellsift.problems.decision import Decision
from cellsift.problems.review import Review
from cellsift.reports.examples import changes_of, with_examples

PAGE_SIZE = 50
_FIELDS = ("problem", "column", "kind", "reason", "cells", "repair", "state")


@dataclass(frozen=True)
class ProblemView:
    problem: str
    column: str | None
    kind: str
    reason: str
    cells: int
    repair: str
    state: str
    """open, approved or dismissed."""
    stamp: str
    """Differs once the cells, their suggestions or the state do."""
    spellings: list[tuple[str, int]]
    changes: list[dict[str, Any]]
    """One page, commonest first: value, suggestion, cells, row, source_row and reason."""
    later: int
    """How many changes follow."""


@dataclass(frozen=True)
class Amendments:
    """From the widest: a later field outranks an earlier one."""

    spelling: str | None = None
    repair: str | None = None
    change_repairs: Mapping[int, str] = field(default_factory=dict)
    cell_repairs: Mapping[int, str] = field(default_factory=dict)
    changes_left_out: Collection[int] = ()
    cells_left_out: Collection[int] = ()


def problem_list(review: Review) -> pl.DataFrame:
    """Every problem that waits or was decided. The user's own corrections are neither."""
    waiting = review.cells.filter(~pl.col("corrected"))["problem"].unique()
    found = review.problems.filter(pl.col("problem").is_in(waiting.implode()))
    said = {problem: decision.reason for problem, decision in review.decisions.items()}
    found = found.with_columns(
        state=pl.when("approved").then(pl.lit("approved")).otherwise(pl.lit("open")),
        reason=pl.col("problem").replace_strict(said, default=pl.col("reason"))
        if said
        else "reason",
    )
    dismissed = review.dismissed.with_columns(repair=pl.lit("none"), state=pl.lit("dismissed"))
    return pl.concat([found.select(_FIELDS), dismissed.select(_FIELDS)])


def problem_lines(review: Review) -> list[dict[str, Any]]:
    """`problem_list`, each with its commonest change."""
    return with_examples(problem_list(review), _all_cells(review), 1)


def problem_view(review: Review, problem: str, start: int = 0) -> ProblemView:
    listed = problem_list(review).filter(problem=problem)
    if listed.is_empty():
        raise UsageError("That problem is no longer among the findings.")
    said, cells = listed.row(0, named=True), _cells(review, problem)
    changes = changes_of(cells)
    page = changes.slice(start, PAGE_SIZE).join(
        cells.select("row", "reason"), "row", maintain_order="left"
    )
    is_open = said["state"] == "open"
    return ProblemView(
        **said,
        stamp=stamp_of(review, problem),
        spellings=spellings(review, problem) if is_open else [],
        changes=_numbered(review, page).drop("problem").to_dicts(),
        later=max(changes.height - start - PAGE_SIZE, 0),
    )


def change_cells(review: Review, problem: str, change: int, start: int) -> list[dict[str, Any]]:
    """One page of a change's cells, each with its whole row as `texts`."""
    cells = _cells(review, problem).filter(change=change).slice(start, PAGE_SIZE)
    rows = review.flags.table.cells[cells["row"]].rows()
    shown = _numbered(review, cells).select("row", "source_row", "value", "suggestion", "reason")
    return [cell | {"texts": texts} for cell, texts in zip(shown.to_dicts(), rows, strict=True)]


def stamp_of(review: Review, problem: str) -> str:
    """It is compared only within one run, where Polars' hash holds still."""
    cells = _cells(review, problem).select("row", "suggestion", "approved", "safe")
    return f"{problem in review.decisions} {cells.hash_rows().to_numpy().sum()}"


def amended_decision(review: Review, problem: str, approved: bool, wanted: Amendments) -> Decision:
    cells = _cells(review, problem)
    is_out = pl.col("change").is_in([*wanted.changes_left_out])
    left_out = {*cells.filter(is_out | pl.col("row").is_in([*wanted.cells_left_out]))["row"]}
    if not approved:
        return decide(review, problem, False, leave_out=left_out)
    repair: str | dict[Any, str] | None = wanted.repair
    if wanted.change_repairs or wanted.cell_repairs:
        if wanted.spelling is not None:
            raise UsageError("Choose the spelling that survives or type repairs, but not both.")
        typed = {
            row: wanted.cell_repairs.get(row, wanted.change_repairs.get(change, wanted.repair))
            for row, change in cells.select("row", "change").rows()
        }
        repair = {row: new for row, new in typed.items() if new is not None and row not in left_out}
    return decide(
        review, problem, True, leave_out=left_out, repair=repair, spelling=wanted.spelling
    )


def _all_cells(review: Review) -> pl.DataFrame:
    """With those of dismissed problems, which have no repair."""
    cleared = review.cleared.with_columns(suggestion=pl.lit(None, pl.String))
    return pl.concat([review.cells, cleared])


def _cells(review: Review, problem: str) -> pl.DataFrame:
    cells = _all_cells(review).filter(problem=problem).sort("row")
    return cells.with_columns(change=pl.col("row").min().over("value", "suggestion"))


def _numbered(review: Review, cells: pl.DataFrame) -> pl.DataFrame:
    return cells.with_columns(source_row=review.flags.table.source_rows[cells["row"].to_numpy()])
