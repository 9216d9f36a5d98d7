"""Decisions on problems that are given on the command line."""

import argparse
import warnings
from typing import TYPE_CHECKING

from cellsift.cli import judging
from cellsift.errors import CellsiftWarning, UsageError
from cellsift.support.wording import counted

if TYPE_CHECKING:
    from cellsift.detector import Detector
    from cellsift.storage.label_entries import DecisionEntry
    from cellsift.storage.labels_file import LabelsFile
    from cellsift.tables.table import Table

_ACTIONS = {
    "reopen": "take back the decision on this problem",
    "approve": "apply this problem's repairs, by the id that 'scan' prints",
    "dismiss": "this problem's cells are right: leave them as they are",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("decisions (repeat an option for more)")
    for action, meaning in _ACTIONS.items():
        group.add_argument(f"--{action}", action="append", default=[], metavar="ID", help=meaning)
    group.add_argument(
        "--remember",
        action="store_true",
        help="keep these decisions in the labels file (default: they hold for this run)",
    )


def labels_to_keep(table: "Table", args: argparse.Namespace) -> "LabelsFile | None":
    """Where `--remember` will write. Whatever is amiss with the options is said before the work."""
    if both := set(args.approve) & set(args.dismiss):
        raise UsageError(f"Problem {min(both)} is both approved and dismissed. Choose one.")
    if not args.remember:
        return None
    if not (args.approve or args.dismiss or args.reopen):
        raise UsageError("--remember keeps decisions. Add --approve, --dismiss or --reopen.")
    if args.model is not None:
        raise UsageError(
            "--remember writes to the labels file, which is not read with --model. "
            "Decide without --model, then save the model with 'cellsift fit'."
        )
    return judging.labels_to_write(table, args)


def apply(
    detector: "Detector", batch: "Table | None", args: argparse.Namespace
) -> list["DecisionEntry"]:
    """Decide on the problems of the fitted table, or of `batch`."""
    from cellsift.storage.label_entries import DecisionEntry

    if batch is not None and (args.approve or args.dismiss):
        with warnings.catch_warnings(action="ignore", category=CellsiftWarning):
            detector.detect(batch)
    entries = []
    for action in _ACTIONS:
        for problem in dict.fromkeys(getattr(args, action)):
            # What was approved with cells left out, or with a typed repair, stays so.
            known = detector.decisions.get(problem)
            if action == "reopen" or not known or known.approved != (action == "approve"):
                getattr(detector, action)(problem)
                entries.append(DecisionEntry(problem, detector.decisions.get(problem)))
    return entries


def keep(entries: list["DecisionEntry"], labels: "LabelsFile | None") -> list[str]:
    """Save the decisions if there is a file for them, and return a note for the user."""
    if not entries:
        return []
    decisions = counted(len(entries), "decision")
    if labels is None:
        return [f"{decisions} held for this run alone; --remember keeps decisions with the labels."]
    for entry in entries:
        labels.append(entry)
    return [f"Kept {decisions} in {labels.path}."]
