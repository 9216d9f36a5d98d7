"""Makes the runs of a plan that have no saved scores yet."""

import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

import polars as pl

import cellsift
from benchmarks.accuracy.pairs import Pair, flagged, label_up_to
from benchmarks.baselines import raha_family
from benchmarks.baselines.ed2 import run_ed2
from benchmarks.experiments.grid import Run, table_name
from benchmarks.experiments.model_cache import cached_models
from benchmarks.experiments.results import Results, score
from cellsift.evaluation import Score
from cellsift.support.atomic import atomic_path

INJECTED_KINDS = ("typo", "missing", "format", "out_of_domain")
"""The four that the paper names."""


def run_plan(
    runs: Sequence[Run], pairs: Sequence[Pair], results: Results, folder: Path, raha: Path
) -> None:
    """`folder` keeps the models' outputs and the injected tables."""
    folder.mkdir(parents=True, exist_ok=True)
    # Imported now, or the first run's time would include them.
    for module in ("cellsift.detector", "gensim.models", "sklearn.cluster"):
        import_module(module)
    with cached_models(folder / "models.sqlite") as cache:
        for run in runs:
            if run.variant in raha_family.NAMES:
                continue
            for pair in (_at_rate(pair, run, folder) for pair in pairs):
                for seed in _missing(run, pair.name, results):
                    scores = (
                        run_ed2(pair, seed, run.budgets)
                        if run.variant == "ed2"
                        else _run_cellsift(pair, run, seed, cache.clock)
                    )
                    _keep(results, run.variant, pair.name, seed, list(scores))
    _run_raha(
        [run for run in runs if run.variant in raha_family.NAMES], pairs, results, folder, raha
    )


def _run_cellsift(pair: Pair, run: Run, seed: int, clock: Callable[[], float]) -> Iterator[Score]:
    start = clock()
    detector = cellsift.Detector(run.variant, seed).fit(pair.dirty)
    for budget in run.budgets:
        label_up_to(detector, pair.wrong, budget)
        labelled = clock()
        found = flagged(detector)
        judged = clock()
        yield score(budget, found, pair.wrong, judged - start)
        # A run to a larger budget would not have judged the table here.
        start += judged - labelled


def _run_raha(
    runs: Sequence[Run], pairs: Sequence[Pair], results: Results, folder: Path, python: Path
) -> None:
    """One worker for each table, since its strategies' outputs serve all four baselines."""
    for rate in dict.fromkeys(run.rate for run in runs):
        at_rate = [run for run in runs if run.rate == rate]
        budgets = max((run.budgets for run in at_rate), key=max)
        for pair in (_at_rate(pair, at_rate[0], folder) for pair in pairs):
            seeds = {run.variant: _missing(run, pair.name, results) for run in at_rate}
            if any(seeds.values()):
                for name, seed, scores in raha_family.run_raha_family(python, pair, seeds, budgets):
                    _keep(results, name, pair.name, seed, scores)


def _missing(run: Run, table: str, results: Results) -> list[int]:
    wanted = set(run.budgets)
    return [s for s in range(run.seeds) if wanted - results.load(run.variant, table, s).keys()]


def _keep(results: Results, variant: str, table: str, seed: int, scores: list[Score]) -> None:
    results.save(variant, table, seed, scores)
    figures = " ".join(f"{each.f1:.2f}" for each in scores)
    print(f"{variant} on {table}, seed {seed}: F1 {figures}", file=sys.stderr, flush=True)


def _at_rate(pair: Pair, run: Run, folder: Path) -> Pair:
    """The table with its own errors, or its clean copy with the run's rate injected."""
    if run.rate is None:
        return pair
    name, clean = table_name(pair.name, run.rate, run.rows), pair.clean[: run.rows]
    # Kept, so that a resumed run meets the same errors even if the injector has changed.
    kept = folder / "injected" / f"{name}.parquet"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        with atomic_path(kept) as draft:
            injection = cellsift.inject(clean, run.rate / 100, INJECTED_KINDS, seed=0)
            injection.dirty.write_parquet(draft)
    return Pair(name, pl.read_parquet(kept), clean)
