"""Fit the networks that choose repairs and judge them: python -m training.repair DATA/corpus"""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from cellsift.networks import WEIGHTS, Network
from cellsift.repair.ranking import CAUTION, RANKER, choose, confidences
from cellsift.repair.suggestions import CONFIDENT
from cellsift.support.atomic import atomic_path
from training.holdout import split
from training.repair.examples import Examples, examples_from
from training.repair.fitting import fit_caution, fit_ranker
from training.repair.trials import corpus_tables, generated_tables, trials


def report(examples: Examples, ranker: Network, caution: Network) -> None:
    """How the choices fare on flagged cells, by their confidence."""
    choice = choose(ranker, examples.features, examples.cell)
    shifts = caution.run(choice.inputs)[:, -1]
    confidence = confidences(choice.chance, shifts, examples.probability)
    is_truth = examples.is_truth[choice.candidate]
    print("| confidence from | cells | right repair | cell was right |\n| --- | --- | --- | --- |")
    for low, high in ((0.3, 0.6), (0.6, CONFIDENT), (CONFIDENT, 0.95), (0.95, 1.1)):
        cells = (confidence >= low) & (confidence < high) & (examples.probability >= 0.5)
        shares = (is_truth[cells].mean(), 1 - examples.is_wrong[cells].mean())
        print(f"| {low} | {cells.sum():,} | {shares[0]:.3f} | {shares[1]:.3f} |")


def save(name: str, network: Network) -> None:
    with atomic_path(WEIGHTS / f"{name}.npz") as draft:
        np.savez(draft, **network.arrays())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.repair", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rounds", type=int, default=1, help="injections into each table")
    parser.add_argument("--generated", type=int, default=150, help="business-like tables to add")
    parser.add_argument("--epochs", type=int, default=16)
    args = parser.parse_args()
    rng = Random(0)
    training_paths, held_out_paths = split(args.corpus)
    held_out = examples_from(trials(corpus_tables(held_out_paths, rng), rng, args.rounds))
    tables = [*corpus_tables(training_paths, rng), *generated_tables(args.generated, rng)]
    training = examples_from(trials(tables, rng, args.rounds))
    ranker = fit_ranker(training, args.epochs)
    caution = fit_caution(training, ranker, args.epochs)
    save(RANKER, ranker)
    save(CAUTION, caution)
    report(held_out, ranker, caution)


if __name__ == "__main__":
    main()
