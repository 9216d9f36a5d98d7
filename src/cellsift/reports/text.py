"""The summary that the command prints."""

import textwrap
from typing import Any

import polars as pl

from cellsift.findings.findings import Findings
from cellsift.reports import summary
from cellsift.support.terminal import aligned, clip
from cellsift.support.wording import chance, counted, listed, percent, quote_cell

MOST_COLUMNS = 15
MOST_SMELLS = 15
MOST_WAITING = 5
MOST_SMELLS_IN_FULL = 4
_NAME_WIDTH = 28
_VALUE_WIDTH = 32
_SENTENCE_WIDTH = 400
_MARGIN = " " * 6
_REPAIRS = {"applied": "mended by fix", "proposed": "repair proposed", "none": "no repair"}


def summary_lines(findings: Findings, top: int, width: int) -> list[str]:
    """Sentences are wrapped to `width`."""
    return [
        summary.description(findings.table),
        f"{summary.headline(findings)}; {summary.settings_of(findings)}.",
        *filter(None, [summary.skipped_sentence(findings)]),
        *_problem_lines(findings, top, width),
        *_column_lines(findings),
        *_smell_lines(findings, width),
    ]


def is_abridged(findings: Findings, top: int) -> bool:
    """Whether the summary leaves out a finding, or a smell's reason."""
    return (
        findings.errors.height > min(top, findings.problems.height)
        or not _in_full(findings.smells).all()
    )


def one_line(findings: Findings) -> str:
    smells = f", {counted(findings.smells.height, 'smell')}" if findings.smells.height else ""
    sheet = f" (sheet '{findings.table.sheet}')" if findings.table.sheet else ""
    size = summary.size_of(findings.table)
    return f"{size}{sheet}; {summary.headline(findings).lower()}{smells}"


def change_lines(findings: Findings, changes: pl.DataFrame, width: int = 100) -> list[str]:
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
    return lines + _waiting_lines(findings, width)


def _waiting_lines(findings: Findings, width: int) -> list[str]:
    lines, counts = [], summary.repair_counts(findings)
    problems, cells = counts["proposed"]
    if problems:
        waiting = summary.with_examples(findings, findings.problems.height).filter(
            repair="proposed"
        )
        part = f"; the first {MOST_WAITING}" * (problems > MOST_WAITING)
        lines.append(
            f"{counted(cells, 'more cell')} in {counted(problems, 'problem')} would change "
            f"with your approval{part}:"
        )
        for problem in waiting.head(MOST_WAITING).iter_rows(named=True):
            lines += _problem(problem, width)
        lines.append(
            f"To apply one, add --approve {waiting['problem'][0]}; repeat for more. "
            "'cellsift label' shows every cell."
        )
    if cells := counts["none"][1]:
        lines.append(
            f"{counted(cells, 'flagged cell', 'has', 'have')} no repair. "
            "Give corrections with 'cellsift label'."
        )
    return lines


def _quoted(value: str) -> str:
    return quote_cell(value, _VALUE_WIDTH)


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


def _problem_lines(findings: Findings, top: int, width: int) -> list[str]:
    if findings.problems.is_empty():
        return []
    shown, lines = summary.with_examples(findings, top), [summary.repairs_sentence(findings)]
    if shown.height:
        lines += ["", f"Problems ({shown.height:,} of {findings.problems.height:,})"]
    for problem in shown.iter_rows(named=True):
        lines += _problem(problem, width)
    return lines


def _problem(problem: dict[str, Any], width: int) -> list[str]:
    column, repair = problem["column"], _REPAIRS[problem["repair"]]
    where = summary.WHOLE_ROW if column is None else clip(column, _NAME_WIDTH)
    size = counted(problem["cells"], "row" if column is None else "cell")
    verdict = "approved" if problem["approved"] else chance(problem["probability"])
    mend = "" if problem["suggestion"] is None else f" -> {_quoted(problem['suggestion'])}"
    return [
        f"  {problem['problem']}  {where}: {size}, {repair}  ({problem['kind']}, {verdict})",
        *_indented(problem["reason"], width),
        f"{_MARGIN}row {problem['source_row']}: {_quoted(problem['value'])}{mend}",
    ]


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
    return textwrap.wrap(
        clip(sentence, _SENTENCE_WIDTH),
        width,
        initial_indent=_MARGIN,
        subsequent_indent=_MARGIN,
        break_on_hyphens=False,
    )
