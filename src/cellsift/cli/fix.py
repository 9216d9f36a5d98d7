"""`cellsift fix`: write a repaired copy, and a list of what changed."""

import argparse
import csv
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.cli import deciding, judging, options
from cellsift.cli.console import line_width, note, say
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE
from cellsift.cli.progress import showing_progress
from cellsift.errors import CellsiftWarning, UsageError
from cellsift.reports import RECORD_FORMATS, check_format
from cellsift.support import progress
from cellsift.support.overwriting import output_path
from cellsift.support.wording import listed

if TYPE_CHECKING:
    import polars as pl

    from cellsift.result import Result


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "fix",
        help="write a repaired copy and a list of the changes",
        description="Copy a table with your corrections, the safe repairs and the approved "
        "ones applied. Every other cell stays as it was, and the input is never changed.",
    )
    parser.add_argument("source", metavar="TABLE", help=options.SOURCE_HELP)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="the repaired copy"
    )
    parser.add_argument(
        "--changes",
        type=Path,
        metavar="FILE",
        help="the list of changes: .csv, .json or .parquet (default: OUT ending in .changes.csv)",
    )
    deciding.add_options(parser)
    parser.add_argument(
        "--join",
        type=_column_names,
        action="append",
        default=[],
        metavar="A,B",
        help="make one column of columns that hold parts of one value; repeat for more",
    )
    parser.add_argument(
        "--split",
        action="append",
        default=[],
        metavar="COLUMN",
        help="take apart a column whose cells hold several values; repeat for more",
    )
    options.add_model_option(parser)
    options.add_labels_option(parser)
    options.add_shared_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    changes_path = args.changes or args.output.parent / f"{args.output.stem}.changes.csv"
    check_format(changes_path, RECORD_FORMATS)
    check_outputs([args.output, changes_path], [args.source], args)

    from cellsift.reports.text import change_lines
    from cellsift.tables.writing import check_output, keeps_workbook, unmade_note

    with showing_progress():
        model = judging.load_model(args)
        table = judging.read(args.source, args)
        check_output(table, args.output)
        _check_reshaping(args, table.cells.columns)
        labels = deciding.labels_to_keep(table, args)
        detector, notes = judging.detector_for(table, args, model)
        entries = deciding.apply(detector, table if model else None, args)
        result, notes = judging.findings_of(table, detector, notes, is_new=model is not None)
        progress.report(f"Writing {args.output}")
        made = _write(result, changes_path, args)
        notes += deciding.keep(entries, labels)
    for line in notes:
        note(line)
    if unmade := result.changes.height - made.height:
        note(unmade_note(table, unmade))
    reshaped = args.join or args.split
    if table.sheet is not None and (reshaped or not keeps_workbook(table, args.output)):
        note(f"{args.output} holds this sheet's values alone: no other sheet, formula or format.")
    say(
        *change_lines(result.findings, made, line_width()),
        *(f"Joined {listed(group)}." for group in args.join),
        *(f"Split {column}." for column in args.split),
    )
    note(f"Wrote {args.output}, and each changed cell with its old value to {changes_path}.")
    return DONE


def _write(result: "Result", changes_path: Path, args: argparse.Namespace) -> "pl.DataFrame":
    """The list is drafted first and put in place last, so a failure leaves neither file."""
    from cellsift.reports.records import write_records

    with output_path(
        changes_path, [*result.findings.table.inputs, *result.findings.inputs]
    ) as draft:
        write_records(result.changes, draft)
        with warnings.catch_warnings(action="ignore", category=CellsiftWarning):
            made = result.save_fixed(args.output, join=args.join, split=args.split)
        if made.height < result.changes.height:
            write_records(made, draft)
    return made


def _check_reshaping(args: argparse.Namespace, columns: list[str]) -> None:
    named = [*(name for group in args.join for name in group), *args.split]
    if unknown := [repr(name) for name in named if name not in columns]:
        raise UsageError(
            f"The table has no column {listed(unknown)} to join or split. "
            f"Its columns are {listed([repr(name) for name in columns], most=30)}."
        )


def _column_names(text: str) -> list[str]:
    """Names between commas; one that holds a comma goes in double quotes."""
    names = next(csv.reader([text], skipinitialspace=True), [])
    if len(names) < 2:
        raise argparse.ArgumentTypeError("name two or more columns, as in first_name,last_name")
    return names
