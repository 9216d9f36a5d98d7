"""Time, memory and accuracy on one machine as tables grow.

    python -m benchmarks.scale --keep build/scale --tax DATA/errors/large/tax

Run it on a quiet machine. The largest default table takes 1.7 GB of disk.
"""

import argparse
import os
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl

import cellsift
from benchmarks import steps
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, f1_by_budget, read_pairs, read_text
from benchmarks.generated.kept import Tables, add_folder_option, tables_in

SMALL_ROWS = 10_000
USUAL_ROWS = 66_000
BUDGETS = (0, steps.LABELS)


def show_ratio(measure: str, seconds: float, base: float, of: str) -> None:
    print_row(measure, f"{seconds:.2f} s, {seconds / base:.2f} × {of}")


def lengths(tables: Tables, args: argparse.Namespace) -> dict[int, tuple[float, float]]:
    """For each size, the seconds of reading and counting, and of `scan`."""
    times: dict[int, tuple[float, float]] = {}
    for rows in sorted({*args.rows, args.detail}):
        table, size = tables.orders(rows), f"{rows:,} rows"
        base = steps.read_and_count(table)
        scan, peak = steps.command("scan", table, repeats=args.repeats if rows < 10**7 else 1)
        print_row(f"{size}: read and count", f"{base:.2f} s")
        show_ratio(f"{size}: `scan`", scan, base, "that")
        if (tenth := rows // 10) in times:
            show_ratio(f"{size}: `scan`", scan, times[tenth][1], f"{tenth:,} rows")
        print_row(f"{size}: peak memory", f"{peak:.2f} GB")
        steps.command("fit", table, "-o", model := tables.scratch / "model.cellsift")
        print_row(f"{size}: model file", f"{model.stat().st_size / 1e6:.2f} MB")
        times[rows] = base, scan
    return times


def shapes(tables: Tables, columns: int) -> None:
    """Processor time a cell, beyond starting up, against a usual table of as many cells."""
    rng, usual = np.random.default_rng(0), tables.orders(USUAL_ROWS)
    floats, spoilt, tiny = (tables.scratch / f"{name}.csv" for name in ("floats", "spoilt", "tiny"))
    pl.DataFrame(rng.normal(size=(2000, 500)).round(6)).write_csv(floats)
    cellsift.inject(tables.pair(USUAL_ROWS).clean, 0.5).dirty.write_csv(spoilt)
    read_text(usual).head(20).write_csv(tiny)
    start = _scan_cost(tiny)[0]
    base = (_scan_cost(usual)[0] - start) / (15 * USUAL_ROWS)
    for name, table, cells in (
        ("500 float columns by 2,000 rows", floats, 10**6),
        (f"{columns:,} columns by 1,000 rows", tables.wide(columns), columns * 1000),
        ("half the cells wrong", spoilt, 15 * USUAL_ROWS),
    ):
        seconds, peak = _scan_cost(table)
        ratio = (seconds - start) / cells / base
        print_row(f"{name}: `scan`", f"{ratio:.1f} × a usual table's time a cell, {peak:.2f} GB")


def _scan_cost(table: Path) -> tuple[float, float]:
    before = sum(os.times()[2:4])
    _, peak = steps.command("scan", table)
    return sum(os.times()[2:4]) - before, peak


def after_the_scan(tables: Tables, pair: Pair, base: float, scan: float) -> None:
    size, detector = f"{pair.dirty.height:,} rows", cellsift.Detector()
    detector.fit(tables.orders(pair.dirty.height))
    for name, seconds in steps.labelling(detector, pair):
        show_ratio(f"{size}: {name}", seconds, base, "read and count")
    for name, seconds in steps.outputs(detector, detector.detect(), tables.scratch):
        show_ratio(f"{size}: {name}", seconds, scan, "`scan`")


def mean_f1s(pair: Pair, seeds: int) -> list[float]:
    runs = [f1_by_budget(pair, BUDGETS, seed, "default") for seed in range(seeds)]
    return [mean(each) for each in zip(*runs, strict=True)]


def accuracy(small: Pair, large: Pair, seeds: int) -> None:
    scores = zip(BUDGETS, mean_f1s(small, seeds), mean_f1s(large, seeds), strict=True)
    for labels, before, after in scores:
        print_row(
            f"{large.dirty.height:,} rows: F1 with {labels} labels",
            f"{after:.3f}, against {before:.3f} at {small.dirty.height:,} rows",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--rows", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000], help="to scan")
    add("--detail", type=int, default=1_000_000, metavar="ROWS", help="to label, fix and report on")
    add("--columns", type=int, default=2000, help="of the wide table; 0 leaves out the shapes")
    add("--tax", type=Path, metavar="PAIR", help="the folder of the tax table")
    add("--repeats", type=int, default=3, help="of each scan under ten million rows")
    add("--seeds", type=int, default=3, help="for each F1; 0 leaves them out")
    add_folder_option(parser)
    args = parser.parse_args()
    others = list(read_pairs([args.tax] if args.tax and args.seeds else []))

    print_header("measure", "result")
    with tables_in(args.keep) as tables:
        # Whole processes come first, while this one is small: a child inherits its peak memory.
        print_row(
            "start Python and import Polars", f"{steps.python('-c', 'import polars')[0]:.2f} s"
        )
        times = lengths(tables, args)
        if args.columns:
            shapes(tables, args.columns)
        large = tables.pair(args.detail)
        after_the_scan(tables, large, *times[args.detail])
        if args.seeds:
            accuracy(tables.pair(SMALL_ROWS), large, args.seeds)
    for pair in others:
        f1 = mean_f1s(pair, args.seeds)[-1]
        print_row(f"{pair.name}: F1 with {steps.LABELS} labels", f"{f1:.3f}")


if __name__ == "__main__":
    main()
