"""`cellsift scan`: summarise the findings, write reports, and act as a pipeline's gate."""

import argparse
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.cli import judging, options
from cellsift.cli.console import complain, note, say
from cellsift.cli.outputs import check_outputs, report_paths
from cellsift.cli.process import BAD_INPUT, DONE, GATE_FAILED
from cellsift.cli.progress import showing_progress
from cellsift.cli.sources import is_folder, tables_among
from cellsift.errors import CellsiftError, UsageError
from cellsift.reports import check_format, write_report
from cellsift.reports.summary import flagged_share
from cellsift.support import progress
from cellsift.support.passwords import hide_passwords
from cellsift.support.wording import counted, listed, percent

if TYPE_CHECKING:
    from cellsift.detector import Detector
    from cellsift.findings.findings import Findings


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
        help="how many findings to print (default: 8)",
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
        return _scan_several(args)
    return _scan_one(args)


def _scan_one(args: argparse.Namespace) -> int:
    check_outputs(args.output, args.sources, args)
    findings, notes = _scan(args.sources[0], args.output, args, judging.load_model(args))

    from cellsift.reports.text import MOST_SMELLS_IN_FULL, summary_lines

    width = min(max(shutil.get_terminal_size((100, 24)).columns, 40), 120)
    say(*summary_lines(findings, args.top, width))
    if args.fail_above is not None:
        say("", _gate_sentence(findings, args.fail_above))
    abridged = findings.errors.height > args.top or findings.smells.height > MOST_SMELLS_IN_FULL
    if abridged and not args.output:
        notes.append("For every finding in full, add -o report.html (or .xlsx, .json).")
    for line in notes:
        note(line)
    return GATE_FAILED if _fails_gate(findings, args.fail_above) else DONE


def _scan_several(args: argparse.Namespace) -> int:
    from cellsift.reports.text import one_line

    if args.labels_file is not None:
        raise UsageError("--labels-file holds the labels of one table. Scan that table alone.")
    sources = tables_among(args.sources)
    by_format = [report_paths(output, sources) for output in args.output]
    check_outputs([path for paths in by_format for path in paths], sources, args)
    model = judging.load_model(args)

    unscanned, failed = [], 0
    for position, source in enumerate(sources):
        name = hide_passwords(source)
        try:
            findings, notes = _scan(source, [paths[position] for paths in by_format], args, model)
        except CellsiftError as error:
            unscanned.append(name)
            complain(error if name in str(error) else f"{name}: {error}")
            continue
        fails = _fails_gate(findings, args.fail_above)
        failed += fails
        say(f"{name}: {one_line(findings)}{'; gate failed' if fails else ''}")
        for line in notes:
            note(f"  {line}")

    totals = [f"{counted(len(sources) - len(unscanned), 'table')} scanned"]
    if args.fail_above is not None:
        totals.append(f"{failed:,} above the limit of {percent(args.fail_above)}")
    if unscanned:
        totals.append(f"{len(unscanned):,} not scanned: {listed(unscanned)}")
    say("; ".join(totals) + ".")
    if unscanned:
        return BAD_INPUT
    return GATE_FAILED if failed else DONE


def _scan(
    source: str, outputs: list[Path], args: argparse.Namespace, model: "Detector | None"
) -> tuple["Findings", list[str]]:
    """Reports are written before anything is printed, so a closed pipe cannot cost one."""
    with showing_progress():
        result, notes = judging.judge(judging.read(source, args), args, model)
        for output in outputs:
            progress.report(f"Writing {output}")
            notes.append(" ".join([f"Wrote {output}.", *write_report(result.findings, output)]))
    return result.findings, notes


def _fails_gate(findings: "Findings", limit: float | None) -> bool:
    return limit is not None and flagged_share(findings) > limit


def _gate_sentence(findings: "Findings", limit: float) -> str:
    share = f"{percent(flagged_share(findings))} of cells are flagged"
    if _fails_gate(findings, limit):
        return f"Gate failed: {share}, above the limit of {percent(limit)}."
    return f"Gate passed: {share}, within the limit of {percent(limit)}."
