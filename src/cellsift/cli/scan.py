"""`cellsift scan`: summarise the findings, write reports, and act as a pipeline's gate."""

import argparse
from pathlib import Path
from typing import Any

from cellsift.cli import judging, options
from cellsift.cli.console import line_width, note, say
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE, GATE_FAILED
from cellsift.cli.progress import showing_progress
from cellsift.cli.scanning import fails_gate, gate_sentence, scan_table
from cellsift.cli.sources import is_folder
from cellsift.reports import check_format


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "scan",
        help="find wrong cells and smells",
        description="Find the wrong cells and the smells of a table. Saved labels are used.",
    )
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="TABLE",
        help=f"{options.SOURCE_HELP}; several, or a folder, get a line each",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help="write a report: .html, .xlsx, .csv, .json or .parquet; repeat for more",
    )
    parser.add_argument(
        "--top",
        type=options.whole_number,
        default=8,
        metavar="N",
        help="how many problems to print (default: 8)",
    )
    parser.add_argument(
        "--fail-above",
        type=options.fraction,
        metavar="SHARE",
        help="exit with status 1 if more than this fraction of all cells is flagged",
    )
    options.add_model_option(parser)
    options.add_smell_model_option(parser)
    options.add_labels_option(parser)
    options.add_shared_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    for output in args.output:
        check_format(output)
    if len(args.sources) > 1 or is_folder(args.sources[0]):
        from cellsift.cli.several import scan_several

        return scan_several(args)
    return _scan_one(args)


def _scan_one(args: argparse.Namespace) -> int:
    from cellsift.reports.text import is_abridged, summary_lines

    check_outputs(args.output, args.sources, args)
    with showing_progress():
        model = judging.load_model(args)
        findings, notes = scan_table(judging.read(args.sources[0], args), args.output, args, model)

    say(*summary_lines(findings, args.top, line_width()))
    if args.fail_above is not None:
        say("", gate_sentence(findings, args.fail_above))
    if is_abridged(findings, args.top) and not args.output:
        notes.append("For every finding in full, add -o report.html (or .xlsx, .json).")
    for line in notes:
        note(line)
    return GATE_FAILED if fails_gate(findings, args.fail_above) else DONE
