"""The default smell detector's accuracy on labelled tables, and the time it adds to a scan."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.generated.kept import add_folder_option, tables_in
from cellsift.smells import find_smells
from cellsift.tables.reading import read_table

KINDS = ("split", "multiple")

# A fresh process each time, so that loading the code and the weights is paid for.
_TIMING = """
import sys, time
import cellsift.detector
clock = getattr(time, sys.argv[2])
start = clock()
import cellsift.smells
spent = [clock() - start]
find_smells = cellsift.smells.find_smells

def timed(*args, **options):
    began = clock()
    smells = find_smells(*args, **options)
    spent.append(clock() - began)
    return smells

cellsift.smells.find_smells = timed
cellsift.scan(sys.argv[1])
print(sum(spent), clock() - start - sum(spent))
"""

Columns = set[tuple[str, str]]


def judged(folder: Path, labels: dict, headers: bool) -> dict[str, tuple[Columns, Columns]]:
    """For each kind, the (table, column) pairs that were found and those that are labelled."""
    scores: dict[str, tuple[Columns, Columns]] = {kind: (set(), set()) for kind in KINDS}
    for name, label in labels.items():
        table = read_table(folder / f"{name}.csv")
        original = table.cells.columns
        if not headers:
            table.cells.columns = [f"column_{at + 1}" for at in range(len(original))]
        names = dict(zip(table.cells.columns, original, strict=True))
        for kind, columns in find_smells(table).select("kind", "columns").rows():
            if (short := kind.removesuffix("_value")) in KINDS:
                sure = {names[column] for column in columns} - set(label["unsure"])
                scores[short][0].update((name, column) for column in sure)
        scores["split"][1].update((name, column) for group in label["split"] for column in group)
        scores["multiple"][1].update((name, column) for column in label["multiple"])
    return scores


def accuracy(args: argparse.Namespace) -> None:
    labels = json.loads((args.folder / "labels.json").read_text(encoding="utf-8"))
    names = sorted(labels)
    parts = {"studied half": names[::2], "other half": names[1::2], "all": names}
    if args.misses:
        parts = {"studied half": names[::2]}
    print(
        "| tables | smell | labelled columns | precision | recall | F1 |",
        "| --- " * 6 + "|",
        sep="\n",
    )
    for part, tables in parts.items():
        scores = judged(args.folder, {name: labels[name] for name in tables}, not args.no_headers)
        for kind, (found, truth) in scores.items():
            right = len(found & truth)
            figures = (
                right / max(len(found), 1),
                right / len(truth),
                2 * right / (len(found) + len(truth)),
            )
            print(f"| {part} | {kind} | {len(truth)} |", *(f"{x:.3f} |" for x in figures))
            if args.misses:
                print(f"  missed: {sorted(truth - found)}\n  false: {sorted(found - truth)}")


def speed(args: argparse.Namespace) -> None:
    clock = "process_time" if args.cpu else "perf_counter"
    print("| table | smells | the rest of the scan | added |", "| --- " * 4 + "|", sep="\n")
    with tables_in(args.keep) as tables:
        cases = [(f"{n:,} rows", tables.orders(n), 7 if n <= 10_000 else 1) for n in args.rows]
        cases += [(f"{n:,} columns, 1,000 rows", tables.wide(n), 1) for n in args.columns]
        for name, path, repeats in cases:
            command = [sys.executable, "-c", _TIMING, str(path), clock]
            runs = [map(float, subprocess.check_output(command).split()) for _ in range(repeats)]
            smells, rest = (1000 * median(seconds) for seconds in zip(*runs, strict=True))
            print(f"| {name} | {smells:,.0f} ms | {rest:,.0f} ms | {smells / rest:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.smells", description=__doc__)
    tasks = parser.add_subparsers(required=True)
    scoring = tasks.add_parser("accuracy", help="per-column precision, recall and F1")
    scoring.add_argument("folder", type=Path, help="CSV files with a labels.json")
    scoring.add_argument("--misses", action="store_true", help="list them, for the studied half")
    scoring.add_argument("--no-headers", action="store_true", help="number the columns instead")
    scoring.set_defaults(run=accuracy)
    timing = tasks.add_parser("speed", help="time added to a scan of a generated orders table")
    timing.add_argument("--rows", type=int, nargs="*", default=[1_000, 1_000_000])
    timing.add_argument("--columns", type=int, nargs="*", default=[1_200])
    add_folder_option(timing)
    timing.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    timing.set_defaults(run=speed)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
