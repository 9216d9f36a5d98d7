"""Rebuild the word list, the prior and the label-aware model, in that order."""

import argparse
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from cellsift.classification.cases import BASE_RATE_FEATURES
from cellsift.classification.label_evidence import LABEL_AWARE_FEATURES
from cellsift.classification.prior import PRIOR_FEATURES, SUMMARY_WIDTH
from cellsift.networks import WEIGHTS
from cellsift.representation.evidence import COLUMN_FEATURES
from cellsift.support.atomic import atomic_path
from training.detector.fitting import Design, fit_network
from training.detector.lexicon import build_lexicon
from training.detector.samples import Samples, label_aware_samples, prior_samples
from training.holdout import split

Draw = Callable[[Sequence[Path], int], Samples]

PRIOR = Design(PRIOR_FEATURES, COLUMN_FEATURES, (96, 48, SUMMARY_WIDTH), 7, 0.2, 0.1, 0.6)
LABEL_AWARE = Design(LABEL_AWARE_FEATURES, BASE_RATE_FEATURES, (128, 48), 6, 0.4, 0.15, 0.5)
NETWORKS: dict[str, tuple[Draw, int, Design]] = {
    "prior": (prior_samples, 1400, PRIOR),
    "label_aware": (label_aware_samples, 1000, LABEL_AWARE),
}
"""How each draws its samples, and from how many clean tables."""


def collect(draw: Draw, corpus: Sequence[Path], seeds: range) -> Samples:
    os.environ.update(OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return Samples.join(list(pool.map(partial(draw, corpus), seeds, chunksize=10)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.detector", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Parquet tables")
    parser.add_argument("--dictionary", type=Path, default=Path("/usr/share/dict/american-english"))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of tables")
    args = parser.parse_args()
    if not args.dictionary.is_file():
        parser.error(f"no word list at {args.dictionary}: install wamerican, or give --dictionary")
    corpus, _ = split(args.corpus)
    build_lexicon(args.dictionary)
    for stage, (name, (draw, tables, design)) in enumerate(NETWORKS.items()):
        print(f"Drawing samples for the {name} network", flush=True)
        # Fresh tables and errors, so that the second network sees priors out of sample.
        first = stage * 10**6
        samples = collect(draw, corpus, range(first, first + ceil(tables * args.scale)))
        network = fit_network(samples, design)
        with atomic_path(WEIGHTS / f"{name}.npz") as draft:
            np.savez(draft, **network.arrays())


if __name__ == "__main__":
    main()
