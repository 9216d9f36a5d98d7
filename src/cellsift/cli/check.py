"""`cellsift check`: pass or stop a batch, by the history in a model."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.cli import judging, options
from cellsift.cli.console import note, say
from cellsift.cli.fit import warnings_as_notes
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE, GATE_FAILED
from cellsift.cli.progress import showing_progress
from cellsift.errors import UsageError
from cellsift.guard.reports import FORMATS
from cellsift.reports import check_format
from cellsift.support.atomic import check_writable

if TYPE_CHECKING:
    from cellsift.tables.table import Table


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "check",
        help="pass or stop a new batch, by the batches before it",
        description="Compare a batch with the history that 'fit' saved. Exits with 0 if it "
        "passes, 1 if it is stopped, and 2 if it cannot be judged.",
    )
    parser.add_argument("source", metavar="TABLE", help=options.SOURCE_HELP)
    parser.add_argument("--model", required=True, metavar="MODEL", help="what 'fit' saved")
    parser.add_argument(
        "--remember", action="store_true", help="add the batch to the history if it passes"
    )
    parser.add_argument(
        "--accept-change",
        action="store_true",
        help="the batch's incidents are deliberate: add it, and expect batches like it",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help="write a report: .html, .md, .xml (JUnit) or .json; repeat for more",
    )
    options.add_shared_options(parser)
    parser.set_defaults(run=run, labels_file=None)


def run(args: argparse.Namespace) -> int:
    from cellsift.guard import Guard

    for output in args.output:
        check_format(output, FORMATS)
    check_outputs(args.output, [args.source], args)
    for option in ("method", "seed"):
        if getattr(args, option) is not None:
            raise UsageError(
                f"--{option} has no effect on a model that is already fitted. "
                "Give it to 'cellsift fit'."
            )
    chosen = options.detector_options(args) | {"rules": args.rule_set}
    with warnings_as_notes(), showing_progress():
        guard = Guard.load(args.model, **chosen)
        if args.remember or args.accept_change:
            check_writable(args.model)
        table = judging.read(args.source, args)
        verdict = guard.check(table)
        for output in args.output:
            verdict.save(output)
        outcome = _update(table, verdict.passed, args, chosen)
    say(*str(verdict).splitlines())
    for output in args.output:
        note(f"Wrote {output}.")
    if outcome:
        note(outcome)
    return DONE if verdict.passed or args.accept_change else GATE_FAILED


def _update(table: "Table", passed: bool, args: argparse.Namespace, chosen: dict[str, Any]) -> str:
    """The model is read again under the lock, as another run may have added to it meanwhile."""
    from cellsift.guard import Guard

    if args.accept_change:
        with Guard.updating(args.model, **chosen) as guard:
            guard.accept_change(table)
        return f"Accepted: {args.model} expects batches like this one."
    if not passed:
        kept = "The batch was not remembered. " if args.remember else ""
        return f"{kept}If the change is deliberate, run this again with --accept-change."
    if args.remember:
        with Guard.updating(args.model) as guard:
            guard.remember(table)
        return f"Remembered in {args.model}."
    return ""
