"""Rebuild the word list, the prior and the label-aware model, in that order."""

import argparse
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from cellsift.classification.cases import CLIMATE_FEATURES
from cellsift.classification.lessons import LABEL_AWARE_FEATURES
from cellsift.classification.network import WEIGHTS
from cellsift.classification.prior import PRIOR_FEATURES, SUMMARY_WIDTH
from cellsift.representation.evidence import COLUMN_FEATURES
from cellsift.support.atomic import atomic_path
from training.detector.fitting import fit_network
from training.detector.lexicon import build_lexicon
from training.detector.samples import Samples, label_aware_samples, prior_samples
from training.holdout import split

Draw = Callable[[Sequence[Path], int], Samples]

NETWORKS: dict[str, tuple[Draw, tuple[str, ...], tuple[str, ...], tuple[int, ...]]] = {
    "prior": (prior_samples, PRIOR_FEATURES, COLUMN_FEATURES, (96, 48, SUMMARY_WIDTH)),
    "label_aware": (label_aware_samples, LABEL_AWARE_FEATURES, CLIMATE_FEATURES, (128, 48)),
}


def collect(draw: Draw, corpus: Sequence[Path], seeds: range) -> Samples:
    os.environ.update(OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return Samples.join(list(pool.map(partial(draw, corpus), seeds, chunksize=10)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.detector", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Parquet tables")
    parser.add_argument("--dictionary", type=Path, default=Path("/usr/share/dict/american-english"))
    parser.add_argument("--tables", type=int, default=1200, help="clean tables for each network")
    parser.add_argument("--epochs", type=int, default=7)
    args = parser.parse_args()
    if not args.dictionary.is_file():
        parser.error(f"no word list at {args.dictionary}: install wamerican, or give --dictionary")
    corpus, _ = split(args.corpus)
    build_lexicon(args.dictionary)
    for stage, (name, (draw, *design)) in enumerate(NETWORKS.items()):
        print(f"Drawing samples for the {name} network", flush=True)
        # Fresh tables and errors, so that the second network sees priors out of sample.
        samples = collect(draw, corpus, range(stage * 10**6, stage * 10**6 + args.tables))
        network = fit_network(samples, *design, args.epochs)
        with atomic_path(WEIGHTS / f"{name}.npz") as draft:
            np.savez(draft, **network.arrays())


if __name__ == "__main__":
    main()
