"""Rebuild all the weights, each stage on the output of those before it."""

import argparse
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from cellsift import weights
from training.holdout import split
from training.stages import STAGES, run_stage

SHIPPED = Path(__file__).parents[1] / "src" / "cellsift" / "weights"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="folders of Parquet tables")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: this checkout's")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=list(STAGES))
    parser.add_argument("--dictionary", type=Path, default=Path("/usr/share/dict/american-english"))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of tables")
    args = parser.parse_args(argv)
    if "words" in args.stages and not args.dictionary.is_file():
        parser.error(f"no word list at {args.dictionary}: install wamerican, or give --dictionary")
    try:
        for folder in args.corpus:
            split(folder)
    except FileNotFoundError as error:
        parser.error(str(error))
    args.out.mkdir(parents=True, exist_ok=True)
    os.environ[weights.FOLDER_VARIABLE] = str(args.out.resolve())
    for name in (name for name in STAGES if name in args.stages):
        print(f"Stage {name}", flush=True)
        # A process of its own, since a process keeps the weights that it has loaded.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(run_stage, name, args).result()


if __name__ == "__main__":
    main()
