"""Six kinds of broken rule in generated business tables, with no labels.

Each kind has columns of its own. Its row is found when a cell in those columns is flagged, and a
row flagged there without that error counts against its precision. Each seed makes new tables.
"""

import numpy as np

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import flagged
from benchmarks.generated.ledgers import LEDGERS
from benchmarks.generated.rules import rule_columns, rule_table

SEEDS = 3
ANY_KIND = "**any kind, any column**"


def count_rows(name: str, seed: int, method: str) -> dict[str, tuple[int, int, int]]:
    """For each kind, how many rows were rightly flagged, wrong, and flagged."""
    dirty, _, errors = rule_table(name, seed)
    found = flagged(cellsift.Detector(method=method, seed=seed).fit(dirty))
    counts = {}
    for kind, columns in (rule_columns(LEDGERS[name]) | {ANY_KIND: dirty.columns}).items():
        rows = found[:, [dirty.get_column_index(column) for column in columns]].any(axis=1)
        wrong = (errors if kind == ANY_KIND else errors.filter(kind=kind))["row"].to_numpy()
        counts[kind] = (rows[wrong].sum(), len(wrong), rows.sum())
    return counts


def measure(seeds: int, method: str) -> None:
    runs = {name: [count_rows(name, seed, method) for seed in range(seeds)] for name in LEDGERS}
    print_header(
        "kind", "row found", "row precision", *(f"{name}: found, precision" for name in runs)
    )
    for kind in next(iter(runs.values()))[0]:
        counts = np.array([np.sum([run[kind] for run in table], axis=0) for table in runs.values()])
        right, wrong, raised = counts.sum(axis=0)
        by_table = (
            f"{hit / truth:.2f}, " + (f"{hit / flags:.2f}" if flags else "-")
            for hit, truth, flags in counts
        )
        print_row(
            kind.replace("_", " "), right / wrong, right / raised if raised else "-", *by_table
        )
