"""`cellsift fit`: save what some accepted batches and their labels teach, to judge later ones."""

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.cli import judging, options
from cellsift.cli.console import note, say
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE
from cellsift.cli.progress import showing_progress
from cellsift.cli.sources import tables_among
from cellsift.errors import CellsiftWarning, OutputError, UsageError
from cellsift.reports.summary import description
from cellsift.support import progress
from cellsift.support.wording import counted
from cellsift.tables.formats import Format, format_of

if TYPE_CHECKING:
    from cellsift.detector import Detector
    from cellsift.tables.table import Table


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "fit",
        help="save a model, to guard later batches",
        description="Learn from accepted batches and their saved labels, for 'check NEW --model "
        "MODEL'. 'scan' and 'fix' take the model too.",
    )
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="TABLE",
        help=f"{options.SOURCE_HELP}; several are batches, oldest first, as are a folder's by name",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="MODEL",
        help="the file to write, such as orders.cellsift; it holds values from the tables",
    )
    parser.add_argument("--by", metavar="COLUMN", help="cut a long table by this column of dates")
    parser.add_argument(
        "--every", choices=("day", "week", "month"), help="how long a batch is, with --by"
    )
    options.add_labels_option(parser)
    options.add_shared_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from cellsift.guard import Guard

    check_outputs([args.output], args.sources, args)
    if format_of(args.output.name) not in (None, Format.JSON):
        raise OutputError(
            f"Cannot write {args.output}: that is a table's name, and fit writes a model. "
            f"Name it {args.output.with_suffix('.cellsift')}, or write a table with 'cellsift fix'."
        )
    if (args.by is None) != (args.every is None):
        raise UsageError("To cut a table, give both options, as in --by ordered --every week.")
    reading = _Reading(tables_among(args.sources), args)
    with warnings_as_notes(), showing_progress():
        guard = Guard(**options.detector_options(args) | {"rules": args.rule_set})
        guard.fit(iter(reading), by=args.by, every=args.every)
        progress.report(f"Writing {args.output}")
        guard.save(args.output)
    for line in reading.notes:
        note(line)
    batches = len(guard.batches)
    history = "1 batch" if batches == 1 else f"{batches} batches"
    labelled = counted(reading.labelled_rows, "labelled row")
    say(*reading.descriptions, f"Saved {args.output}: {history}, fitted with {labelled}.")
    note("The model holds values from the table: share it as you would the table.")
    return DONE


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always", category=CellsiftWarning) as caught:
        yield
    for message in dict.fromkeys(str(each.message) for each in caught):
        note(message)


class _Reading:
    """The batches, one at a time, and what to tell the user about them."""

    def __init__(self, sources: list[str], args: argparse.Namespace) -> None:
        self._sources, self._args = sources, args
        self.descriptions: list[str] = []
        self.notes: list[str] = []
        self.labelled_rows = 0

    def __iter__(self) -> Iterator["Table | Detector"]:
        for source in self._sources:
            table = judging.read(source, self._args)
            self.descriptions.append(description(table))
            if judging.saved_labels(table, self._args) is None:
                yield table
                continue
            # `--ignore` may name kinds of incident, which only the guard knows.
            args = argparse.Namespace(**vars(self._args) | {"ignore": None})
            detector, notes = judging.fit(table, args)
            self.notes += notes
            self.labelled_rows += len(detector.labels)
            yield detector
