"""Measure the BERT smell classifiers on held-out records, held-out tables and real tables.

    python -m benchmarks.smells_bert DATA/smells WORK

Trained models stay in the folder WORK, and a later run scores them again without training.
"""

import argparse
from collections.abc import Iterator
from dataclasses import astuple, replace
from pathlib import Path

from cellsift.cli.progress import showing_progress
from cellsift.smells.bert import Scores, Settings, build, evaluate, train
from cellsift.smells.bert.model_folder import MANIFEST


def measure(
    data: Path, work: Path, source: str, settings: Settings
) -> Iterator[tuple[str, dict[str, Scores]]]:
    dataset = work / source
    build(dataset, labelled=data / "paper" if source == "paper" else None)
    run = f"{source}-epochs{settings.epochs}-rate{settings.learning_rate}-seed{settings.seed}"
    models = work / Path(settings.base_model).name / run
    yield "held-out records", held_out(dataset, models / "records", settings)
    yield "real tables, by column", evaluate(models / "records", data / "real")
    by_table = replace(settings, hold_out="tables")
    yield "held-out tables", held_out(dataset, models / "tables", by_table)


def held_out(dataset: Path, model: Path, settings: Settings) -> dict[str, Scores]:
    if (model / MANIFEST).exists():
        return evaluate(model, dataset)
    return {kind: one.scores for kind, one in train(dataset, model, settings).items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds paper/ and real/")
    add("work", type=Path, help="where meta-datasets and models are kept")
    add("--source", choices=("paper", "faker"), default="paper", help="the tables to train on")
    add("--base-model", default=Settings.base_model)
    add("--epochs", type=int, default=Settings.epochs)
    add("--learning-rate", type=float, default=Settings.learning_rate)
    add("--seed", type=int, default=Settings.seed, help="of the hold-out and the training")
    args = parser.parse_args()
    settings = Settings(
        args.base_model, args.epochs, learning_rate=args.learning_rate, seed=args.seed
    )
    print("| test | smell | accuracy | precision | recall | F1 | TP | FP | FN | TN |")
    print("| --- | --- |" + " ---: |" * 8)
    with showing_progress():
        for test, by_kind in measure(args.data, args.work, args.source, settings):
            for kind, scores in by_kind.items():
                shares = (scores.accuracy, scores.precision, scores.recall, scores.f1)
                cells = (test, kind, *(f"{share:.3f}" for share in shares), *astuple(scores))
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
