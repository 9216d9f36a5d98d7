"""Which labels file is a table's own."""

from pathlib import Path

from cellsift.storage.label_entries import RowEntry
from cellsift.storage.labels_file import LabelsFile, default_labels_path
from cellsift.storage.row_keys import find_rows
from cellsift.support.overwriting import LABELS_SUFFIX
from cellsift.support.wording import listed
from cellsift.tables.table import Table


def labels_path_of(table: Table) -> tuple[Path | None, list[str]]:
    """The path, which need not exist, and notes for the user. Only a file has a place for one.

    A sheet that has been renamed keeps the labels that were made under its old name.
    """
    if table.path is None:
        return None, []
    own = default_labels_path(table.path, table.sheet)
    if table.sheet is None or own.exists():
        return own, []
    strays = sorted(
        path
        for path in own.parent.iterdir()
        if path.name.startswith(f"{table.path.name}.")
        and path.name.endswith(LABELS_SUFFIX)
        and all(path != default_labels_path(table.path, sheet) for sheet in table.sheets)
    )
    fitting = [path for path in strays if _fits(path, table)]
    if len(fitting) == 1:
        return fitting[0], [
            f"{fitting[0]} was made for a sheet that the workbook no longer has. "
            f"It fits the sheet {table.sheet!r}, so it is taken for that sheet's."
        ]
    if strays:
        return own, [
            f"Not used: {listed(map(str, strays))}, made for a sheet that the workbook no longer "
            "has. If that is this sheet, name the file with --labels-file."
        ]
    return own, []


def _fits(path: Path, table: Table) -> bool:
    """Whether most of its rows are in the table or, with none, what else it says is about it."""
    entries = LabelsFile(path).read().entries
    if keys := {entry.key for entry in entries if isinstance(entry, RowEntry)}:
        return 2 * len(find_rows(table.cells, keys)) > len(keys)
    if len(table.sheets) == 1:
        return True
    decisions = [each for entry in entries if (each := getattr(entry, "decision", None))]
    return bool(decisions) and all(
        each.column in table.cells.columns
        and table.cells.get_column(each.column)
        .is_in([*each.values, *(old for old, _ in each.rows.values())])
        .any()
        for each in decisions
        if each.column is not None
    )
