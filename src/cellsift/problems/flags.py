"""The flagged cells of one table before any decision, and the cells that a decision settles."""

from collections.abc import Callable, Collection, Mapping

import numpy as np
import polars as pl

from cellsift.problems.decision import Decision, fingerprints
from cellsift.problems.grouping import with_groups
from cellsift.support.arrays import Mask
from cellsift.tables.table import Table

FLAG_SCHEMA = pl.Schema(
    {
        "row": pl.Int64,
        "column": pl.String,
        "value": pl.String,
        "probability": pl.Float64,
        "kind": pl.String,
        "reason": pl.String,
        "suggestion": pl.String,
        "confidence": pl.Float64,
        "safe": pl.Boolean,
        "rule": pl.String,
        "cause": pl.String,
        "rewrite": pl.String,
        "stated": pl.Boolean,
        "labelled": pl.Boolean,
        "corrected": pl.Boolean,
    }
)
CLAIM_SCHEMA = pl.Schema(
    {"row": pl.Int64, "old": pl.String, "new": pl.String, "listed": pl.Boolean}
)
"""A cell is `listed` if the decision names its text, and not only its rewrite."""


class Flags:
    """`frame` has the columns of `FLAG_SCHEMA`; one that it lacks is null or false.

    `headers` gives the table's header for each name that was learned, as decisions use those.
    `exempt` gives the cells of a column that the user has said are right, or has ignored.
    """

    def __init__(
        self,
        table: Table,
        frame: pl.DataFrame,
        headers: Mapping[str, str] | None = None,
        exempt: Callable[[str], Mask] | None = None,
    ) -> None:
        self.table, self._exempt = table, exempt
        self.headers = headers or {name: name for name in table.cells.columns}
        self.learned_names = {header: name for name, header in self.headers.items()}
        frame = pl.concat([FLAG_SCHEMA.to_frame(), frame], how="diagonal").select(*FLAG_SCHEMA)
        frame = frame.with_columns(
            pl.col(pl.Boolean).fill_null(False), pl.col("rewrite").replace("", None)
        )
        frame = frame.sort(-pl.col("probability"), "row", maintain_order=True)
        self.frame = with_groups(frame, self.learned_names)
        self._settled: dict[str, tuple[Decision, pl.DataFrame, pl.Series]] = {}

    def column(self, name: str) -> pl.Series:
        """Under a plain name: Polars takes a header such as `^a.*$` for a pattern."""
        return self.table.cells.get_column(self.headers[name]).alias("old")

    def fingerprints(self, names: Collection[str], rows: pl.Series) -> list[str]:
        return fingerprints([self.column(name) for name in names], rows)

    def settled_by(self, decision: Decision) -> tuple[pl.DataFrame, pl.Series]:
        """The cells that it settles, in `CLAIM_SCHEMA`, and the rows that it leaves out."""
        known = self._settled.get(decision.problem)
        if known is None or known[0] is not decision:
            known = self._settled[decision.problem] = decision, *self._find(decision)
        return known[1:]

    def _find(self, decision: Decision) -> tuple[pl.DataFrame, pl.Series]:
        name = decision.column
        if name is not None and name not in self.headers:
            return CLAIM_SCHEMA.to_frame(), pl.Series(dtype=pl.Int64)
        olds = {*decision.values, *decision.left_out.values()}
        cells = self._holding(name, olds.union(old for old, _ in decision.rows.values()))
        news = pl.DataFrame(
            {"old": [*decision.values], "new": [*decision.values.values()]},
            {"old": pl.String, "new": pl.String},
        )
        by_row = self._among(cells, decision, {key: old for key, (old, _) in decision.rows.items()})
        by_row = by_row.with_columns(
            new=pl.Series([decision.rows[key][1] for key in by_row["key"]], dtype=pl.String)
        )
        by_group = self.frame.filter(group=decision.problem).drop_nulls("rewrite")
        by_group = by_group if decision.is_rewrite else by_group.clear()
        parts = [
            by_row.drop("key").with_columns(listed=True),
            cells.join(news, "old").with_columns(listed=True),
            by_group.select("row", old="value", new="suggestion", listed=False),
        ]
        left_out = self._among(cells, decision, decision.left_out)["row"]
        claims = pl.concat(parts).filter(
            pl.col("row").is_first_distinct() & ~pl.col("row").is_in(left_out.implode())
        )
        return claims, left_out

    def _holding(self, name: str | None, texts: Collection[str]) -> pl.DataFrame:
        """The row and the text of the column's cells that hold one of these."""
        if name is None:
            return self.frame.filter(pl.col("column").is_null()).select("row", old="value")
        column = self.column(name)
        marks = column.is_in(pl.Series([*texts], dtype=pl.String).implode()).to_numpy()
        if self._exempt:
            marks = marks & ~self._exempt(self.headers[name])
        rows = np.flatnonzero(marks)
        return pl.DataFrame([pl.Series("row", rows, pl.Int64), column.gather(rows)])

    def _among(
        self, cells: pl.DataFrame, decision: Decision, olds: Mapping[str, str]
    ) -> pl.DataFrame:
        """Those of `cells` whose rows have one of these fingerprints, as `key`."""
        if not set(decision.row_columns) <= self.headers.keys():
            olds = {}
        wanted = pl.DataFrame(
            {"key": [*olds], "old": [*olds.values()]}, {"key": pl.String, "old": pl.String}
        )
        cells = cells.join(wanted, "old", "semi")
        keys = pl.Series(self.fingerprints(decision.row_columns, cells["row"]), dtype=pl.String)
        return cells.with_columns(key=keys).join(wanted, ["key", "old"], "semi")
