"""One table's scan, for `cellsift scan` on one table or several: its reports and its gate."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cellsift.cli import judging
from cellsift.reports import write_report
from cellsift.reports.summary import broken_rows, flagged_cells, flagged_share
from cellsift.support import progress
from cellsift.support.wording import counted, percent

if TYPE_CHECKING:
    from cellsift.detector import Detector
    from cellsift.findings.findings import Findings
    from cellsift.tables.table import Table


def scan_table(
    table: "Table", outputs: list[Path], args: argparse.Namespace, model: "Detector | None"
) -> tuple["Findings", list[str]]:
    """Reports are written before anything is printed, so a closed pipe cannot cost one."""
    result, notes = judging.judge(table, args, model)
    for output in outputs:
        progress.report(f"Writing {output}")
        notes.append(" ".join([f"Wrote {output}.", *write_report(result.findings, output)]))
    return result.findings, notes


def fails_gate(findings: "Findings", limit: float | None) -> bool:
    return limit is not None and flagged_share(findings) > limit


def gate_sentence(findings: "Findings", limit: float) -> str:
    rows, columns = findings.table.cells.shape
    flagged = (
        f"{flagged_cells(findings):,} of {counted(rows * columns, 'cell')} flagged "
        f"({percent(flagged_share(findings))})"
    )
    if broken := broken_rows(findings):
        flagged += f", with all the cells of {counted(broken, 'broken row')}"
    if fails_gate(findings, limit):
        return f"Gate failed: {flagged}, above the limit of {percent(limit)}."
    return f"Gate passed: {flagged}, within the limit of {percent(limit)}."
