"""From a command's arguments to a detector: fitted with saved labels, or loaded from a model."""

import argparse
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from cellsift.cli.options import detector_from, reader_options
from cellsift.errors import CellsiftWarning, TableError, UsageError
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
    labels = _saved_labels(table, args)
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

    model = Detector.load(args.model)
    if args.threshold is not None:
        model.threshold = args.threshold
    if args.ignore:
        model.ignore = (*model.ignore, *args.ignore)
    if args.accept:
        accept = {column: list(values) for column, values in model.accept.items()}
        for column, values in args.accept.items():
            accept.setdefault(column, []).extend(values)
        model.accept = accept
    if getattr(args, "smell_model", None):
        model.smell_model = args.smell_model
    return model


def judge(
    table: "Table", args: argparse.Namespace, model: "Detector | None"
) -> tuple["Result", list[str]]:
    """The table's result, and notes for the user."""
    if model and table.cells.is_empty():
        # A failed export must not pass a gate for having no wrong cells.
        raise TableError(
            f"{table.name} has a header but no rows, so there is nothing to judge. "
            "Check the export or the step that made it."
        )
    detector, notes = (model, []) if model else fit(table, args)
    if model and (labels := _saved_labels(table, args)):
        notes.append(f"{labels.path} is not read: a model has the labels it was fitted with.")
    # What the library warns of is in the findings' notes too.
    with warnings.catch_warnings(action="ignore", category=CellsiftWarning):
        result = detector.detect(table if model else None)
    return result, [*notes, *result.findings.notes]


def _saved_labels(table: "Table", args: argparse.Namespace) -> "LabelsFile | None":
    from cellsift.storage.labels_file import LabelsFile, default_labels_path

    if args.labels_file is not None:
        if not Path(args.labels_file).exists():
            raise UsageError(
                f"There is no labels file {args.labels_file}. "
                "Check the path, or make the file with 'cellsift label'."
            )
        return LabelsFile(args.labels_file)
    if table.path is None:
        return None
    labels = LabelsFile(default_labels_path(table.path, table.sheet))
    return labels if labels.exists() else None
