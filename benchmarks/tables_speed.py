"""Time reading a CSV file, and writing a repaired copy, against a bare Polars read.

python benchmarks/tables_speed.py [--rows 1000000]
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from cellsift.tables.reading import read_table
from cellsift.tables.writing import write_copy

COLUMNS = 15
BATCH_ROWS = 100_000
KINDS = ["clean", "all quoted", "one ragged row"]


def write_table(path: Path, rows: int, kind: str) -> None:
    random = np.random.default_rng(0)
    batch = pl.DataFrame(
        {
            f"c{place}": random.integers(10 ** (2 + place), size=BATCH_ROWS)
            for place in range(COLUMNS)
        }
    ).cast(pl.String)
    style = "always" if kind == "all quoted" else "necessary"
    with path.open("wb") as file:
        for start in range(0, rows, BATCH_ROWS):
            batch.head(rows - start).write_csv(file, include_header=not start, quote_style=style)
            if kind == "one ragged row" and not start:
                file.write(b"1,2\n")


def measure(task: str, path: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak gigabytes, in a process of its own."""
    if task == "write_copy":
        table = read_table(path)
        rows = np.arange(0, table.cells.height, 10)
        changes = pl.DataFrame({"row": rows, "column": "c3", "new": "mended"})
    started, cpu_started = time.perf_counter(), time.process_time()
    if task == "polars":
        pl.read_csv(path, infer_schema=False)
    elif task == "read_table":
        read_table(path)
    else:
        write_copy(table, changes, path.with_name("copy.csv"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return time.perf_counter() - started, time.process_time() - cpu_started, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    args = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
    ):
        path = Path(folder, "table.csv")
        for kind in args.kinds:
            write_table(path, args.rows, kind)
            print(f"{kind}: {args.rows:,} rows, {path.stat().st_size / 1e6:,.0f} MB")
            for task in ["polars", "read_table", "write_copy"]:
                seconds, cpu, peak = pool.submit(measure, task, path).result()
                print(f"  {task:<11}{seconds:6.2f} s{cpu:7.2f} s of CPU{peak:6.2f} GB")


if __name__ == "__main__":
    main()
