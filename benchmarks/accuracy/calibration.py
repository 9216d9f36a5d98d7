"""Expected calibration error at 20 labelled rows, pooled over the cells scored above 0.1.

Labelled rows are left out, because their probabilities are given and not estimated.
"""

from pathlib import Path

import polars as pl

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, label_up_to, read_pairs

SEEDS = 5
LABELS = 20
FLOOR = 0.1
BINS = 10


def scored_cells(pair: Pair, seed: int, method: str) -> pl.DataFrame:
    detector = cellsift.Detector(method=method, seed=seed).fit(pair.dirty)
    label_up_to(detector, pair.wrong, LABELS)
    probabilities = detector.probabilities()
    kept = probabilities > FLOOR
    kept[list(detector.labels)] = False
    return pl.DataFrame(
        {"probability": probabilities[kept].astype(float), "wrong": pair.wrong[kept]}
    )


def binned(cells: pl.DataFrame) -> pl.DataFrame:
    """For each tenth of the scale: its cells, their mean probability and the share wrong."""
    low = (pl.col("probability") * BINS).floor().clip(upper_bound=BINS - 1) / BINS
    return (
        cells.group_by(low=low)
        .agg(pl.len().alias("cells"), pl.mean("probability", "wrong"))
        .sort("low")
    )


def calibration_error(bins: pl.DataFrame) -> float:
    gaps = (bins["probability"] - bins["wrong"]).abs()
    return (gaps * bins["cells"]).sum() / max(1, bins["cells"].sum())


def draw(bins: pl.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 6), layout="constrained")
    curve, counts = figure.subplots(2, sharex=True, height_ratios=(3.5, 1))
    curve.plot([0, 1], [0, 1], linestyle="--", color="grey", label="perfect calibration")
    curve.plot(bins["probability"], bins["wrong"], marker="o", clip_on=False, label="cellsift")
    curve.set(xlim=(0, 1), ylim=(0, 1), ylabel="share of cells that are wrong")
    curve.set_title(f"Expected calibration error {calibration_error(bins):.3f} at {LABELS} labels")
    curve.legend(frameon=False, loc="upper left")
    counts.bar(
        bins["low"], bins["cells"], width=1 / BINS, align="edge", edgecolor="white", log=True
    )
    counts.set(xlabel="probability given", ylabel="cells", ylim=(1, None))
    for axes in (curve, counts):
        axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)


def measure(folders: list[Path], seeds: int, method: str, plot: Path | None) -> None:
    print_header("table", "cells above 0.1", "expected calibration error")
    tables = []
    for pair in read_pairs(folders):
        tables.append(pl.concat(scored_cells(pair, seed, method) for seed in range(seeds)))
        print_row(pair.name, tables[-1].height, calibration_error(binned(tables[-1])))
    bins = binned(pl.concat(tables))
    print_row("**pooled**", bins["cells"].sum(), calibration_error(bins))
    print()
    print_header("probability", "cells", "mean probability", "share wrong")
    for low, *figures in bins.rows():
        print_row(f"{low:.1f} to {low + 1 / BINS:.1f}", *figures)
    if plot:
        draw(bins, plot)
