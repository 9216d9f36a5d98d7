"""Scores, kept in one CSV file as they arrive, so that a run can resume or redo one method."""

from pathlib import Path

import polars as pl

from cellsift.evaluation import Score
from cellsift.support.arrays import Mask
from cellsift.support.atomic import atomic_path

_SCHEMA = pl.Schema(
    {"variant": str, "table": str, "seed": int, "labels": int}
    | dict.fromkeys(("precision", "recall", "f1", "seconds"), float)
)


def score(labels: int, flagged: Mask, wrong: Mask, seconds: float) -> Score:
    """`seconds` is the CPU time of a run that stops at this many labels, imports aside."""
    hits, raised, errors = int((flagged & wrong).sum()), int(flagged.sum()), int(wrong.sum())
    f1 = 2 * hits / max(raised + errors, 1)
    return Score(labels, hits / max(raised, 1), hits / max(errors, 1), f1, seconds)


class Results:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._runs: dict[tuple[str, str, int], dict[int, Score]] = {}
        if path.exists():
            for variant, table, seed, *figures in pl.read_csv(path, schema=_SCHEMA).iter_rows():
                self._runs.setdefault((variant, table, seed), {})[figures[0]] = Score(*figures)

    def load(self, variant: str, table: str, seed: int) -> dict[int, Score]:
        """Scores by number of labels; none if the run has not been made."""
        return self._runs.get((variant, table, seed), {})

    def save(self, variant: str, table: str, seed: int, scores: list[Score]) -> None:
        self._runs[variant, table, seed] = {each.labels: each for each in scores}
        self._write()

    def forget(self, variant: str, table: str) -> None:
        self._runs = {run: each for run, each in self._runs.items() if run[:2] != (variant, table)}
        self._write()

    def _write(self) -> None:
        rows = [
            (*run, *vars(each).values())
            for run in sorted(self._runs)
            for each in self._runs[run].values()
        ]
        with atomic_path(self._path) as draft:
            pl.DataFrame(rows, _SCHEMA, orient="row").write_csv(draft, float_precision=4)
