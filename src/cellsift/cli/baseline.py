"""`cellsift baseline`: save the wrong cells that tables have today, and fail only on new ones."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.cli import judging, options
from cellsift.cli.console import note, say
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE, GATE_FAILED, attempt
from cellsift.cli.progress import showing_progress
from cellsift.cli.sources import tables_among
from cellsift.errors import UsageError
from cellsift.support.wording import counted, quote

if TYPE_CHECKING:
    import polars as pl

    from cellsift.guard.baseline import Baseline

_FILE = Path(".cellsift-baseline.json")
_SHOWN_PROBLEMS = 10


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "baseline",
        help="save the known problems of tables kept in git, or check for new ones",
        description="Save the wrong cells that these tables have. With --check, exit with 1 if "
        "they have others. Saved labels and decisions are used.",
    )
    parser.add_argument("sources", nargs="+", metavar="TABLE", help="a file, or a folder of them")
    parser.add_argument(
        "--check", action="store_true", help="save nothing, and fail on what is new"
    )
    parser.add_argument(
        "--file", type=Path, default=_FILE, help=f"where the baseline lives (default: {_FILE})"
    )
    options.add_shared_options(parser)
    parser.set_defaults(run=run, labels_file=None, model=None)


def run(args: argparse.Namespace) -> int:
    from cellsift.guard.baseline import Baseline

    sources = tables_among(args.sources)
    if not args.check:
        check_outputs([args.file], sources, args)
    baseline = Baseline.read(args.file)
    statuses = [attempt(partial(_one, source, baseline, args), source) for source in sources]
    if not args.check and max(statuses) == DONE:
        baseline.write()
        note(f"Saved {args.file}. Commit it with the tables.")
    if GATE_FAILED in statuses:
        file = "" if args.file == _FILE else f" --file {args.file}"
        note(f"Mend these cells or, to let them stand, run 'cellsift baseline TABLE{file}'.")
    return max(statuses)


def _one(source: str, baseline: "Baseline", args: argparse.Namespace) -> int:
    with showing_progress():
        table = judging.read(source, args)
        if table.path is None:
            raise UsageError("A baseline knows tables by their paths. Give a file.")
        # A table that has only its header yet has no wrong cells.
        if table.cells.is_empty():
            return DONE
        errors = judging.judge(table, args, None)[0].errors
    if not args.check:
        baseline.record(Path(source), errors)
        say(f"{source}: {counted(errors.height, 'known wrong cell')}")
        return DONE
    new = baseline.new_errors(Path(source), errors)
    if new.height:
        say(*_lines(source, new))
    return GATE_FAILED if new.height else DONE


def _lines(source: str, new: "pl.DataFrame") -> list[str]:
    problems = new.partition_by("problem", maintain_order=True)
    lines = [f"{source}: {counted(len(problems), 'new problem')}"]
    for cells in problems[:_SHOWN_PROBLEMS]:
        first = cells.row(0, named=True)
        line = (
            f"{source}:{first['source_row']}: {first['column'] or 'whole row'}: {first['reason']}"
        )
        if first["suggestion"] is not None:
            line += f" (suggestion: {quote(first['suggestion'])})"
        lines.append(line + (f", and {cells.height - 1:,} more like it" * (cells.height > 1)))
    if len(problems) > _SHOWN_PROBLEMS:
        lines.append(f"For all of them, run 'cellsift scan {source} -o report.html'.")
    return lines
