"""Measure the BERT smell classifiers on the paper's tables and on real ones, side by side.

    python benchmarks/smells_bert.py DATA/smells WORK

Trained models stay in the folder WORK, and a later run scores them again without training.
"""

import argparse
from pathlib import Path

from cellsift.cli.progress import showing_progress
from cellsift.smells.bert import Scores, Settings, build, evaluate, train
from cellsift.smells.bert.model_folder import MANIFEST
from cellsift.smells.bert.scores import score_lines


def measure(data: Path, work: Path, source: str, base_model: str) -> dict[str, dict[str, Scores]]:
    dataset, models = work / source, work / Path(base_model).name
    build(dataset, labelled=data / "paper" if source == "paper" else None)
    scores = {}
    for hold_out in ("records", "tables"):
        model = models / f"{source}-{hold_out}"
        if not (model / MANIFEST).exists():
            train(dataset, model, Settings(base_model, hold_out=hold_out))
        scores[f"held-out {hold_out}"] = evaluate(model, dataset)
    scores["real tables, by column"] = evaluate(models / f"{source}-records", data / "real")
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds paper/ and real/")
    parser.add_argument("work", type=Path, help="where meta-datasets and models are kept")
    parser.add_argument("--base-model", default=Settings.base_model)
    parser.add_argument(
        "--source", choices=("paper", "faker"), default="paper", help="the tables to train on"
    )
    args = parser.parse_args()
    with showing_progress():
        scores = measure(args.data, args.work, args.source, args.base_model)
    for kind in ("split_value", "multiple_value"):
        lines = score_lines({test: by_kind[kind] for test, by_kind in scores.items()})
        print(kind, *lines, sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
