"""The share of cells flagged, with no labels, in tables that had no errors put in.

It takes a folder's own CSV and Parquet files, and the clean.csv of each of its subfolders.
"""

from pathlib import Path

import numpy as np

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import flagged

SEEDS = 1


def measure(folders: list[Path], seeds: int, method: str) -> None:
    print_header("table", "cells flagged", "most flagged column")
    for folder in folders:
        paths = sorted(
            [*folder.glob("*.csv"), *folder.glob("*.parquet"), *folder.glob("*/clean.csv")]
        )
        if not paths:
            raise SystemExit(f"{folder} holds no tables.")
        shares = []
        for path in paths:
            detectors = [
                cellsift.Detector(method=method, seed=seed).fit(path) for seed in range(seeds)
            ]
            by_column = np.mean([flagged(detector).mean(axis=0) for detector in detectors], axis=0)
            worst = (
                f"{detectors[0].table.cells.columns[by_column.argmax()]} ({by_column.max():.1%})"
            )
            shares.append(by_column.mean())
            name = path.stem if path.parent == folder else path.parent.name
            print_row(name, f"{shares[-1]:.2%}", worst if by_column.any() else "")
        for name, summary in {"median": np.median, "mean": np.mean, "worst": np.max}.items():
            print_row(f"**{name} of {folder.name}**", f"{summary(shares):.2%}", "")
