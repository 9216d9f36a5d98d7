"""Score trained classifiers: by record on a meta-dataset, or by column on labelled tables."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from cellsift.errors import SavedFileError, UsageError
from cellsift.smells.bert.building import table_files
from cellsift.smells.bert.dataset_folder import holds_datasets, read_datasets
from cellsift.smells.bert.detection import column_probabilities, sample_records
from cellsift.smells.bert.model_folder import ModelFolder
from cellsift.smells.bert.records import KINDS
from cellsift.smells.bert.scores import Scores
from cellsift.support import progress
from cellsift.tables.reading import read_table

LABELS = "labels.json"


@dataclass(frozen=True)
class _LabelledTable:
    records: dict[str, list[str]]
    """For each scored column."""
    smelly: dict[str, set[str]]
    """For each kind of smell."""


def evaluate(model_dir: str | Path, data: str | Path, **reader_options: Any) -> dict[str, Scores]:
    """Each smell's scores on the folder `data`.

    Meta-datasets are scored by record, without the records that the model was trained on.
    Tables with a labels.json beside them are scored by column, as `scan` judges them.
    """
    model = ModelFolder(model_dir)
    if holds_datasets(data):
        datasets = read_datasets(data)
        return {kind: _score_records(model, kind, datasets[kind]) for kind in KINDS}
    if Path(data, LABELS).is_file():
        tables = _labelled_tables(Path(data), reader_options)
        return {kind: _score_columns(model, kind, tables) for kind in KINDS}
    raise UsageError(
        f"{data} holds nothing to evaluate on. Name a folder that 'cellsift smells build' wrote, "
        f"or a folder of tables with a {LABELS}."
    )


def _score_records(model: ModelFolder, kind: str, records: pl.DataFrame) -> Scores:
    unseen = records.filter([not model.was_trained_on(kind, text) for text in records["text"]])
    if unseen.is_empty():
        raise UsageError(
            f"The model was trained on every one of these {kind} records. "
            "Build another meta-dataset, with another --seed or other tables."
        )
    progress.report(f"Scoring {kind}")
    probabilities = model.classifier(kind).probabilities(unseen["text"].to_list())
    return Scores.of(unseen["label"], probabilities)


def _score_columns(model: ModelFolder, kind: str, tables: list[_LabelledTable]) -> Scores:
    classifier = model.classifier(kind)
    truth: list[int] = []
    found: list[float] = []
    for done, table in enumerate(tables):
        progress.report(f"Scoring {kind}", done, len(tables))
        probabilities = column_probabilities(classifier, table.records)
        truth += [column in table.smelly[kind] for column in probabilities]
        found += probabilities.values()
    return Scores.of(truth, found)


def _labelled_tables(folder: Path, reader_options: dict[str, Any]) -> list[_LabelledTable]:
    labels = _read_labels(folder / LABELS)
    paths = {path.stem: path for path in table_files(folder)}
    tables = []
    for name, (smelly, unsure) in labels.items():
        if name not in paths:
            raise SavedFileError(
                f"{folder / LABELS} names the table {name!r}, which is not in that folder. "
                "Give the file's name without its extension."
            )
        records = sample_records(read_table(paths[name], **reader_options).cells)
        if unknown := unsure.union(*smelly.values()) - set(records):
            raise SavedFileError(
                f"{folder / LABELS} names the column {min(unknown)!r}, which {paths[name].name} "
                "does not have. Spell it as the header does."
            )
        scored = {column: texts for column, texts in records.items() if column not in unsure}
        tables.append(_LabelledTable(scored, smelly))
    return tables


def _read_labels(path: Path) -> dict[str, tuple[dict[str, set[str]], set[str]]]:
    """For each table, the smelly columns by kind and the columns that are not scored."""
    damaged = (
        f"Cannot read labels from {path}. It must look like this: "
        '{"orders": {"split": [["day", "month"]], "multiple": ["tags"], "unsure": []}}'
    )
    labels = {}
    try:
        for name, label in json.loads(path.read_bytes()).items():
            groups, multiple, unsure = (label.get(k, []) for k in ("split", "multiple", "unsure"))
            if not all(isinstance(names, list) for names in (*groups, multiple, unsure)):
                raise SavedFileError(damaged)
            smelly = {"split_value": set().union(*groups), "multiple_value": set(multiple)}
            labels[name] = smelly, set(unsure)
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise SavedFileError(damaged) from error
    if not labels:
        raise SavedFileError(damaged)
    return labels
