"""Change cells in a copy of a workbook.

The sheet's XML is edited in place and every other member is copied. Loading and saving with a
spreadsheet library would lose charts, pivot tables and the saved results of formulas.
"""

from pathlib import Path

import polars as pl

from cellsift.tables.archives import copy_archive
from cellsift.tables.edits import edits_by_row
from cellsift.tables.table import Table
from cellsift.tables.workbooks.changes import Change, Changes
from cellsift.tables.workbooks.ods_patching import patched_ods
from cellsift.tables.workbooks.package import Package
from cellsift.tables.workbooks.reading import ExcelOrigin
from cellsift.tables.workbooks.xlsx_patching import patched_xlsx


def patch_workbook(table: Table, changes: pl.DataFrame, draft: Path) -> pl.DataFrame:
    """Write the copy and return the changes made, which leave out formulas and covered cells."""
    origin: ExcelOrigin = table.origin
    source = Package(origin.content.load()[:], table.name)
    patched = patched_ods if origin.extension == ".ods" else patched_xlsx
    for name, rows in table.covered.items():
        is_covered = (pl.col("column") == name) & pl.col("row").is_in(pl.Series(rows).implode())
        changes = changes.filter(~is_covered)
    parts, unmade = patched(source, table, _by_position(table, changes))
    copy_archive(source.archive, draft, parts)
    cells = [(change.row, change.name) for change in unmade]
    left = pl.DataFrame(cells, schema=changes.select("row", "column").schema, orient="row")
    return changes.join(left, on=["row", "column"], how="anti", maintain_order="left")


def _by_position(table: Table, changes: pl.DataFrame) -> Changes:
    columns = table.origin.columns
    return {
        int(table.source_rows[row]): {
            columns[name].place: Change(row, name, columns[name], table.cells.item(row, name), new)
            for name, new in sorted(new_cells.items(), key=lambda cell: columns[cell[0]].place)
        }
        for row, new_cells in edits_by_row(changes)
    }
