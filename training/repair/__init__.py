"""Builds the network that chooses among a cell's candidate repairs."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from cellsift.repair.ranking import RANKER
from training.holdout import some_table
from training.repair.examples import examples_from
from training.repair.fitting import fit_ranker
from training.repair.trials import corpus_tables, generated_tables, trials

CORPUS_TABLES, GENERATED_TABLES = 260, 80
EPOCHS = 16


def build(corpus: Sequence[Path], scale: float) -> dict[str, dict[str, np.ndarray]]:
    """The arrays of each weights file, by its name. `scale` multiplies the numbers of tables."""
    rng = Random(0)
    paths = [some_table(corpus, rng) for _ in range(round(CORPUS_TABLES * scale))]
    generated = generated_tables(max(round(GENERATED_TABLES * scale), 1), rng)
    examples = examples_from(trials([*corpus_tables(paths, rng), *generated], rng))
    return {RANKER: fit_ranker(examples, EPOCHS).arrays()}
