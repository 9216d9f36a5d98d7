"""Train a classifier for each smell, and save them with their report."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import polars as pl

from cellsift.errors import UsageError
from cellsift.smells.bert.classifier import neural
from cellsift.smells.bert.dataset_folder import read_datasets
from cellsift.smells.bert.fine_tuning import CurvePoint, Settings, fine_tune
from cellsift.smells.bert.model_folder import write_manifest
from cellsift.smells.bert.output import staged_folder
from cellsift.smells.bert.plots import draw_report
from cellsift.smells.bert.records import KINDS, split_records
from cellsift.smells.bert.scores import Scores

REPORT, PLOTS = "report.json", "report.png"


@dataclass(frozen=True)
class Trained:
    scores: Scores
    """On the validation records."""
    curve: list[CurvePoint]
    held_out_tables: list[str]
    """The tables that gave no training record."""
    device: str


def train(
    dataset: str | Path, output: str | Path, settings: Settings | None = None
) -> dict[str, Trained]:
    """Fine-tune on the meta-datasets in the folder `dataset`; write the model to `output`."""
    settings = settings or Settings()
    parts = {
        kind: split_records(records, settings.hold_out, settings.seed)
        for kind, records in read_datasets(dataset).items()
    }
    for module in ("torch", "matplotlib"):  # A missing one must come to light before the work.
        neural(module)
    with staged_folder(output) as draft:
        trained = {kind: _train_one(kind, *parts[kind], settings, draft) for kind in KINDS}
        write_manifest(draft, {kind: training["text"] for kind, (training, _) in parts.items()})
        _write_report(trained, settings, draft / REPORT)
        draw_report({kind: (one.scores, one.curve) for kind, one in trained.items()}, draft / PLOTS)
    return trained


def _train_one(
    kind: str, training: pl.DataFrame, validation: pl.DataFrame, settings: Settings, folder: Path
) -> Trained:
    try:
        classifier, curve = fine_tune(training, validation, settings, f"Training {kind}")
    except neural("torch").OutOfMemoryError as error:
        raise UsageError(
            f"The GPU ran out of memory at a batch size of {settings.batch_size}. "
            "Lower --batch-size, or choose a smaller --base-model."
        ) from error
    classifier.save(folder / kind)
    scores = Scores.of(validation["label"], classifier.probabilities(validation["text"].to_list()))
    unseen = sorted(set(validation["table"]) - set(training["table"]))
    return Trained(scores, curve, unseen, classifier.device)


def _write_report(trained: dict[str, Trained], settings: Settings, path: Path) -> None:
    report = {"settings": asdict(settings)}
    for kind, one in trained.items():
        report[kind] = asdict(one) | {"scores": one.scores.as_dict()}
    path.write_text(json.dumps(report, indent=2, default=str), encoding="utf-8")
