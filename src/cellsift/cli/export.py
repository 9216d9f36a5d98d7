"""`cellsift export`: write a table's rules, or a model's, as a Pandera schema."""

import argparse
from pathlib import Path
from typing import Any

from cellsift.cli import judging, options
from cellsift.cli.console import note, say
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE
from cellsift.cli.progress import showing_progress
from cellsift.errors import OutputError, UsageError
from cellsift.support.overwriting import output_path
from cellsift.support.wording import counted, listed


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "export",
        help="write the rules as a Pandera schema",
        description="Write the stated rules, and the learned ones that every row obeys, as a "
        "Python module whose 'schema' validates a Polars frame.",
    )
    parser.add_argument("source", nargs="?", metavar="TABLE", help=options.SOURCE_HELP)
    parser.add_argument("--model", metavar="MODEL", help="what 'fit' saved, in place of a table")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="the module to write, such as orders_schema.py; it holds values from the table",
    )
    options.add_shared_options(parser)
    parser.set_defaults(run=run, labels_file=None)


def run(args: argparse.Namespace) -> int:
    from cellsift.guard.pandera_schema import pandera_schema

    if (args.source is None) == (args.model is None):
        raise UsageError("Give either a table to learn the rules from, or --model.")
    check_outputs([args.output], [args.source], args)
    if args.output.suffix != ".py":
        raise OutputError(
            f"Cannot write {args.output}: a Pandera schema is a Python module. "
            f"Name it {args.output.with_suffix('.py')}."
        )
    with showing_progress():
        detector = judging.load_model(args)
        detector = detector or options.detector_from(args).fit(judging.read(args.source, args))
        schema = pandera_schema(detector)
        with output_path(args.output, [*detector.inputs, args.model]) as draft:
            draft.write_text(schema.source, encoding="utf-8")
    say(f"Wrote {counted(schema.rules, 'rule')} to {args.output}.")
    if schema.left_out:
        note(f"Left out, as Pandera cannot check them: {listed(schema.left_out)}.")
    return DONE
