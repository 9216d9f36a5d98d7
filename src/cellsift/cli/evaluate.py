"""`cellsift evaluate`: measure detection on a table whose clean copy is known."""

import argparse
from typing import Any

from cellsift.cli import options
from cellsift.cli.console import say
from cellsift.cli.process import DONE
from cellsift.cli.progress import showing_progress
from cellsift.support.terminal import aligned


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "evaluate",
        help="measure detection against a clean copy",
        description="Label the rows that cellsift asks about from a clean copy of the table, "
        "then print precision, recall, F1 and time. Saved labels are not used.",
    )
    parser.add_argument("dirty", metavar="DIRTY", help="the table with errors")
    parser.add_argument("clean", metavar="CLEAN", help="the same rows and columns, all correct")
    parser.add_argument(
        "--labels",
        type=options.whole_number,
        nargs="+",
        default=[0, 5, 20],
        metavar="N",
        help="how many rows to label; several numbers get a line each (default: 0 5 20)",
    )
    options.add_shared_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from cellsift.evaluation import evaluate

    with showing_progress("Evaluating"):
        detector = options.detector_from(args)
        budgets = sorted(set(args.labels))
        scores = evaluate(args.dirty, args.clean, budgets, detector, **options.reader_options(args))
    rows = [["labels", "precision", "recall", "F1", "seconds"]]
    for score in scores:
        measures = [f"{measure:.3f}" for measure in (score.precision, score.recall, score.f1)]
        rows.append([str(score.labels), *measures, f"{score.seconds:.2f}"])
    say(*aligned(rows, right=range(5)))
    return DONE
