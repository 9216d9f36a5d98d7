"""The repaired copy: what it changes, what it leaves wrong, and its files."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from cellsift.findings.findings import Findings
from cellsift.reports.examples import with_examples
from cellsift.reports.records import write_records
from cellsift.tables.formats import Format, format_of
from cellsift.tables.table import Table
from cellsift.tables.writing import keeps_workbook, unmade_note, write_copy

EXAMPLES = 3
PAGE_SIZE = 200


@dataclass(frozen=True)
class Preview:
    """Both lists hold problems, each with its `cells` and `examples` on that side alone."""

    changed: list[dict[str, Any]]
    unrepaired: list[dict[str, Any]]
    notes: list[str]


class Repaired:
    """Exactly what `cellsift fix` writes under these findings."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.copy_name = copy_name(findings.table)
        is_folder = findings.table.path is not None and findings.table.path.is_dir()
        self.download_name = self.copy_name + ".zip" * is_folder
        self.changes_name = f"{Path(self.copy_name).stem}.changes.csv"

    def preview(self) -> Preview:
        table, made = self._findings.table, self._made()
        flagged = self._findings.errors
        changed = flagged.join(made, ["row", "column"], "semi")
        unrepaired = flagged.join(made, ["row", "column"], "anti")
        notes = []
        if unmade := self._findings.changes.height - made.height:
            notes.append(unmade_note(table, unmade))
        if table.sheet is not None and not keeps_workbook(table, self.copy_name):
            notes.append("The copy holds this sheet's values alone: no other sheet or format.")
        return Preview(self._by_problem(changed), self._by_problem(unrepaired), notes)

    def changes(self, problem: str, start: int) -> list[dict[str, Any]]:
        """One page of a problem's changes, in the table's order."""
        own = self._findings.errors.filter(problem=problem)
        made = self._made().join(own, ["row", "column"], "semi", maintain_order="left")
        return made.slice(start, PAGE_SIZE).to_dicts()

    def copy_bytes(self) -> bytes:
        """A folder of Parquet files comes as a zip archive."""
        with _scratch(self.copy_name) as path:
            write_copy(self._findings.table, self._findings.changes, path)
            if path.is_dir():
                return Path(shutil.make_archive(str(path), "zip", path)).read_bytes()
            return path.read_bytes()

    def changes_bytes(self) -> bytes:
        with _scratch(self.changes_name) as path:
            write_records(self._made(), path)
            return path.read_bytes()

    def _made(self) -> pl.DataFrame:
        table, changes = self._findings.table, self._findings.changes
        if table.sheet is None and format_of(self.copy_name) is not Format.PARQUET:
            return changes
        # Only writing the copy tells which changes a workbook or a typed column refuses.
        with _scratch(self.copy_name) as path:
            return write_copy(table, changes, path)

    def _by_problem(self, cells: pl.DataFrame) -> list[dict[str, Any]]:
        sizes = cells.group_by("problem").len("cells")
        problems = self._findings.problems.drop("cells").join(sizes, "problem")
        problems = problems.sort("cells", "problem", descending=[True, False])
        return with_examples(problems, cells, EXAMPLES)


def copy_name(table: Table) -> str:
    """Such as orders.fixed.csv, in the table's own format if that can be written."""
    if table.path is None:
        return "table.fixed.csv"
    name = table.path.name
    if table.path.is_dir():
        return f"{name.removesuffix('.parquet')}.fixed.parquet"
    bare = Path(name.removesuffix(".gz"))
    if format_of(name) is Format.EXCEL and not keeps_workbook(table, name):
        return f"{bare.stem}.fixed.xlsx"
    return f"{bare.stem}.fixed{name.removeprefix(bare.stem) or '.csv'}"


@contextmanager
def _scratch(name: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder, name)
