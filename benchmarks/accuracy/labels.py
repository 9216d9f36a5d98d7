"""F1 by the number of labelled rows, and the most that it falls from one number to the next."""

from pathlib import Path

import numpy as np

from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import f1_by_budget, read_pairs

SEEDS = 5
BUDGETS = (0, 5, 10, 20, 50)


def measure(folders: list[Path], seeds: int, method: str) -> None:
    print_header("table", *(f"F1, {budget} labels" for budget in BUDGETS), "worst fall")
    for folder in folders:
        means, falls = [], []
        for pair in read_pairs([folder]):
            means.append(
                np.mean(
                    [f1_by_budget(pair, BUDGETS, seed, method) for seed in range(seeds)], axis=0
                )
            )
            falls.append(max(0.0, -np.diff(means[-1]).min()))
            print_row(pair.name, *means[-1], falls[-1])
        print_row(
            f"**mean of {folder.name}**", *np.mean(means, axis=0), f"largest {max(falls):.3f}"
        )
