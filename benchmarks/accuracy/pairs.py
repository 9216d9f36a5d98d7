"""Tables with a known truth, and a labeller who answers the detector from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

import cellsift
from cellsift.evaluation import evaluate


@dataclass(frozen=True)
class Pair:
    name: str
    dirty: pl.DataFrame
    clean: pl.DataFrame

    @cached_property
    def wrong(self) -> np.ndarray:
        return (self.dirty != self.clean).to_numpy()


def read_text(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, infer_schema=False).fill_null("")


def read_pairs(folders: Sequence[Path]) -> Iterator[Pair]:
    """The pairs in each folder's subfolders, or in the folder itself."""
    for folder in folders:
        found = sorted(path.parent for path in folder.rglob("dirty.csv"))
        if not found:
            raise SystemExit(f"{folder} holds no dirty.csv and clean.csv pairs.")
        for pair in found:
            yield Pair(pair.name, read_text(pair / "dirty.csv"), read_text(pair / "clean.csv"))


def label_up_to(detector: cellsift.Detector, answers: np.ndarray, budget: int) -> None:
    """Label the rows that the detector asks for; `answers` says which cells to call wrong."""
    columns = detector.table.cells.columns
    while len(detector.labels) < budget and (row := detector.ask()) is not None:
        detector.label(row, errors=[columns[position] for position in np.flatnonzero(answers[row])])


def flagged(detector: cellsift.Detector) -> np.ndarray:
    return detector.probabilities() >= detector.threshold


def f1(found: np.ndarray, wrong: np.ndarray) -> float:
    total = found.sum() + wrong.sum()
    return float(2 * (found & wrong).sum() / total) if total else 1.0


def flagged_by_budget(
    source: pl.DataFrame | Path, answers: np.ndarray, budgets: Sequence[int], seed: int, method: str
) -> Iterator[np.ndarray]:
    """The flagged cells after each number of labels, in one run of labelling."""
    detector = cellsift.Detector(method=method, seed=seed).fit(source)
    for budget in budgets:
        label_up_to(detector, answers, budget)
        yield flagged(detector)


def f1_by_budget(pair: Pair, budgets: Sequence[int], seed: int, method: str) -> list[float]:
    detector = cellsift.Detector(method=method, seed=seed)
    return [score.f1 for score in evaluate(pair.dirty, pair.clean, budgets, detector)]
