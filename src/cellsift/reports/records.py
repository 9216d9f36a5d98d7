"""Findings for other programs: CSV, JSON and Parquet."""

import io
import json
from pathlib import Path

import polars as pl

from cellsift import __version__
from cellsift.findings.findings import Findings
from cellsift.reports.summary import flagged_share
from cellsift.support.wording import counted

_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
# A signed number or a lone sign starts like a formula, but no spreadsheet runs it.
_HARMLESS = r"^[+-]([0-9][0-9.,]*([eE][+-]?[0-9]+)?|\.[0-9]+)?$"


def write(findings: Findings, path: Path) -> list[str]:
    if path.suffix.lower() == ".json":
        path.write_text(_document(findings), encoding="utf-8")
        return []
    write_records(findings.errors, path)
    if findings.smells.is_empty():
        return []
    smells = counted(findings.smells.height, "smell")
    return [f"This format holds flagged cells only. For the {smells}, write .html, .xlsx or .json."]


def write_records(records: pl.DataFrame, path: Path) -> None:
    """Write a frame as .csv, .json or .parquet, whichever `path` ends with."""
    # Through memory, so that a full disk is an OSError whatever the format.
    buffer = io.BytesIO()
    suffix = path.suffix.lower()
    if suffix == ".csv":
        records.with_columns(_as_text(pl.col(pl.String))).write_csv(buffer)
    elif suffix == ".json":
        records.write_json(buffer)
    else:
        records.write_parquet(buffer)
    path.write_bytes(buffer.getbuffer())


def _as_text(text: pl.Expr) -> pl.Expr:
    """An apostrophe goes before whatever a spreadsheet would run as a formula."""
    runs = text.str.contains(_FORMULA_START) & ~text.str.contains(_HARMLESS)
    return pl.when(runs).then(text.str.replace("^", "'")).otherwise(text)


def _document(findings: Findings) -> str:
    table = findings.table
    about = {
        "cellsift": __version__,
        "table": table.name,
        "read_as": table.notes,
        "rows": table.cells.height,
        "columns": table.cells.columns,
        "threshold": float(findings.threshold),
        "labelled_rows": findings.labelled_rows,
        "flagged": findings.errors.height,
        "flagged_share": flagged_share(findings),
        "skipped_columns": findings.skipped,
        "skipped_kinds": findings.skipped_kinds,
        "notes": findings.notes,
    }
    members = {key: json.dumps(value) for key, value in about.items()}
    frames = {"problems": findings.problems, "smells": findings.smells, "errors": findings.errors}
    members |= {key: frame.write_json() for key, frame in frames.items()}
    return "{\n" + ",\n".join(f'"{key}": {text}' for key, text in members.items()) + "\n}\n"
