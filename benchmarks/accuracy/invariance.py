"""How many cells' verdicts change with the file's column order, header case or separator."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, f1, flagged_by_budget, read_pairs

SEEDS = 1
BUDGETS = (0, 20)
LAYOUTS = {
    "as given": {},
    "columns shuffled": {"shuffled": True},
    "header case swapped": {"swap_case": True},
    "semicolons": {"separator": ";"},
    "tabs": {"separator": "\t"},
}


def verdicts(
    pair: Pair,
    seed: int,
    method: str,
    *,
    shuffled: bool = False,
    swap_case: bool = False,
    separator: str = ",",
) -> np.ndarray:
    """The flagged cells at each budget for one layout of the file, in the pair's column order."""
    width = pair.dirty.width
    order = np.random.default_rng(seed).permutation(width) if shuffled else np.arange(width)
    table = pair.dirty[:, order.tolist()]
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        (table.rename(str.swapcase) if swap_case else table).write_csv(path, separator=separator)
        found = np.array(list(flagged_by_budget(path, pair.wrong[:, order], BUDGETS, seed, method)))
    return found[:, :, np.argsort(order)]


def measure(folders: list[Path], seeds: int, method: str) -> None:
    names = [
        f"{figure}, {budget} labels" for budget in BUDGETS for figure in ("F1", "cells changed")
    ]
    print_header("table", "layout", *names)
    for pair in read_pairs(folders):
        runs = {
            name: np.stack(
                [verdicts(pair, seed, method, **layout) for seed in range(seeds)], axis=1
            )
            for name, layout in LAYOUTS.items()
        }
        for name, by_budget in runs.items():
            figures = []
            for found, as_given in zip(by_budget, runs["as given"], strict=True):
                figures.append(np.mean([f1(run, pair.wrong) for run in found]))
                figures.append(f"{(found != as_given).sum() / seeds:g}")
            print_row(pair.name, name, *figures)
