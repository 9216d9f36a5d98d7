"""Time every feature through every interface, on a small table and a large one.

    python -m benchmarks.features --keep build/scale

Run it on a quiet machine. A command's time is its whole process's; the others are single steps.
The last column sets the large table's time against reading it and counting each column's values.
"""

import argparse
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

import cellsift
from benchmarks import steps
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair
from benchmarks.generated.kept import add_folder_option, tables_in
from benchmarks.labelling import call, running_page, waits
from benchmarks.local_spark import local_spark, read_numbered
from benchmarks.steps import Timings, seconds
from cellsift.smells import find_smells
from cellsift.tables.reading import read_table

INTERFACES = ("API", "command", "page", "Spark")
MOST_SHEET_ROWS = 100_000
"""Writing a larger workbook, only to time reading it, would take most of the run."""


def api(table: Path, pair: Pair, folder: Path) -> Timings:
    yield from reading(table, pair, folder)
    detector = cellsift.Detector()
    yield "`fit`", seconds(partial(detector.fit, table))
    yield "`probabilities`", seconds(detector.probabilities)
    yield "find the smells", seconds(partial(find_smells, detector.table))
    yield "`detect` with no labels", seconds(detector.detect)
    yield from steps.labelling(detector, pair)
    yield "`inspect` a row", seconds(partial(detector.inspect, pair.dirty.height - 1))
    detect = cache(detector.detect)
    yield f"`detect` with {steps.LABELS} labels", seconds(detect)
    yield "`fixed`", seconds(detect().fixed)
    yield "show in a notebook", seconds(detect()._repr_html_)
    yield from steps.outputs(detector, detect(), folder)
    yield "`detect` on another table", seconds(partial(detector.detect, table))
    yield "`inject`", seconds(partial(cellsift.inject, pair.clean))


def reading(table: Path, pair: Pair, folder: Path) -> Timings:
    cells = pair.dirty
    yield "read CSV", seconds(partial(read_table, table))
    yield "read a pandas frame", seconds(partial(read_table, cells.to_pandas()))
    writers: dict[str, Callable[[Path], Any]] = {
        ".parquet": cells.write_parquet,
        ".jsonl": cells.write_ndjson,
        ".sqlite": partial(write_sqlite, pair),
    }
    if cells.height <= MOST_SHEET_ROWS:
        writers[".xlsx"] = cells.write_excel
    for suffix, write in writers.items():
        write(path := folder / f"table{suffix}")
        yield f"read {suffix}", seconds(partial(read_table, path))
        path.unlink()


def write_sqlite(pair: Pair, path: Path) -> None:
    names = pair.dirty.columns
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"create table orders ({', '.join(names)})")
        insert = f"insert into orders values ({', '.join('?' * len(names))})"
        database.executemany(insert, pair.dirty.iter_rows())


def commands(table: Path, pair: Pair, folder: Path, *, jced_up_to: int) -> Timings:
    model, clean = folder / "model.cellsift", folder / "clean.csv"
    pair.clean.write_csv(clean)
    runs = {
        "--help": ["--help"],
        "scan": ["scan", table],
        "scan -o report.html": ["scan", table, "-o", folder / "report.html"],
        "fix": ["fix", table, "-o", folder / "fixed.csv"],
        "fit": ["fit", table, "-o", model],
        "scan --model": ["scan", table, "--model", model],
        f"evaluate --labels {steps.LABELS}": ["evaluate", table, clean, "--labels", steps.LABELS],
    }
    if pair.dirty.height <= jced_up_to:
        runs["scan --method jced"] = ["scan", table, "--method", "jced"]
    for name, arguments in runs.items():
        yield f"`{name}`", steps.command(*arguments)[0]
    label = ["label", table, "--terminal", "--labels-file", folder / "labels.jsonl"]
    quiet = {"stdin": subprocess.DEVNULL, "capture_output": True, "check": True}
    run = partial(subprocess.run, [sys.executable, "-m", "cellsift", *label], **quiet)
    yield "`label --terminal`: show a row and quit", seconds(run)


def page(table: Path, pair: Pair, folder: Path) -> Timings:
    def await_findings() -> None:
        while call(f"{address}status")["status"]["updating"]:
            time.sleep(0.05)

    with ExitStack() as stack:
        began = time.perf_counter()
        address = stack.enter_context(running_page(pair))
        row = call(f"{address}next")["row"]["row"]
        yield "start, and show the first row", time.perf_counter() - began
        yield "then the first findings", seconds(await_findings)
        for name in ("findings", "smells"):
            yield f"list the {name}", seconds(partial(call, f"{address}{name}"))
        call(f"{address}rows/{row}/label", {"wrong": [], "corrections": {}})
        yield "update the findings after a label", seconds(await_findings)
    times = [milliseconds / 1000 for milliseconds in waits(pair, steps.LABELS)]
    yield "next row after a label, median", median(times)
    yield "next row after a label, longest", max(times)


def on_spark(table: Path, pair: Pair, folder: Path, *, session: Callable[[], Any]) -> Timings:
    frame, detector = read_numbered(session(), table, folder), cellsift.spark.Detector()
    yield "`fit`", seconds(partial(detector.fit, frame, "row"))
    yield from steps.labelling(detector, pair, detector.id_of)
    yield "`row_of` an id", seconds(partial(detector.row_of, pair.dirty.height - 1))
    yield "`smells`", seconds(detector.smells)
    findings = str(folder / "findings")
    yield "`detect`, to Parquet", seconds(lambda: detector.detect().write.parquet(findings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--rows", type=int, nargs=2, default=[1000, 1_000_000], metavar=("SMALL", "LARGE"))
    add("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    add("--jced", action="store_true", help="the JCED method too, on the small table")
    add_folder_option(parser)
    args = parser.parse_args()

    with ExitStack() as stack:
        tables = stack.enter_context(tables_in(args.keep))
        timers = {
            "API": api,
            "command": partial(commands, jced_up_to=args.jced * args.rows[0]),
            "page": page,
            "Spark": partial(on_spark, session=cache(lambda: stack.enter_context(local_spark()))),
        }
        inputs = [(tables.orders(rows), tables.pair(rows)) for rows in args.rows]
        base = steps.read_and_count(inputs[1][0])
        sizes = (f"{rows:,} rows, s" for rows in args.rows)
        print_header("interface", "feature", *sizes, "× read and count")
        print_row("Polars", "read and count", steps.read_and_count(inputs[0][0]), base, 1)
        for interface in args.interfaces:
            folders = [tables.scratch / f"{interface} {size}" for size in ("small", "large")]
            for folder in folders:
                folder.mkdir()
            small, large = (
                dict(timers[interface](*each, folder))
                for each, folder in zip(inputs, folders, strict=True)
            )
            for feature, taken in small.items():
                ratio = f"{large[feature] / base:.1f}" if feature in large else ""
                print_row(interface, feature, taken, large.get(feature, ""), ratio)


if __name__ == "__main__":
    main()
