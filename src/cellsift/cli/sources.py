"""The tables that files and folders on the command line stand for."""

import os
from collections.abc import Sequence
from pathlib import Path

from cellsift.cli.console import note
from cellsift.errors import TableError
from cellsift.support.overwriting import LABELS_SUFFIX
from cellsift.support.wording import listed
from cellsift.tables.folders import is_one_table


def is_folder(name: str) -> bool:
    """Whether it is a folder of tables, and not one table in many files."""
    # Unlike `Path.is_dir`, this does not raise for a long URL or a folder that cannot be entered.
    return os.path.isdir(name) and not is_one_table(Path(name))  # noqa: PTH112


def tables_among(names: Sequence[str]) -> list[str]:
    """Folders give their table files. Labels files, which a shell's `*` brings, are left out."""
    sources: list[str] = []
    for name in names:
        sources += _tables_in(Path(name)) if is_folder(name) else [name]
    tables = list(dict.fromkeys(source for source in sources if not source.endswith(LABELS_SUFFIX)))
    if not tables:
        raise TableError(
            f"There is no table in {listed(names)}. Name a CSV, Excel, Parquet or JSON Lines file, "
            "or a folder that holds some."
        )
    return tables


def _tables_in(folder: Path) -> list[str]:
    from cellsift.tables.reading import is_table_file

    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise TableError(
            f"Cannot list {folder}: {error.strerror}. Check its permissions."
        ) from error
    # Hidden files, and the lock files that Excel keeps beside an open workbook.
    entries = [entry for entry in entries if not entry.name.startswith((".", "~$"))]
    tables, others = [], []
    for entry in entries:
        if is_folder(str(entry)):
            others.append(f"{entry.name}/")
        elif entry.is_dir() or is_table_file(entry):
            tables.append(str(entry))
        elif not entry.name.endswith(LABELS_SUFFIX):
            others.append(entry.name)
    if others:
        note(f"Left out of {folder}, as subfolders or not tables: {listed(others)}.")
    return tables
