"""The totals and sentences that every report opens with."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cellsift.support.wording import counted, percent

# The command imports this module before it knows whether it needs Polars.
if TYPE_CHECKING:
    import polars as pl

    from cellsift.findings.findings import Findings
    from cellsift.tables.table import Table

WHOLE_ROW = "(whole row)"
WHERE_ALL_ARE = "A .csv, .json or .parquet report holds them all."


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    flagged: int
    share: float
    """Of the table's rows."""
    kinds: str
    """Such as "4 typo, 2 format"."""


def flagged_share(findings: "Findings") -> float:
    rows, columns = findings.table.cells.shape
    return findings.errors.height / max(rows * columns, 1)


def size_of(table: "Table") -> str:
    return f"{counted(table.cells.height, 'row')}, {counted(table.cells.width, 'column')}"


def description(table: "Table") -> str:
    """The table's name and size, and how it was read."""
    return "; ".join([f"{table.name}: {size_of(table)}", *table.notes])


def headline(findings: "Findings") -> str:
    flagged = findings.errors.height
    if not flagged:
        return "No cells flagged"
    return f"{counted(flagged, 'cell')} flagged ({percent(flagged_share(findings))})"


def settings_of(findings: "Findings") -> str:
    labelled = findings.labelled_rows
    labels = counted(labelled, "labelled row") if labelled else "no labels"
    return f"threshold {findings.threshold:g}, {labels}"


def by_column(findings: "Findings") -> list[ColumnSummary]:
    """The columns with findings, the most flagged first."""
    counts = (
        findings.errors.group_by("column", "kind")
        .len()
        .sort("len", "kind", descending=[True, False])
    )
    kinds: dict[str | None, dict[str, int]] = {}
    for column, kind, count in counts.rows():
        kinds.setdefault(column, {})[kind] = count
    cells = findings.table.cells
    summaries = [
        ColumnSummary(
            name=WHOLE_ROW if column is None else column,
            flagged=sum(kinds[column].values()),
            share=sum(kinds[column].values()) / cells.height,
            kinds=", ".join(f"{count:,} {kind}" for kind, count in kinds[column].items()),
        )
        for column in (*cells.columns, None)
        if column in kinds
    ]
    return sorted(summaries, key=lambda summary: -summary.flagged)


def top_findings(findings: "Findings", count: int) -> "pl.DataFrame":
    """The likeliest findings. Columns and kinds take turns, so no one fault fills the list."""
    import polars as pl

    turn = pl.int_range(pl.len()).over("column", "kind")
    return (
        findings.errors.sort(turn, maintain_order=True)
        .head(count)
        .sort("probability", "row", descending=[True, False], maintain_order=True)
    )
