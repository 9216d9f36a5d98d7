"""Generated tables in a folder that keeps them from one run to the next."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.accuracy.pairs import Pair, read_text


def add_folder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the tables for next time")


class Tables:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder, self.scratch = folder, scratch

    def orders(self, rows: int) -> Path:
        return self._made(str(rows), "orders", "--no-clean", "--rows", rows)

    def wide(self, columns: int) -> Path:
        return self._made(f"wide{columns}", "wide", "--columns", columns)

    def pair(self, rows: int) -> Pair:
        path = self.orders(rows)
        dirty, errors = read_text(path), read_text(path.with_name("errors.csv")).cast({"row": int})
        clean = dirty.clone()
        for (name,), wrong in errors.group_by("column"):
            clean = clean.with_columns(clean[name].clone().scatter(wrong["row"], wrong["clean"]))
        return Pair(str(rows), dirty, clean)

    def _made(self, name: str, kind: str, *options: object) -> Path:
        table = self._folder / name / "dirty.csv"
        if not table.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            # In another process, because a child's peak memory starts from its parent's.
            with tempfile.TemporaryDirectory(dir=self._folder) as draft:
                command = [sys.executable, "-m", "benchmarks.generated", kind, draft, *options]
                subprocess.run([*map(str, command)], check=True, stdout=subprocess.DEVNULL)
                Path(draft, name).rename(table.parent)
        return table


@contextmanager
def tables_in(folder: Path | None) -> Iterator[Tables]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Tables(folder or Path(scratch), Path(scratch))
