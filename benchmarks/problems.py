"""How long the next problem takes to come after a decision.

python -m benchmarks.problems TABLE... [--rows 100000 --rate 0.05]
"""

import argparse
import time
from pathlib import Path
from statistics import median

import polars as pl

import cellsift

_EXAMPLE = Path(__file__).parents[1] / "examples" / "orders.clean.csv"
_DECISIONS = 20


def generated(rows: int, rate: float) -> pl.DataFrame:
    clean = pl.read_csv(_EXAMPLE, infer_schema=False).sample(rows, with_replacement=True, seed=0)
    clean = clean.with_columns(order_id=pl.format("SO-{}", pl.int_range(pl.len()) + 1_000_000))
    return cellsift.inject(clean, rate, seed=0).dirty


def measure(name: str, source: Path | pl.DataFrame) -> None:
    detector = cellsift.Detector().fit(source)
    result, times = detector.detect(), []
    size = f"{result.errors.height:,} cells in {result.problems.height:,} problems"
    while len(times) < _DECISIONS and (waiting := result.problems.filter(approved=False)).height:
        start = time.process_time()
        decide = detector.dismiss if len(times) % 4 == 3 else detector.approve
        decide(waiting["problem"][0])
        result = detector.detect()
        _ = result.problems, result.errors
        times.append(1000 * (time.process_time() - start))
    if times:
        print(f"{name}: {size}; median {median(times):.0f} ms, worst {max(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--rows", type=int, help="also a generated table of this many rows")
    parser.add_argument("--rate", type=float, default=0.05, help="its share of wrong cells")
    args = parser.parse_args()
    for path in args.tables:
        measure(str(path), path)
    if args.rows:
        measure(f"{args.rows:,} generated rows", generated(args.rows, args.rate))


if __name__ == "__main__":
    main()
