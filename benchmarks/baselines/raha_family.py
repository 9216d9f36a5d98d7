"""Raha, dBoost, KATARA and min-K, run by the raha package in its own environment."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.accuracy.pairs import Pair
from benchmarks.experiments.results import score
from cellsift.evaluation import Score

NAMES = ("raha", "dboost", "katara", "min_k")
WORKER = Path(__file__).with_name("raha_worker.py")


def add_raha_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--raha-python",
        type=Path,
        default=Path(__file__).parents[2] / ".venv-raha" / "bin" / "python",
        help="the Python of Raha's environment (default: the one that `make raha` builds)",
    )


def check_raha(python: Path) -> None:
    if not python.exists():
        raise SystemExit(f"There is no {python}. Run `make raha`, or give --raha-python.")


def run_raha_family(
    python: Path, pair: Pair, seeds: dict[str, list[int]], budgets: Sequence[int]
) -> Iterator[tuple[str, int, list[Score]]]:
    """Yield each baseline's name, seed and scores as they arrive."""
    check_raha(python)
    wrong = pair.wrong
    with tempfile.TemporaryDirectory() as scratch:
        pair.dirty.write_csv(Path(scratch, "dirty.csv"))
        pair.clean.write_csv(Path(scratch, "clean.csv"))
        np.save(Path(scratch, "wrong.npy"), wrong)
        request = json.dumps({"budgets": list(budgets), "seeds": seeds})
        command = [str(python), "-W", "ignore", str(WORKER), scratch, request]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
            for line in worker.stdout or ():
                name, seed, outcomes = json.loads(line)
                scores = []
                for outcome in outcomes:
                    flagged = np.zeros_like(wrong)
                    rows, columns = np.array(outcome["flagged"], dtype=int).reshape(-1, 2).T
                    flagged[rows, columns] = True
                    scores.append(score(outcome["labels"], flagged, wrong, outcome["seconds"]))
                yield name, seed, scores
        if worker.returncode:
            raise SystemExit(f"Raha failed on {pair.name}; its message is above.")
