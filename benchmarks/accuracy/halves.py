"""A model fitted with 20 labels on a random half, saved, loaded and run on the other half."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, f1, flagged, label_up_to, read_pairs

SEEDS = 5
LABELS = 20


def f1_of_halves(pair: Pair, seed: int, method: str) -> tuple[float, float]:
    rows = np.random.default_rng(seed).permutation(pair.dirty.height)
    fitted, other = map(np.sort, np.array_split(rows, 2))
    detector = cellsift.Detector(method=method, seed=seed).fit(pair.dirty[fitted])
    label_up_to(detector, pair.wrong[fitted], LABELS)
    with TemporaryDirectory() as folder:
        path = Path(folder, "half.cellsift")
        detector.save(path)
        result = cellsift.Detector.load(path).detect(pair.dirty[other])
    found = np.asarray(result.probabilities) >= detector.threshold
    return f1(flagged(detector), pair.wrong[fitted]), f1(found, pair.wrong[other])


def measure(folders: list[Path], seeds: int, method: str) -> None:
    print_header("table", "F1, fitted half", "F1, other half", "fall")
    figures = []
    for pair in read_pairs(folders):
        fitted, other = np.mean([f1_of_halves(pair, seed, method) for seed in range(seeds)], axis=0)
        figures.append((fitted, other, fitted - other))
        print_row(pair.name, *figures[-1])
    print_row("**mean**", *np.mean(figures, axis=0))
