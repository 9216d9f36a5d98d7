"""The totals and sentences that every report opens with."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cellsift.support.wording import counted, listed, percent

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


def broken_rows(findings: "Findings") -> int:
    return findings.errors["column"].null_count()


def flagged_cells(findings: "Findings") -> int:
    """A broken row counts as all its cells."""
    return findings.errors.height + broken_rows(findings) * (findings.table.cells.width - 1)


def flagged_share(findings: "Findings") -> float:
    rows, columns = findings.table.cells.shape
    return flagged_cells(findings) / max(rows * columns, 1)


def size_of(table: "Table") -> str:
    return f"{counted(table.cells.height, 'row')}, {counted(table.cells.width, 'column')}"


def description(table: "Table") -> str:
    """The table's name and size, and how it was read."""
    return "; ".join([f"{table.name}: {size_of(table)}", *table.notes])


def headline(findings: "Findings") -> str:
    broken = broken_rows(findings)
    counts = {"cell": findings.errors.height - broken, "broken row": broken}
    if not (flagged := [counted(count, noun) for noun, count in counts.items() if count]):
        return "No cells flagged"
    return f"{listed(flagged)} flagged ({percent(flagged_share(findings))})"


def settings_of(findings: "Findings") -> str:
    counts = {
        "labelled row": findings.labelled_rows,
        "labelled cell": findings.labelled_cells,
        "decision": len(findings.review.decisions),
    }
    said = [counted(count, noun) for noun, count in counts.items() if count]
    return f"threshold {findings.threshold:g}, {', '.join(said) or 'no labels'}"


def skipped_sentence(findings: "Findings") -> str | None:
    named = (("column", findings.skipped), ("kind", findings.skipped_kinds))
    parts = [
        f"the {noun}{'s' * (len(names) > 1)} {listed(names)}" for noun, names in named if names
    ]
    return f"Skipped: {'; '.join(parts)}." if parts else None


def repair_counts(findings: "Findings") -> dict[str, tuple[int, int]]:
    """How many problems, and cells in them, have each sort of `repair`."""
    problems = findings.problems
    some = {each: problems.filter(repair=each)["cells"] for each in ("applied", "proposed", "none")}
    return {repair: (len(cells), int(cells.sum())) for repair, cells in some.items()}


def repairs_sentence(findings: "Findings") -> str:
    endings = {
        "applied": "mended by fix",
        "proposed": "waiting for approval",
        "none": "with no repair",
    }
    parts = [
        f"{problems:,} {endings[repair]} ({counted(cells, 'cell')})"
        for repair, (problems, cells) in repair_counts(findings).items()
        if problems
    ]
    return f"{counted(findings.problems.height, 'problem')}: {', '.join(parts)}."


def with_examples(findings: "Findings", count: int) -> "pl.DataFrame":
    """The leading problems, each with its likeliest cell's source_row, value and suggestion."""
    firsts = findings.errors.unique("problem", keep="first")
    examples = firsts.select("problem", "source_row", "value", "suggestion")
    return findings.problems.head(count).join(examples, "problem", "left", maintain_order="left")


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
