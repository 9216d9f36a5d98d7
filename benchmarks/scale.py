"""Time, memory and accuracy on one machine as tables grow, each against its target.

    python -m benchmarks.scale --keep build/scale --tax DATA/errors/large/tax

Run it on a quiet machine. The largest default table takes 1.7 GB of disk.
"""

import argparse
from pathlib import Path
from statistics import mean

import cellsift
from benchmarks import steps
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, f1_by_budget, read_pairs
from benchmarks.generated.kept import Tables, add_folder_option, tables_in

SMALL_ROWS = 10_000
MOST_GIGABYTES = {1_000_000: 3, 10_000_000: 8}
BUDGETS = (0, steps.LABELS)


def show(measure: str, result: str, target: str = "", met: bool | None = None) -> None:
    print_row(measure, result, target, {True: "yes", False: "**no**", None: ""}[met])


def show_ratio(measure: str, seconds: float, base: float, of: str, most: float | None) -> None:
    result = f"{seconds:.2f} s, {seconds / base:.2f} × {of}"
    show(measure, result, *((f"{most:g} ×", seconds <= most * base) if most else ()))


def show_memory(measure: str, gigabytes: float, most: float | None) -> None:
    show(measure, f"{gigabytes:.2f} GB", *((f"{most} GB", gigabytes <= most) if most else ()))


def lengths(tables: Tables, args: argparse.Namespace) -> dict[int, tuple[float, float]]:
    """For each size, the seconds of reading and counting, and of `scan`."""
    times: dict[int, tuple[float, float]] = {}
    for rows in sorted({*args.rows, args.detail}):
        table, size = tables.orders(rows), f"{rows:,} rows"
        base = steps.read_and_count(table)
        scan, peak = steps.command("scan", table, repeats=args.repeats if rows < 10**7 else 1)
        show(f"{size}: read and count", f"{base:.2f} s")
        show_ratio(f"{size}: `scan`", scan, base, "that", 30 if rows == args.detail else None)
        if (tenth := rows // 10) in times:
            show_ratio(f"{size}: `scan`", scan, times[tenth][1], f"{tenth:,} rows", 12)
        show_memory(f"{size}: peak memory", peak, MOST_GIGABYTES.get(rows))
        steps.command("fit", table, "-o", model := tables.scratch / "model.cellsift")
        show(f"{size}: model file", f"{model.stat().st_size / 1e6:.2f} MB")
        times[rows] = base, scan
    return times


def widths(tables: Tables, columns: int, repeats: int) -> None:
    narrow, _ = steps.command("scan", tables.wide(columns // 10), repeats=repeats)
    wide, peak = steps.command("scan", tables.wide(columns), repeats=repeats)
    size = f"{columns:,} columns by 1,000 rows"
    show_ratio(f"{size}: `scan`", wide, narrow, f"{columns // 10} columns", 15)
    show_memory(f"{size}: peak memory", peak, 2)


def after_the_scan(tables: Tables, pair: Pair, base: float, scan: float) -> None:
    size, detector = f"{pair.dirty.height:,} rows", cellsift.Detector()
    detector.fit(tables.orders(pair.dirty.height))
    for name, seconds in steps.labelling(detector, pair):
        most = None if name == steps.FIRST_ASK else 1
        show_ratio(f"{size}: {name}", seconds, base, "read and count", most)
    for name, seconds in steps.outputs(detector, detector.detect(), tables.scratch):
        show_ratio(f"{size}: {name}", seconds, scan, "`scan`", 1)


def mean_f1s(pair: Pair, seeds: int) -> list[float]:
    runs = [f1_by_budget(pair, BUDGETS, seed, "default") for seed in range(seeds)]
    return [mean(each) for each in zip(*runs, strict=True)]


def accuracy(small: Pair, large: Pair, seeds: int) -> None:
    scores = zip(BUDGETS, mean_f1s(small, seeds), mean_f1s(large, seeds), strict=True)
    for labels, before, after in scores:
        show(
            f"{large.dirty.height:,} rows: F1 with {labels} labels",
            f"{after:.3f}, against {before:.3f} at {small.dirty.height:,} rows",
            "0.02 lower",
            after >= before - 0.02,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--rows", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000], help="to scan")
    add("--detail", type=int, default=1_000_000, metavar="ROWS", help="to label, fix and report on")
    add("--columns", type=int, default=1200, help="of the wide table; 0 leaves it out")
    add("--tax", type=Path, metavar="PAIR", help="the folder of the tax table")
    add("--repeats", type=int, default=3, help="of each scan under ten million rows")
    add("--seeds", type=int, default=3, help="for each F1; 0 leaves them out")
    add_folder_option(parser)
    args = parser.parse_args()
    others = list(read_pairs([args.tax] if args.tax and args.seeds else []))

    print_header("measure", "result", "target", "met")
    with tables_in(args.keep) as tables:
        # Whole processes come first, while this one is small: a child inherits its peak memory.
        show("start Python and import Polars", f"{steps.python('-c', 'import polars')[0]:.2f} s")
        times = lengths(tables, args)
        if args.columns:
            widths(tables, args.columns, args.repeats)
        large = tables.pair(args.detail)
        after_the_scan(tables, large, *times[args.detail])
        if args.seeds:
            accuracy(tables.pair(SMALL_ROWS), large, args.seeds)
    for pair in others:
        f1 = mean_f1s(pair, args.seeds)[-1]
        show(f"{pair.name}: F1 with {steps.LABELS} labels", f"{f1:.3f}", "0.90", f1 >= 0.9)


if __name__ == "__main__":
    main()
