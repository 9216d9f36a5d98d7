"""Time reading CSV, JSON Lines and SQLite, and writing a repaired copy, against bare Polars.

python -m benchmarks.tables_speed [--rows 1000000]
"""

import argparse
import multiprocessing
import resource
import sqlite3
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from benchmarks.generated.orders import ERROR_RATE, write_orders
from cellsift.tables.reading import read_table
from cellsift.tables.writing import write_copy


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gigabytes: float


def measured(work: Callable[[], Any]) -> tuple[Any, Cost]:
    started, cpu_started = time.perf_counter(), time.process_time()
    result = work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return result, Cost(time.perf_counter() - started, time.process_time() - cpu_started, peak)


def with_polars(path: Path) -> list[Cost]:
    frame, reading = measured(lambda: pl.read_csv(path, infer_schema=False))
    return [reading, measured(lambda: frame.write_csv(path.with_name("copy.csv")))[1]]


def with_cellsift(path: Path) -> list[Cost]:
    table, reading = measured(lambda: read_table(path))
    random, (height, width) = np.random.default_rng(0), table.cells.shape
    count = int(ERROR_RATE * height * width)
    columns = pl.Series(table.cells.columns).gather(random.integers(width, size=count))
    rows = random.integers(height, size=count)
    changes = pl.DataFrame({"row": rows, "column": columns, "new": "mended"})
    return [reading, measured(lambda: write_copy(table, changes, path.with_name("copy.csv")))[1]]


def reading(path: Path) -> Cost:
    return measured(lambda: read_table(path))[1]


def reading_and_counting(path: Path) -> Cost:
    """With Polars' own reader for the format."""

    def read() -> pl.DataFrame:
        if path.suffix == ".jsonl":
            return pl.read_ndjson(path)
        with closing(sqlite3.connect(path)) as database:
            return pl.read_database("SELECT * FROM orders", database)

    return measured(lambda: [column.value_counts() for column in read()])[1]


def typed_copies(path: Path) -> list[Path]:
    """As JSON Lines and as SQLite, with numbers as numbers."""
    kinds = {"quantity": pl.Int64, "unit_price": pl.Float64, "total": pl.Float64}
    frame = pl.read_csv(path, infer_schema=False).cast(kinds, strict=False)
    lines, stored = path.with_suffix(".jsonl"), path.with_suffix(".sqlite")
    frame.write_ndjson(lines)
    with closing(sqlite3.connect(stored)) as database, database:
        database.execute(f"CREATE TABLE orders ({', '.join(frame.columns)})")
        places = ", ".join("?" * frame.width)
        database.executemany(f"INSERT INTO orders VALUES ({places})", frame.iter_rows())
    return [lines, stored]


def ragged_copy(path: Path) -> Path:
    ragged = path.with_name("ragged.csv")
    with path.open("rb") as lines, ragged.open("wb") as file:
        for number, line in enumerate(lines, 1):
            file.write(line if number % 1000 else b"surplus," + line)
    return ragged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    # A fresh process for each job, so that each has a peak of its own.
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
    ):
        path = pool.submit(write_orders, Path(folder), rows, clean_copy=False).result()
        print(f"{rows:,} rows, {path.stat().st_size / 1e6:,.0f} MB\n")
        bare_read, bare_write = pool.submit(with_polars, path).result()
        read, write = pool.submit(with_cellsift, path).result()
        ragged_read, _ = pool.submit(with_cellsift, ragged_copy(path)).result()
        others = []
        copies = pool.submit(typed_copies, path).result()
        for name, copy in zip(["JSON Lines", "SQLite"], copies, strict=True):
            bare = pool.submit(reading_and_counting, copy).result()
            others.append((f"Polars: read {name} and count its values", bare, bare))
            others.append((f"read {name}", pool.submit(reading, copy).result(), bare))
    print("| task | seconds | CPU seconds | CPU against Polars | peak GB |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for task, cost, bare in [
        ("Polars: read as text", bare_read, bare_read),
        ("read", read, bare_read),
        ("read, with 1 row in 1,000 ragged", ragged_read, bare_read),
        ("Polars: write", bare_write, bare_write),
        (f"write a copy with {ERROR_RATE:.0%} of cells changed", write, bare_write),
        *others,
    ]:
        print(
            f"| {task} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} "
            f"| {cost.cpu_seconds / bare.cpu_seconds:.1f}× | {cost.peak_gigabytes:.2f} |"
        )


if __name__ == "__main__":
    main()
