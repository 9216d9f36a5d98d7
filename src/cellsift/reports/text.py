"""The summary that the command prints."""

import textwrap

import polars as pl

from cellsift.findings.findings import Findings
from cellsift.reports import summary
from cellsift.support.terminal import aligned, clip
from cellsift.support.wording import chance, counted, listed, percent

MOST_COLUMNS = 15
MOST_SMELLS = 15
MOST_SMELLS_IN_FULL = 4
_NAME_WIDTH = 28
_VALUE_WIDTH = 32
_SENTENCE_WIDTH = 400


def summary_lines(findings: Findings, top: int, width: int) -> list[str]:
    """Sentences are wrapped to `width`."""
    return [
        summary.description(findings.table),
        f"{summary.headline(findings)}; {summary.settings_of(findings)}.",
        *_column_lines(findings),
        *_finding_lines(findings, top, width),
        *_smell_lines(findings, width),
    ]


def is_abridged(findings: Findings, top: int) -> bool:
    """Whether the summary leaves out a finding, or a smell's reason."""
    return findings.errors.height > top or not _in_full(findings.smells).all()


def one_line(findings: Findings) -> str:
    smells = f", {counted(findings.smells.height, 'smell')}" if findings.smells.height else ""
    sheet = f" (sheet '{findings.table.sheet}')" if findings.table.sheet else ""
    size = summary.size_of(findings.table)
    return f"{size}{sheet}; {summary.headline(findings).lower()}{smells}"


def change_lines(findings: Findings, changes: pl.DataFrame) -> list[str]:
    """What `fix` changed in each column, and how much it left."""
    lines = [summary.description(findings.table), f"{counted(changes.height, 'cell')} changed."]
    columns = changes.group_by("column", maintain_order=True).agg(
        pl.len(), pl.col("source_row", "old", "new").first()
    )
    rows = [
        [clip(name, _NAME_WIDTH), f"{count:,}", f"row {row}: {_quoted(old)} -> {_quoted(new)}"]
        for name, count, row, old, new in columns.sort(
            "len", descending=True, maintain_order=True
        ).rows()
    ]
    if rows:
        lines += ["", *aligned([["Column", "Changed", "For example"], *rows[:MOST_COLUMNS]], (1,))]
        if rest := rows[MOST_COLUMNS:]:
            lines.append(f"and cells in {counted(len(rest), 'more column')}")
        lines.append("")
    if left := findings.errors.join(changes, on=["row", "column"], how="anti").height:
        lines.append(
            f"{counted(left, 'flagged cell')} left unchanged. "
            "Give corrections with 'cellsift label', and fix learns from them."
        )
    return lines


def _quoted(value: str) -> str:
    return f"'{clip(value, _VALUE_WIDTH)}'" if value else "(empty)"


def _column_lines(findings: Findings) -> list[str]:
    columns = summary.by_column(findings)
    if not columns:
        return []
    rows = [["Column", "Flagged", "Of rows", "Kinds"]]
    rows += [
        [clip(column.name, _NAME_WIDTH), f"{column.flagged:,}", percent(column.share), column.kinds]
        for column in columns[:MOST_COLUMNS]
    ]
    lines = ["", *aligned(rows, right=(1, 2))]
    if rest := columns[MOST_COLUMNS:]:
        flagged = counted(sum(column.flagged for column in rest), "cell")
        lines.append(f"and {flagged} in {counted(len(rest), 'more column')}")
    return lines


def _finding_lines(findings: Findings, top: int, width: int) -> list[str]:
    shown = summary.top_findings(findings, top)
    if shown.is_empty():
        return []
    lines = ["", f"Top findings ({shown.height:,} of {findings.errors.height:,})"]
    for error in shown.iter_rows(named=True):
        place = f"row {error['source_row']}"
        if error["column"] is not None:
            place += f", {clip(error['column'], _NAME_WIDTH)}"
        mend = "" if error["suggestion"] is None else f" -> {_quoted(error['suggestion'])}"
        verdict = f"{error['kind']}, {chance(error['probability'])}"
        lines.append(f"  {place}: {_quoted(error['value'])}{mend}  ({verdict})")
        lines += _indented(error["reason"], width)
    return lines


def _smell_lines(findings: Findings, width: int) -> list[str]:
    smells = findings.smells
    if smells.is_empty():
        return []
    part = f"{MOST_SMELLS} of {smells.height:,}; " if smells.height > MOST_SMELLS else ""
    lines = ["", f"Smells ({part}advice on design, not wrong cells)"]
    shown = smells.with_columns(in_full=_in_full(smells)).head(MOST_SMELLS)
    for smell in shown.iter_rows(named=True):
        columns = [clip(name, _NAME_WIDTH) for name in smell["columns"]]
        lines.append(f"  {smell['kind']}: {listed(columns) if columns else 'the whole table'}")
        if smell["in_full"]:
            lines += _indented(smell["reason"], width) + _indented(smell["advice"], width)
    return lines


def _in_full(smells: pl.DataFrame) -> pl.Series:
    """Which smells get their reason and advice: the first of each of the leading kinds."""
    first = smells["kind"].is_first_distinct()
    return first & (first.cum_sum() <= MOST_SMELLS_IN_FULL)


def _indented(sentence: str, width: int) -> list[str]:
    margin = " " * 6
    return textwrap.wrap(
        clip(sentence, _SENTENCE_WIDTH),
        width,
        initial_indent=margin,
        subsequent_indent=margin,
        break_on_hyphens=False,
    )
