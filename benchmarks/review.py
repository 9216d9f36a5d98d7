"""How much of a table is repaired by deciding on its first problems, with no row labelled.

python -m benchmarks.review FOLDER, which holds a folder with dirty.csv and clean.csv for each table
"""

import argparse
from pathlib import Path

import polars as pl

import cellsift

_SHOWN = 5


def reviewed(pair: Path, decisions: int) -> tuple[int, int, int]:
    """The right changes, all the changes, and the wrong cells."""
    detector = cellsift.Detector().fit(pair / "dirty.csv")
    dirty, clean = detector.table.cells, detector.read(pair / "clean.csv").cells
    result, seen = detector.detect(), list[str]()
    for _ in range(decisions):
        waiting = result.problems.filter(~pl.col("problem").is_in(seen), repair="proposed")
        if waiting.is_empty():
            break
        seen.append(problem := waiting["problem"][0])
        cells = result.errors.filter(problem=problem).sort("row")
        shown = cells[[place * (cells.height - 1) // (_SHOWN - 1) for place in range(_SHOWN)]]
        truths = clean[shown["column"][0]].gather(shown["row"])
        if (truths == shown["suggestion"]).all():
            detector.approve(problem)
        elif (truths == shown["value"]).all():
            detector.dismiss(problem)
        result = detector.detect()
    changes = result.changes["row", "column", "new"].rows()
    right = sum(clean[row, column] == new for row, column, new in changes)
    return right, len(changes), int((dirty != clean).to_numpy().sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--decisions", type=int, default=20)
    args = parser.parse_args()
    pairs = sorted(path.parent for path in args.folder.glob("*/dirty.csv"))
    counts = [reviewed(pair, args.decisions) for pair in pairs]
    right, changed, wrong = map(sum, zip(*counts, strict=True))
    print(f"precision {right / max(changed, 1):.3f}, recall {right / wrong:.3f}")


if __name__ == "__main__":
    main()
