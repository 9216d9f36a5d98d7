"""A table's flagged cells under the user's decisions. Nothing here judges a cell again."""

from collections.abc import Mapping
from functools import cached_property

import polars as pl

from cellsift.problems.decision import Decision
from cellsift.problems.flags import Flags
from cellsift.problems.grouping import short_id
from cellsift.problems.listing import PROBLEM_SCHEMA, list_problems

_CELL = ["row", "column"]


class Review:
    """`decisions` are by problem, oldest first. Where two settle one cell, the later stands."""

    def __init__(self, flags: Flags, decisions: Mapping[str, Decision]) -> None:
        self.flags, self.decisions = flags, decisions

    @cached_property
    def cells(self) -> pl.DataFrame:
        """The flagged cells, likeliest first: `FLAG_SCHEMA`, group, problem and approved."""
        return self._all.filter(~pl.col("right")).drop("right")

    @cached_property
    def cleared(self) -> pl.DataFrame:
        """In the same form, the cells that a decision calls right."""
        return self._all.filter("right").drop("right")

    @cached_property
    def problems(self) -> pl.DataFrame:
        return list_problems(self.cells)

    @cached_property
    def dismissed(self) -> pl.DataFrame:
        """Each dismissed problem as it was then, the latest first, with the cells it hides here."""
        hidden = dict(self.cleared["problem"].value_counts().rows())
        names = ("problem", "column", "kind", "cells", "reason")
        rows = [
            (problem, self._header(each), each.kind, hidden.get(problem, 0), each.reason)
            for problem, each in reversed([*self.decisions.items()])
            if not each.approved
        ]
        return pl.DataFrame(rows, {name: PROBLEM_SCHEMA[name] for name in names}, orient="row")

    @cached_property
    def _all(self) -> pl.DataFrame:
        flagged = self.flags.frame.with_columns(problem="group", approved=False, right=False)
        if not self.decisions:
            return flagged
        claims, left_out = self._claims()
        touched = pl.concat([claims.select(_CELL), left_out])
        apart = flagged.join(touched, _CELL, "anti", nulls_equal=True, maintain_order="left")
        held_back = flagged.join(left_out, _CELL, "semi", nulls_equal=True)
        held_back = held_back.join(claims, _CELL, "anti", nulls_equal=True)
        undecided = pl.concat([apart, held_back.with_columns(safe="corrected")])
        return pl.concat([_settle(flagged, claims), self._with_free_ids(undecided)]).sort(
            -pl.col("probability"), "row", "column"
        )

    def _claims(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The cells that the decisions settle, and those that they leave out."""
        claims, left_out = [], []
        for decision in self.decisions.values():
            cells, rows = self.flags.settled_by(decision)
            column = pl.lit(self._header(decision), pl.String).alias("column")
            claims.append(
                cells.with_columns(
                    column,
                    decided=pl.lit(decision.problem),
                    decided_kind=pl.lit(decision.kind),
                    wrong=pl.lit(decision.approved) & pl.col("new").ne_missing(pl.col("old")),
                )
            )
            left_out.append(rows.to_frame("row").with_columns(column))
        latest = pl.concat(claims).sort("listed", maintain_order=True).unique(_CELL, keep="last")
        # What was said of one cell outranks what was said of a set.
        labelled = self.flags.frame.filter("labelled").select(*_CELL, "corrected")
        latest = latest.join(labelled, _CELL, "left", nulls_equal=True).filter(
            pl.col("corrected").is_null() | (pl.col("wrong") & ~pl.col("corrected"))
        )
        return latest.drop("corrected"), pl.concat(left_out)

    def _with_free_ids(self, undecided: pl.DataFrame) -> pl.DataFrame:
        """Cells that the decision on their group does not settle wait under another id."""
        # One that is held back from a repair made unasked cannot stay among those that get it.
        groups = self.flags.frame.filter("safe")["group"].unique().implode()
        held_back = pl.col("group").is_in(groups) & ~pl.col("safe")
        undecided = undecided.with_columns(problem=pl.col("group") + held_back.cast(pl.String))
        ids = {}
        for marked, group, is_held in (
            undecided.select("problem", "group", held_back.alias("held")).unique().rows()
        ):
            problem = short_id(group, "left out") if is_held else group
            while problem in self.decisions:
                problem = short_id(problem, "rest")
            ids[marked] = problem
        return undecided.with_columns(pl.col("problem").replace(ids))

    def _header(self, decision: Decision) -> str | None:
        name = decision.column
        return None if name is None else self.flags.headers.get(name, name)


def _settle(flagged: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    cells = claims.join(flagged, _CELL, "left", nulls_equal=True)
    cells = cells.filter(pl.col("wrong") | pl.col("group").is_not_null())
    as_flagged = pl.col("group").is_not_null() & pl.col("new").eq_missing(pl.col("suggestion"))
    approved = (
        pl.when(pl.col("new").is_null())
        .then(pl.format("you approved that '{}' is wrong", "old"))
        .otherwise(pl.format("you approved changing '{}' to '{}'", "old", "new"))
    )
    cells = cells.with_columns(
        pl.col("stated", "labelled", "corrected").fill_null(False),
        value="old",
        probability=pl.when("wrong").then(1.0).otherwise(0.0),
        kind=pl.coalesce("kind", "decided_kind"),
        reason=pl.when(as_flagged).then("reason").otherwise(approved),
        rewrite=pl.when(as_flagged).then("rewrite"),
        suggestion="new",
        safe=pl.col("wrong") & pl.col("new").is_not_null(),
        problem="decided",
        approved="wrong",
        right=~pl.col("wrong"),
    )
    return cells.select(flagged.columns)
