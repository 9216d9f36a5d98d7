"""Run the JCED paper's experiments, then rewrite the tables and plots of docs/benchmarks.md.

    python -m benchmarks.experiments DATA/errors/paper

Scores are kept as they arrive, and only missing ones are computed. The repository holds those
of the page, so give --again to measure afresh.
"""

import argparse
from pathlib import Path

from benchmarks.accuracy.pairs import read_pairs
from benchmarks.baselines.raha_family import NAMES, add_raha_option, check_raha
from benchmarks.experiments.grid import RATE_ROWS, plan, table_name
from benchmarks.experiments.page import rewrite
from benchmarks.experiments.plots import draw_all
from benchmarks.experiments.results import Results
from benchmarks.experiments.runner import run_plan
from benchmarks.experiments.summary import Summary

ROOT = Path(__file__).parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds a folder for each dirty and clean pair")
    parser.add_argument(
        "--only",
        nargs="*",
        metavar="NAME",
        help="run only these methods or baselines and their variants, such as default, jced, "
        "ed2 or raha; with no name, only rewrite the page",
    )
    parser.add_argument("--again", action="store_true", help="discard those runs' saved scores")
    parser.add_argument("--full", action="store_true", help="ten seeds and whole tables throughout")
    parser.add_argument("--scores", type=Path, default=Path(__file__).with_name("scores.csv"))
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "experiments")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "benchmarks.md")
    add_raha_option(parser)
    args = parser.parse_args()

    pairs, results = list(read_pairs([args.folder])), Results(args.scores)
    runs = plan(args.full)
    if args.only is not None:
        names = {run.variant.partition(",")[0] for run in runs}
        if unknown := set(args.only) - names:
            parser.error(f"no method {', '.join(unknown)}; choose from {', '.join(sorted(names))}")
        runs = [run for run in runs if run.variant.partition(",")[0] in args.only]
    if args.again:
        if any(run.variant in NAMES for run in runs):
            check_raha(args.raha_python)  # Before any score is lost.
        for run in runs:
            for pair in pairs:
                results.forget(run.variant, table_name(pair.name, run.rate, run.rows))
    run_plan(runs, pairs, results, args.cache, args.raha_python)
    summary = Summary(results, [pair.name for pair in pairs], None if args.full else RATE_ROWS)
    rewrite(args.page, summary)
    draw_all(summary, args.page.parent / "figures")


if __name__ == "__main__":
    main()
