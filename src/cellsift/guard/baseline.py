"""The wrong cells that tables in a repository are known to have, so that only new ones fail."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from cellsift.errors import SavedFileError
from cellsift.support.overwriting import output_path

FORMAT, VERSION = "cellsift baseline", 1

Cell = tuple[str | None, str]
"""A column and a value. Rows are left out, as adding or sorting them would move every one."""


@dataclass(frozen=True)
class Baseline:
    path: Path
    tables: dict[str, Counter[Cell]]

    @staticmethod
    def read(path: Path) -> "Baseline":
        """An empty one, if there is no file yet."""
        mend = "Restore it from git, or remove it and run 'cellsift baseline' on the tables."
        try:
            document = json.loads(path.read_bytes())
            if document["format"] != FORMAT:
                raise ValueError("another kind of file")
            if document["version"] > VERSION:
                raise SavedFileError(f"{path} is from a newer release. Upgrade cellsift.")
            tables = {
                name: Counter({(column, value): int(count) for column, value, count in cells})
                for name, cells in dict(document["tables"]).items()
            }
        except FileNotFoundError:
            tables = {}
        except OSError as error:
            raise SavedFileError(f"Cannot read {path}: {error.strerror}. {mend}") from error
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise SavedFileError(f"{path} is damaged, or is no baseline. {mend}") from error
        return Baseline(path, tables)

    def record(self, table: Path, errors: pl.DataFrame) -> None:
        self.tables[self._name(table)] = Counter(errors.select("column", "value").rows())

    def new_errors(self, table: Path, errors: pl.DataFrame) -> pl.DataFrame:
        """Where a wrong value has spread, its last rows count as the new ones."""
        left = Counter(self.tables.get(self._name(table), ()))
        errors, is_new = errors.sort("row", maintain_order=True), []
        for cell in errors.select("column", "value").rows():
            left[cell] -= 1
            is_new.append(left[cell] < 0)
        return errors.filter(pl.Series(is_new, dtype=pl.Boolean))

    def write(self) -> None:
        """In order and a cell to a line, so that its changes can be reviewed and merged."""
        parts = []
        for name, cells in sorted(self.tables.items()):
            if (self.path.parent / name).exists():
                entries = sorted(_json([*cell, count]) for cell, count in cells.items())
                lines = ",".join(f"\n    {entry}" for entry in entries)
                parts.append(f"\n  {_json(name)}: [{lines}\n  ]")
        head = f'"format": "{FORMAT}", "version": {VERSION}'
        with output_path(self.path, [self.path.parent / name for name in self.tables]) as draft:
            draft.write_bytes(f'{{{head}, "tables": {{{",".join(parts)}\n}}}}\n'.encode())

    def _name(self, table: Path) -> str:
        """The same from any folder, and on any system."""
        folder, table = self.path.parent.resolve(), table.parent.resolve() / table.name
        return Path(os.path.relpath(table, folder)).as_posix()


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)
