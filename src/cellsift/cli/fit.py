"""`cellsift fit`: save what a table and its labels teach, to judge later batches."""

import argparse
from pathlib import Path
from typing import Any

from cellsift.cli import judging, options
from cellsift.cli.console import note, say
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE
from cellsift.cli.progress import showing_progress
from cellsift.errors import OutputError
from cellsift.reports.summary import description
from cellsift.support import progress
from cellsift.support.wording import counted
from cellsift.tables.formats import Format, format_of


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "fit",
        help="save a model, to guard later batches",
        description="Learn from a table and its saved labels, for 'scan NEW --model MODEL'.",
    )
    parser.add_argument("source", metavar="TABLE", help=options.SOURCE_HELP)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="MODEL",
        help="the file to write, such as orders.cellsift; it holds values from the table",
    )
    options.add_labels_option(parser)
    options.add_shared_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_outputs([args.output], [args.source], args)
    if format_of(args.output.name) not in (None, Format.JSON):
        raise OutputError(
            f"Cannot write {args.output}: that is a table's name, and fit writes a model. "
            f"Name it {args.output.with_suffix('.cellsift')}, or write a table with 'cellsift fix'."
        )
    with showing_progress():
        table = judging.read(args.source, args)
        detector, notes = judging.fit(table, args)
        progress.report(f"Writing {args.output}")
        detector.save(args.output)
    for line in notes:
        note(line)
    labelled = counted(len(detector.labels), "labelled row")
    say(description(table), f"Saved {args.output}, fitted with {labelled}.")
    note("The model holds values from the table: share it as you would the table.")
    return DONE
