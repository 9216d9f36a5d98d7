"""Judge whole columns with the trained classifiers."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cellsift.smells.bert.classifier import Classifier
from cellsift.smells.bert.model_folder import ModelFolder
from cellsift.smells.bert.records import KINDS, filled_values, record_text
from cellsift.tables.reading import read_table

_RECORDS_PER_COLUMN = 8


def judge_columns(
    table: Any, model_dir: str | Path, **reader_options: Any
) -> dict[str, dict[str, float]]:
    """For each kind of smell, every column's probability of having it.

    `table` is anything that `scan` takes.
    """
    folder = ModelFolder(model_dir)
    records = sample_records(read_table(table, **reader_options).cells)
    return {kind: column_probabilities(folder.classifier(kind), records) for kind in KINDS}


def sample_records(cells: pl.DataFrame) -> dict[str, list[str]]:
    """A few records for each column, from filled cells spread evenly down the table."""
    records = {}
    for column in cells:
        values = filled_values(column)
        rows = np.linspace(0, len(values) - 1, min(len(values), _RECORDS_PER_COLUMN), dtype=int)
        records[column.name] = [record_text(column.name, value) for value in values.gather(rows)]
    return records


def column_probabilities(classifier: Classifier, records: dict[str, list[str]]) -> dict[str, float]:
    """The mean over each column's records; 0 for a column that has none."""
    distinct = list(dict.fromkeys(text for texts in records.values() for text in texts))
    found = dict(zip(distinct, classifier.probabilities(distinct).tolist(), strict=True))
    return {
        column: sum(found[text] for text in texts) / max(len(texts), 1)
        for column, texts in records.items()
    }
