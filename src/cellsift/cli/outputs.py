"""Checks on where a command will write, made before it starts to work."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from cellsift.errors import UsageError
from cellsift.support.overwriting import check_output_path
from cellsift.support.passwords import hide_passwords

_INPUT_OPTIONS = ("labels_file", "model", "rules")


def check_outputs(
    outputs: Sequence[Path], sources: Sequence[str], args: argparse.Namespace
) -> None:
    """Each output must be writable, and none may be something that the command reads."""
    inputs = [*sources, *(getattr(args, option, None) for option in _INPUT_OPTIONS)]
    inputs += getattr(getattr(args, "rule_set", None), "files", ())
    for output in outputs:
        if str(output) == "-":
            raise UsageError("Outputs are files, not standard output. Give -o a file name.")
        check_output_path(output, inputs)
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise UsageError("Two outputs have the same name. Give each its own.")


def report_paths(output: Path, sources: Sequence[str]) -> list[Path]:
    """A report for each of several tables: `report.html` becomes `report.orders.html`."""
    paths: dict[str, Path] = {}
    for source in sources:
        is_file = source != "-" and "://" not in source and hide_passwords(source) == source
        stem = name = Path(source).stem if is_file else "table"
        copies = 1
        while name.casefold() in paths:
            copies += 1
            name = f"{stem}-{copies}"
        paths[name.casefold()] = output.with_name(f"{output.stem}.{name}{output.suffix}")
    return list(paths.values())
