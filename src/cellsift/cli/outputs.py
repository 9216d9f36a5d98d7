"""Checks on where a command will write, made before it starts to work."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from cellsift.errors import OutputError, UsageError
from cellsift.support.atomic import check_writable
from cellsift.support.overwriting import refuse_overwriting

_STANDARD_INPUT = 0


def check_outputs(
    outputs: Sequence[Path], sources: Sequence[str], args: argparse.Namespace
) -> None:
    """Each output must be writable, and none may be something that the command reads."""
    from cellsift.storage.labels_file import SUFFIX

    inputs = [*map(_file_behind, sources), args.labels_file, getattr(args, "model", None)]
    for output in outputs:
        if str(output) == "-":
            raise UsageError("Outputs are files, not standard output. Give -o a file name.")
        if output.name.endswith(SUFFIX):
            raise OutputError(f"Cannot write {output}: that name is for labels. Choose another.")
        refuse_overwriting(output, inputs)
        check_writable(output)
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise UsageError("Two outputs have the same name. Give each its own.")


def report_paths(output: Path, sources: Sequence[str]) -> list[Path]:
    """A report for each of several tables: `report.html` becomes `report.orders.html`."""
    paths: dict[str, Path] = {}
    for source in sources:
        stem = name = "table" if source == "-" or "://" in source else Path(source).stem
        copies = 1
        while name.casefold() in paths:
            copies += 1
            name = f"{stem}-{copies}"
        paths[name.casefold()] = output.with_name(f"{output.stem}.{name}{output.suffix}")
    return list(paths.values())


def _file_behind(source: str) -> str | int:
    """Standard input may be redirected from a file, and an SQLite URL names one."""
    return _STANDARD_INPUT if source == "-" else re.sub(r"^sqlite:///|\?.*=.*", "", source)
