"""Runs in Raha's environment: Raha, dBoost, KATARA and min-K on one table.

    python raha_worker.py FOLDER REQUEST

FOLDER is scratch space that holds dirty.csv, clean.csv and wrong.npy. REQUEST is JSON:
{"budgets": [5, 20], "seeds": {"raha": [0, 1], "katara": [0]}}. Each run prints one line of JSON.

All four draw on the same strategy outputs, which no seed or label changes. They are computed
once, and every run is charged the CPU time of the strategies that it needs.
"""

import json
import random
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import raha

Outcome = tuple[int, Iterable[tuple[int, int]], float]
"""Labelled rows, flagged cells and CPU seconds."""

# Each baseline's method in the raha package, and the families of strategies that it reads.
BASELINES = {
    "dboost": ("run_dboost", {"OD"}),
    "katara": ("run_katara", {"KBVD"}),
    "min_k": ("run_min_k", {"OD", "PVD", "RVD", "KBVD"}),
}


class TimedDetection(raha.Detection):
    def _strategy_runner_process(self, args: list[Any]) -> dict[str, Any]:
        start = time.process_time()
        profile = super()._strategy_runner_process(args)
        return profile | {"family": args[1], "cpu": time.process_time() - start}


class Session:
    def __init__(self, folder: Path, budgets: list[int]) -> None:
        start = time.process_time()
        self.budgets = budgets
        self.wrong = np.load(folder / "wrong.npy")
        self.paths = {
            "name": folder.name,
            "path": str(folder / "dirty.csv"),
            "clean_path": str(folder / "clean.csv"),
        }
        self.app = TimedDetection()
        self.app.LABELING_BUDGET = max(budgets)
        self.data = self.app.initialize_dataset(self.paths)
        self.app.run_strategies(self.data)
        # Raha shuffles its strategies; a fixed order makes the seeds repeatable.
        self.data.strategy_profiles.sort(key=lambda profile: profile["name"])
        self.app.generate_features(self.data)
        self.app.build_clusters(self.data)
        self.own_seconds = time.process_time() - start

    def run(self, name: str, seed: int) -> Iterator[Outcome]:
        random.seed(seed)
        np.random.seed(seed)
        return self._raha() if name == "raha" else self._baseline(*BASELINES[name])

    def _strategy_seconds(self, families: Iterable[str]) -> float:
        return sum(p["cpu"] for p in self.data.strategy_profiles if p["family"] in families)

    def _raha(self) -> Iterator[Outcome]:
        data, app = self.data, self.app
        data.labeled_tuples, data.labeled_cells, data.labels_per_cluster = {}, {}, {}
        spent = self.own_seconds + self._strategy_seconds(app.ERROR_DETECTION_ALGORITHMS)
        for budget in self.budgets:
            start = time.process_time()
            while len(data.labeled_tuples) < budget:
                app.sample_tuple(data)
                data.labeled_tuples[data.sampled_tuple] = 1
                for column, wrong in enumerate(self.wrong[data.sampled_tuple]):
                    data.labeled_cells[data.sampled_tuple, column] = [int(wrong), ""]
            sampled = time.process_time()
            spent += sampled - start
            data.detected_cells = {}
            app.propagate_labels(data)
            app.predict_labels(data)
            yield budget, data.detected_cells, spent + time.process_time() - sampled

    def _baseline(self, method: str, families: set[str]) -> Iterator[Outcome]:
        start = time.process_time()
        flagged = getattr(raha.Baselines(), method)(self.paths)
        yield 0, flagged, time.process_time() - start + self._strategy_seconds(families)


def main() -> None:
    request = json.loads(sys.argv[2])
    session = Session(Path(sys.argv[1]), request["budgets"])
    for name, seeds in request["seeds"].items():
        for seed in seeds:
            outcomes = [
                {"labels": labels, "flagged": list(flagged), "seconds": seconds}
                for labels, flagged, seconds in session.run(name, seed)
            ]
            print(json.dumps([name, seed, outcomes], default=int), flush=True)


if __name__ == "__main__":
    main()
