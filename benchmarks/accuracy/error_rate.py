"""F1 at 20 labelled rows as `cellsift.inject` damages 5% to 30% of each clean table."""

from pathlib import Path

import numpy as np

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, f1_by_budget, read_pairs

SEEDS = 5
LABELS = 20
RATES = (0.05, 0.1, 0.2, 0.3)


def f1_and_true_rate(pair: Pair, rate: float, seed: int, method: str) -> tuple[float, float]:
    injection = cellsift.inject(pair.clean, rate=rate, seed=seed)
    damaged = Pair(pair.name, injection.dirty, injection.clean)
    return f1_by_budget(damaged, [LABELS], seed, method)[0], damaged.wrong.mean()


def _print_scores(name: str, scores: np.ndarray) -> None:
    print_row(name, *scores, f"{scores[-1] / scores[0] - 1:+.1%}")


def measure(folders: list[Path], seeds: int, method: str) -> None:
    print_header("table", *(f"F1 at {rate:.0%}" for rate in RATES), "change")
    figures = []
    for pair in read_pairs(folders):
        runs = [
            [f1_and_true_rate(pair, rate, seed, method) for rate in RATES] for seed in range(seeds)
        ]
        figures.append(np.mean(runs, axis=0).T)
        _print_scores(pair.name, figures[-1][0])
    scores, true_rates = np.mean(figures, axis=0)
    _print_scores("**mean**", scores)
    print_row("cells that were wrong", *(f"{rate:.1%}" for rate in true_rates), "")
