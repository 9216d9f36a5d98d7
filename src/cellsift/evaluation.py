"""Measure a detector on a table whose clean copy is known."""

from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from cellsift.detector import Detector
from cellsift.errors import TableError
from cellsift.support.arrays import Mask
from cellsift.tables.reading import read_table
from cellsift.tables.table import Table


@dataclass(frozen=True)
class Score:
    labels: int
    precision: float
    recall: float
    f1: float
    seconds: float
    """From the start of reading, including the smaller budgets."""


def evaluate(
    dirty: Any, clean: Any, budgets: Iterable[int], detector: Detector, **reader_options: Any
) -> list[Score]:
    """Answer the detector's questions from `clean`, and score all cells at each label budget."""
    start = perf_counter()
    table = read_table(dirty, **reader_options)
    truth = differences(table, read_table(clean, **reader_options))
    detector.fit(table)
    headers, scores = np.array(table.cells.columns, object), []
    for budget in sorted(budgets):
        while len(detector.labels) < budget and (row := detector.ask()) is not None:
            detector.label(row, errors=headers[truth[row]])
        flagged = detector.probabilities() >= np.float32(detector.threshold)
        hits, found, wrong = (int(each.sum()) for each in (flagged & truth, flagged, truth))
        measures = _share(hits, found), _share(hits, wrong), _share(2 * hits, found + wrong)
        scores.append(Score(len(detector.labels), *measures, perf_counter() - start))
    return scores


def differences(dirty: Table, clean: Table) -> Mask:
    """Rows by columns. Columns are matched by name where the names agree, otherwise by position."""
    if dirty.cells.shape != clean.cells.shape:
        sizes = (
            f"{t.name} has {t.cells.height:,} rows and {t.cells.width:,} columns"
            for t in (dirty, clean)
        )
        raise TableError(
            f"The two tables differ in shape: {', but '.join(sizes)}. "
            "The clean copy must have the same rows and columns."
        )
    names = (
        dirty.cells.columns
        if {*dirty.cells.columns} == {*clean.cells.columns}
        else clean.cells.columns
    )
    pairs = zip(dirty.cells, map(clean.cells.get_column, names), strict=True)
    return np.column_stack([(one != other).to_numpy() for one, other in pairs])


def _share(part: int, whole: int) -> float:
    """Finding nothing where there is nothing to find is a perfect score."""
    return part / whole if whole else 1.0
