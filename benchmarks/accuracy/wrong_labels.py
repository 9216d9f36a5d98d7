"""F1 at 20 labelled rows when one labelled cell in twenty gets the wrong label.

F1 is against the truth over all cells, so the mislabelled cells themselves count too.
"""

from pathlib import Path

import numpy as np

from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, f1, flagged_by_budget, read_pairs

SEEDS = 5
LABELS = 20
SLIP_RATE = 1 / 20


def f1_with_slips(pair: Pair, rate: float, seed: int, method: str) -> float:
    slips = np.random.default_rng(seed).random(pair.wrong.shape) < rate
    (found,) = flagged_by_budget(pair.dirty, pair.wrong ^ slips, [LABELS], seed, method)
    return f1(found, pair.wrong)


def measure(folders: list[Path], seeds: int, method: str) -> None:
    print_header("table", "F1, true labels", "F1, 1 in 20 wrong", "fall")
    figures = []
    for pair in read_pairs(folders):
        careful, careless = (
            np.mean([f1_with_slips(pair, rate, seed, method) for seed in range(seeds)])
            for rate in (0, SLIP_RATE)
        )
        figures.append((careful, careless, careful - careless))
        print_row(pair.name, *figures[-1])
    print_row("**mean**", *np.mean(figures, axis=0))
