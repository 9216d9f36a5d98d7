"""From a command's arguments to a detector: fitted with saved labels, or loaded from a model."""

import argparse
import warnings
from typing import TYPE_CHECKING

from cellsift.cli.console import note
from cellsift.cli.options import detector_from, reader_options
from cellsift.errors import CellsiftWarning, UsageError
from cellsift.support import progress

if TYPE_CHECKING:
    from cellsift.detector import Detector
    from cellsift.result import Result
    from cellsift.storage.labels_file import LabelsFile
    from cellsift.tables.table import Table


def read(source: str, args: argparse.Namespace) -> "Table":
    from cellsift.tables.reading import read_table

    progress.report("Reading the table")
    return read_table(source, **reader_options(args))


def fit(table: "Table", args: argparse.Namespace) -> tuple["Detector", list[str]]:
    """A detector that has learned from the table and its saved labels, and notes for the user."""
    labels = saved_labels(table, args)
    if labels is None:
        return detector_from(args).fit(table), []

    from cellsift.labelling.resume import apply_saved

    labels.read()  # A damaged file is reported before the work.
    detector = detector_from(args).fit(table)
    return detector, apply_saved(detector, labels)


def load_model(args: argparse.Namespace) -> "Detector | None":
    """The detector in `--model`, if given, with the command line's options laid over its own."""
    if args.model is None:
        return None
    for option in ("method", "seed", "labels_file"):
        if getattr(args, option) is not None:
            raise UsageError(
                f"--{option.replace('_', '-')} has no effect on a model that is already fitted. "
                "Give it to 'cellsift fit', or leave out --model."
            )

    from cellsift.detector import Detector

    with warnings.catch_warnings(record=True, action="always", category=CellsiftWarning) as caught:
        model = Detector.load(args.model)
    for each in caught:
        note(str(each.message))
    if args.rule_set:
        model.add_rules(args.rule_set)
    choices = model.choices.plus(vars(args))
    model.threshold, model.ignore, model.accept = choices.threshold, choices.ignore, choices.accept
    if getattr(args, "smell_model", None):
        model.smell_model = args.smell_model
    return model


def judge(
    table: "Table", args: argparse.Namespace, model: "Detector | None"
) -> tuple["Result", list[str]]:
    """The table's result, and notes for the user."""
    return findings_of(table, *detector_for(table, args, model), is_new=model is not None)


def detector_for(
    table: "Table", args: argparse.Namespace, model: "Detector | None"
) -> tuple["Detector", list[str]]:
    detector, notes = (model, []) if model else fit(table, args)
    if model and (labels := saved_labels(table, args)):
        notes.append(f"{labels.path} is not read: a model has the labels it was fitted with.")
    return detector, notes


def findings_of(
    table: "Table", detector: "Detector", notes: list[str], is_new: bool
) -> tuple["Result", list[str]]:
    # What the library warns of is in the findings' notes too.
    with warnings.catch_warnings(action="ignore", category=CellsiftWarning):
        result = detector.detect(table if is_new else None)
    return result, [*notes, *result.findings.notes]


def labels_to_write(table: "Table", args: argparse.Namespace) -> "LabelsFile":
    """The labels file, known to be sound and writable before the user spends any effort."""
    from cellsift.support.atomic import check_writable

    if (labels := _labels_file(table, args)) is None:
        raise UsageError(
            f"There is no folder to keep labels in beside {table.name}. "
            "Name a file for them with --labels-file."
        )
    labels.read()
    check_writable(labels.path)
    return labels


def saved_labels(table: "Table", args: argparse.Namespace) -> "LabelsFile | None":
    labels = _labels_file(table, args)
    if labels is None or labels.exists():
        return labels
    may_be_new = getattr(args, "labels_may_be_new", False) or getattr(args, "remember", False)
    if args.labels_file is not None and not may_be_new:
        raise UsageError(
            f"There is no labels file {args.labels_file}. "
            "Check the path, or make the file with 'cellsift label'."
        )
    return None


def _labels_file(table: "Table", args: argparse.Namespace) -> "LabelsFile | None":
    from cellsift.storage.labels_file import LabelsFile
    from cellsift.storage.labels_location import labels_path_of

    path, notes = (args.labels_file, []) if args.labels_file else labels_path_of(table)
    for line in notes:
        note(line)
    return None if path is None else LabelsFile(path, table.inputs)
