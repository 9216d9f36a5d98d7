"""The detector's two networks: their sizes, and how many tables each is trained on."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from cellsift.classification.base_rates import BASE_RATE_FEATURES
from cellsift.classification.label_evidence import LABEL_AWARE_FEATURES
from cellsift.classification.prior import PRIOR_FEATURES, SUMMARY_WIDTH
from cellsift.representation.evidence import COLUMN_FEATURES
from training.detector.fitting import Design, fit_network
from training.detector.samples import Samples, label_aware_samples, prior_samples

Draw = Callable[[Sequence[Path], int], Samples]

PRIOR = Design(PRIOR_FEATURES, COLUMN_FEATURES, (96, 48, SUMMARY_WIDTH), 7, 0.2, 0.1, 0.6)
LABEL_AWARE = Design(LABEL_AWARE_FEATURES, BASE_RATE_FEATURES, (128, 48), 6, 0.4, 0.15, 0.5)
PRIOR_TABLES, LABEL_AWARE_TABLES = 1200, 1000


def collect(draw: Draw, corpus: Sequence[Path], seeds: range) -> Samples:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return Samples.join(list(pool.map(partial(draw, corpus), seeds, chunksize=4)))


def build_prior(corpus: Sequence[Path], scale: float) -> dict[str, dict[str, np.ndarray]]:
    samples = collect(prior_samples, corpus, range(ceil(PRIOR_TABLES * scale)))
    return {"prior": fit_network(samples, PRIOR).arrays()}


def build_label_aware(corpus: Sequence[Path], scale: float) -> dict[str, dict[str, np.ndarray]]:
    # Fresh tables and errors, so that it sees priors out of sample.
    seeds = range(10**6, 10**6 + ceil(LABEL_AWARE_TABLES * scale))
    samples = collect(label_aware_samples, corpus, seeds)
    return {"label_aware": fit_network(samples, LABEL_AWARE).arrays()}
