"""Timed steps that the scale, feature and Spark benchmarks share."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import cellsift
from benchmarks.accuracy.pairs import Pair
from benchmarks.speed_against_raha import measure
from cellsift.reports import FORMATS

Timings = Iterator[tuple[str, float]]

LABELS = 20
FIRST_ASK, NEXT_ASK = "first `ask`", "`ask` after a label, median"
SLOWEST_ASK = "`ask` after a label, longest"
_READ_AND_COUNT = """
import sys, polars
for column in polars.read_csv(sys.argv[1], infer_schema=False):
    column.value_counts()
"""


def seconds(work: Callable[[], Any]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def python(*arguments: object, repeats: int = 1) -> tuple[float, float]:
    """A whole process's median seconds and peak gigabytes."""
    runs = [measure([sys.executable, *arguments]) for _ in range(repeats)]
    return median(run[0] for run in runs), max(run[1] for run in runs) * 2**20 / 1e9


def command(*arguments: object, repeats: int = 1) -> tuple[float, float]:
    return python("-m", "cellsift", *arguments, repeats=repeats)


def read_and_count(table: Path) -> float:
    """The least that any look at every cell costs. The first of its runs warms the disk cache."""
    return python("-c", _READ_AND_COUNT, table, repeats=3)[0]


def labelling(
    detector: cellsift.Detector, pair: Pair, place: Callable[[int], int] = int
) -> Timings:
    """Answer with corrections; `place` gives an asked row's position in `pair`."""
    yield FIRST_ASK, seconds(detector.ask)
    waits = []
    for _ in range(LABELS):
        row = detector.ask()
        detector.label(row, corrections=pair.clean.row(place(row), named=True))
        waits.append(seconds(detector.ask))
    yield NEXT_ASK, median(waits)
    yield SLOWEST_ASK, max(waits)


def outputs(detector: cellsift.Detector, result: cellsift.Result, folder: Path) -> Timings:
    """What is written once a table has been judged."""
    yield "write the repaired copy", seconds(partial(result.save_fixed, folder / "fixed.csv"))
    for suffix in FORMATS:
        yield (
            f"write the {suffix} report",
            seconds(partial(result.save, folder / f"report{suffix}")),
        )
    model = folder / "model.cellsift"
    yield "save the model", seconds(partial(detector.save, model))
    yield "load the model", seconds(partial(cellsift.Detector.load, model))
