"""Polars' hash differs between its releases, so no result may depend on it."""

import json
import subprocess
import sys

import cellsift
from training.business import business_table, reported_table

# In a process of its own, since modules keep the hashes of constants.
FINDINGS = """
import json, sys, warnings
import polars as pl

def reseed(owner, name):
    own = getattr(owner, name)
    setattr(owner, name, lambda self, seed=0: own(self, seed + int(sys.argv[1])))

for owner, name in ((pl.Series, "hash"), (pl.Expr, "hash"), (pl.DataFrame, "hash_rows")):
    reseed(owner, name)
import cellsift
from cellsift.support.hashing import hash_texts

warnings.simplefilter("ignore", cellsift.errors.CellsiftWarning)
found = {"hash": int(hash_texts(pl.Series(["a"]))[0])}
for path in sys.argv[2:]:
    detector = cellsift.Detector().fit(path)
    for turn in range(3):
        result = detector.detect()
        listed = result.errors.rows() + result.problems.rows()
        found[f"{path} {turn}"] = detector.probabilities().tolist(), listed
        row = detector.ask()
        detector.label(row, detector.table.cells.columns[1 : 1 + turn])
print(json.dumps(found))
"""


def test_another_hash_gives_the_same_findings(tmp_path):
    # Groups of a few rows, many of them wrong, leave many votes tied.
    tables = {"sources": reported_table(0, 300)[0], "dependency": business_table(3, 120)}
    paths = [tmp_path / f"{kind}.csv" for kind in tables]
    for path, (kind, table) in zip(paths, tables.items(), strict=True):
        cellsift.inject(table, 0.2, [kind, "typo"]).dirty.write_csv(path)
    first, second = (
        json.loads(subprocess.check_output([sys.executable, "-c", FINDINGS, seed, *paths]))
        for seed in "01"
    )
    assert first.pop("hash") != second.pop("hash")
    assert [case for case in first if first[case] != second[case]] == []
