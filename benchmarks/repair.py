"""Measure suggestions and the changes that `fix` makes. Each measure prints a Markdown table."""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np
import polars as pl

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, read_pairs
from cellsift.repair.suggestions import Repairer

BUDGETS = (0, 20)


def results(pair: Pair, seed: int) -> Iterator[tuple[int, cellsift.Result]]:
    """The asked rows are labelled with their right values."""
    detector = cellsift.Detector(seed=seed).fit(pair.dirty)
    for budget in BUDGETS:
        while len(detector.labels) < budget and (row := detector.ask()) is not None:
            detector.label(row, corrections=pair.clean.row(row, named=True))
        yield budget, detector.detect()


def tally(pair: Pair, result: cellsift.Result) -> Counter[str]:
    suggested = result.errors.select("row", "column", "suggestion").drop_nulls()
    changed = result.changes.select("row", "column", "new")
    right = {name: pair.clean[name].to_list() for name in pair.clean.columns}
    return Counter(
        wrong=int(pair.wrong.sum()),
        suggested=suggested.height,
        well_suggested=sum(right[name][row] == text for row, name, text in suggested.rows()),
        changed=changed.height,
        well_changed=sum(right[name][row] == text for row, name, text in changed.rows()),
    )


def f1(counts: Counter[str]) -> float:
    return 2 * counts["well_suggested"] / max(counts["suggested"] + counts["wrong"], 1)


def accuracy(paths: list[Path], seeds: int) -> None:
    """F1 is a mean over runs; the precision and recall of `fix` pool their cells."""
    measures = ("suggestion F1", "`fix` precision", "`fix` recall")
    print_header("table", *(f"{name}, {n} labels" for n in BUDGETS for name in measures))

    def show(name: str, runs: list[dict[int, Counter[str]]]) -> None:
        figures: list[object] = []
        for budget in BUDGETS:
            pooled = sum((run[budget] for run in runs), Counter[str]())
            right, changed = pooled["well_changed"], pooled["changed"]
            figures.append(mean(f1(run[budget]) for run in runs))
            figures += [right / changed if changed else "", right / max(pooled["wrong"], 1)]
        print_row(name, *figures)

    for folder in paths:
        runs = []
        for pair in read_pairs([folder]):
            for seed in range(seeds):
                runs.append({n: tally(pair, result) for n, result in results(pair, seed)})
            show(pair.name, runs[-seeds:])
        show(f"**{folder.name}**", runs)


def harm(paths: list[Path]) -> None:
    """What `fix` changes, with no labels, in a folder's tables and its clean.csv copies."""
    print_header("table", "column", "old", "new", "cells")
    for folder in paths:
        total = Counter[str]()
        found = (folder.glob(pattern) for pattern in ("*.csv", "*.parquet", "*/clean.csv"))
        for path in sorted(path for each in found for path in each if path.stem != "sources"):
            result = cellsift.scan(path)
            changes = Counter(result.changes.select("column", "old", "new").rows())
            for (column, old, new), cells in changes.items():
                name = path.stem if path.parent == folder else path.parent.name
                print_row(name, column, f"`{old[:60]!r}`", f"`{new[:60]!r}`", cells)
            cells = int(np.prod(result.probabilities.shape))
            total.update(cells=cells, flagged=result.errors.height, changed=changes.total())
        summary = "{changed:,} changed of {flagged:,} flagged and {cells:,} in all"
        print_row(f"**{folder.name}**", "", "", "", summary.format_map(total))


def speed(paths: list[Path]) -> None:
    """The share of a scan's CPU time that goes on suggestions, imports left out."""
    print_header("table", "rows", "flagged cells", "scan, CPU s", "suggestions, CPU s", "share")
    suggest, spent = Repairer.suggest, list[float]()

    def timed(repairer: Repairer, suspects: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
        began = time.process_time()
        found = suggest(repairer, suspects, cells)
        spent.append(time.process_time() - began)
        return found

    cellsift.scan(pl.DataFrame({"city": ["Denver", "Austin"] * 100 + ["Denvre"]}))
    # One batch at a time, so that the process's time is that of the step in hand.
    with patch.object(Repairer, "suggest", timed), patch("os.cpu_count", return_value=1):
        for path in paths:
            spent.clear()
            began = time.process_time()
            result = cellsift.scan(path)
            total = time.process_time() - began
            sizes = (f"{each.height:,}" for each in (result.probabilities, result.errors))
            print_row(path.parent.name, *sizes, total, sum(spent), f"{sum(spent) / total:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.repair", description=__doc__)
    measures = parser.add_subparsers(required=True, metavar="MEASURE")
    for measure, takes in ((accuracy, "FOLDER"), (harm, "FOLDER"), (speed, "TABLE")):
        subparser = measures.add_parser(measure.__name__, help=measure.__doc__)
        subparser.set_defaults(measure=measure)
        subparser.add_argument("paths", type=Path, nargs="+", metavar=takes)
        if measure is accuracy:
            subparser.add_argument("--seeds", type=int, default=5, help="runs to average")
    options = vars(parser.parse_args())
    options.pop("measure")(**options)


if __name__ == "__main__":
    main()
