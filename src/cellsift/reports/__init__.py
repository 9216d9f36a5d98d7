"""Findings as files. The file's extension chooses the format."""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from cellsift.errors import UsageError
from cellsift.support.overwriting import output_path

if TYPE_CHECKING:
    from cellsift.findings.findings import Findings

RECORD_FORMATS = (".csv", ".json", ".parquet")
# Each module has `write(findings, path)`, and is imported only when its format is asked for.
_WRITERS = {".html": "page", ".xlsx": "workbook"} | dict.fromkeys(RECORD_FORMATS, "records")
FORMATS = tuple(_WRITERS)


def check_format(path: str | os.PathLike[str], formats: tuple[str, ...] = FORMATS) -> str:
    """The extension of `path`, which must be one of `formats`."""
    suffix = Path(path).suffix.lower()
    if suffix not in formats:
        raise UsageError(
            f"Cannot tell which format to write from the name '{path}'. "
            f"End it with {', '.join(formats[:-1])} or {formats[-1]}."
        )
    return suffix


def write_report(findings: "Findings", path: str | os.PathLike[str]) -> list[str]:
    """Write the report, and return a sentence for each thing that it leaves out."""
    writer = import_module(f"cellsift.reports.{_WRITERS[check_format(path)]}")
    with output_path(path, [*findings.table.inputs, *findings.inputs]) as draft:
        return list(writer.write(findings, draft))
