"""The public way in: fit a table, label some rows, detect."""

import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from numbers import Integral
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import polars as pl

from cellsift.detection import Detection
from cellsift.errors import CellsiftWarning, UsageError
from cellsift.findings.choices import Choices, text_of, texts
from cellsift.findings.findings import ERROR_KINDS
from cellsift.findings.layout import Layout
from cellsift.labels import RowLabel
from cellsift.method import Method, resolve
from cellsift.model import LabelledModel, Model
from cellsift.problems.deciding import decide
from cellsift.problems.decision import Decision
from cellsift.problems.review import Review
from cellsift.result import Result
from cellsift.storage.model_file import SavedModel, read_model, write_model
from cellsift.support.arrays import Floats
from cellsift.support.inputs import File, files_behind
from cellsift.support.progress import report
from cellsift.support.wording import listed
from cellsift.tables.reading import read_table
from cellsift.tables.table import Table

_READER_OPTIONS = ("encoding", "separator", "header_row", "sheet", "table", "query")
_CHANGING = threading.RLock()
"""Held while any detector's labels or choices are replaced. One of its own could not be copied."""


class Detector:
    """Learns a table, takes labels on its rows, and judges it or a later batch.

    >>> table = pl.DataFrame({"city": ["Denver", "Austin"] * 100 + ["Denvre"]})
    >>> detector = Detector().fit(table)
    >>> detector.label(0, errors=[])
    >>> detector.detect().errors.select("row", "suggestion").rows()
    [(200, 'Denver')]
    """

    def __init__(
        self,
        method: str | Method = "default",
        seed: int = 0,
        *,
        threshold: float = 0.5,
        ignore: Iterable[str] = (),
        accept: Mapping[str, Iterable[Any]] | None = None,
        smell_model: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**31:
            raise UsageError(
                f"seed is a whole number from 0 to {2**31 - 1}, but {seed!r} was given."
            )
        self.method: Method = resolve(method)
        self.seed: int = int(seed)
        self.smell_model: str | os.PathLike[str] | None = smell_model
        self._choices: Choices = Choices.checked(threshold, ignore, accept)
        self._model: Model | None = None
        # These are replaced and never changed in place, so `copy.copy` gives a safe snapshot.
        self._labels: Mapping[int, RowLabel] = {}
        self._skipped: frozenset[int] = frozenset()
        self._labelled_model: LabelledModel | None = None
        self._last_batch: Detection | None = None
        self._model_files: tuple[File, ...] = ()
        self.history: Any = None
        """The guard's record of earlier batches, as JSON data. It is saved with the model."""
        self._smells: dict[Any, pl.DataFrame] = {}

    def fit(self, source: Any, /, **reader_options: Any) -> Self:
        """Learn from a path, a database URL or a frame. Earlier labels and decisions go."""
        table = _read(source, reader_options)
        _check_names(self._choices, table.cells.columns)
        if self.smell_model is not None:
            from cellsift.smells.bert.model_folder import ModelFolder

            ModelFolder(os.fspath(self.smell_model))  # A bad folder is reported before the work.
        model = Model.fit(table, self.method, self.seed)
        model.pipeline  # noqa: B018  (learned now, before threads can share the model)
        return self.adopt(model)

    def adopt(self, model: Model) -> Self:
        """Start afresh on a model that was fitted elsewhere, such as on a Spark sample."""
        _check_names(self._choices, model.table.cells.columns)
        self._model, self._smells = model, {}
        self._labels, self._skipped = {}, frozenset()
        self._labelled_model = LabelledModel(model, {})
        self._choices, self._last_batch = replace(self._choices, decisions={}), None
        return self

    @property
    def model(self) -> Model:
        if self._model is None:
            raise UsageError("This detector has no table yet. Call fit(table) first.")
        return self._model

    @property
    def labelled_model(self) -> LabelledModel:
        """The model under the present labels."""
        with _CHANGING:
            if self._labelled_model is None or self._labelled_model.labels != self._labels:
                self._labelled_model = LabelledModel(self.model, self._labels)
            return self._labelled_model

    @property
    def table(self) -> Table:
        return self.model.table

    @property
    def labels(self) -> Mapping[int, RowLabel]:
        return MappingProxyType(self._labels)

    @property
    def skipped(self) -> frozenset[int]:
        return self._skipped

    @property
    def choices(self) -> Choices:
        return self._choices

    @property
    def threshold(self) -> float:
        return self._choices.threshold

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self._choose(threshold=threshold)

    @property
    def ignore(self) -> tuple[str, ...]:
        return self._choices.ignore

    @ignore.setter
    def ignore(self, ignore: Iterable[str]) -> None:
        self._choose(ignore=ignore)

    @property
    def accept(self) -> Mapping[str, tuple[str, ...]]:
        return MappingProxyType(self._choices.accept)

    @accept.setter
    def accept(self, accept: Mapping[str, Iterable[Any]] | None) -> None:
        self._choose(accept=accept)

    @property
    def decisions(self) -> Mapping[str, Decision]:
        """By problem, oldest first."""
        return MappingProxyType(self._choices.decisions)

    @decisions.setter
    def decisions(self, decisions: Mapping[str, Decision]) -> None:
        self._choose(decisions=decisions)

    def approve(
        self,
        problem: str,
        *,
        leave_out: Iterable[int] = (),
        repair: Any = None,
        spelling: str | None = None,
    ) -> None:
        """The problem's cells are wrong and its suggestions right: `fixed()` applies them.

        The cells in the rows `leave_out` stay flagged and unchanged. `repair` replaces the
        suggestions, with one text for all or a dict from old texts to new. `spelling` is the
        variant that survives. The problem is one of the table that was judged last.
        """
        if isinstance(repair, Mapping):
            repair = {text_of(old): text_of(new) for old, new in repair.items()}
        elif repair is not None:
            repair = text_of(repair)
        options = {"leave_out": [*leave_out], "repair": repair, "spelling": spelling}
        self._keep(decide(self._review_with(problem), problem, True, **options))

    def dismiss(self, problem: str, *, leave_out: Iterable[int] = ()) -> None:
        """The problem's cells are right, but for those in the rows `leave_out`."""
        self._keep(decide(self._review_with(problem), problem, False, leave_out=[*leave_out]))

    def reopen(self, problem: str) -> None:
        """Take back the approval or the dismissal of a problem."""
        with _CHANGING:
            if problem not in self.decisions:
                raise UsageError(
                    f"Problem {problem!r} is neither approved nor dismissed, so there is nothing "
                    "to take back. The detector's decisions hold those that are."
                )
            self.decisions = {key: each for key, each in self.decisions.items() if key != problem}

    def ask(self) -> int | None:
        """The unlabelled row worth labelling next; None if none is left."""
        labelled_model = self.labelled_model
        return self.model.pipeline.choose(
            labelled_model.verdicts, self._skipped, lambda: labelled_model.judge
        )

    def label(
        self, row: int, errors: Iterable[str] = (), corrections: Mapping[str, Any] | None = None
    ) -> None:
        """These cells are wrong, with their right values if known; the rest of the row is right."""
        row = self._row(row)
        if not isinstance(corrections or {}, Mapping):
            raise UsageError("corrections takes values by column, as in {'city': 'Denver'}.")
        mended = {self._column(name): text_of(text) for name, text in (corrections or {}).items()}
        # A "correction" to the text that is already there says that the cell is right.
        cells = self.table.cells
        mended = {
            name: text for name, text in mended.items() if text != cells.get_column(name)[row]
        }
        wrong = frozenset({*map(self._column, texts(errors)), *mended})
        self._set(row, RowLabel(wrong, frozenset(cells.columns) - wrong, mended))

    def label_cell(self, row: int, column: str, wrong: bool, correction: Any = None) -> None:
        """Label one cell, and leave the rest of the row as it was."""
        row, column = self._row(row), self._column(column)
        with _CHANGING:
            old, cell = self._labels.get(row, RowLabel()), {column}
            mended = {name: text for name, text in old.corrections.items() if name != column}
            if wrong and correction is not None:
                mended[column] = text_of(correction)
            if wrong:
                self._set(row, RowLabel(old.wrong | cell, old.right - cell, mended, old.structure))
            else:
                self._set(row, RowLabel(old.wrong - cell, old.right | cell, mended, old.structure))

    def label_structure(self, row: int, wrong: bool) -> None:
        """Say whether a row's having too many or too few fields is a fault."""
        row = self._row(row)
        with _CHANGING:
            self._set(row, replace(self._labels.get(row, RowLabel()), structure=bool(wrong)))

    def skip(self, row: int) -> None:
        """Do not ask about this row again."""
        with _CHANGING:
            self._skipped |= {self._row(row)}

    def unlabel(self, row: int) -> None:
        """Forget the row's label, or that it was skipped."""
        self._set(self._row(row), None)

    def detect(self, source: Any = None, /, **reader_options: Any) -> Result:
        """Judge the fitted table or, given one, another table with the same columns."""
        table = self.table if source is None else _read(source, reader_options)
        detection = self._own_detection() if source is None else self._new_detection(table)
        sizes = [len(label.wrong | label.right) for label in self._labels.values()]
        whole_rows = sizes.count(self.table.cells.width)
        findings = detection.findings(self._find_smells(table), whole_rows, self._choices.decisions)
        findings = replace(
            findings,
            labelled_cells=sum(sizes) - whole_rows * self.table.cells.width,
            inputs=(*self.table.inputs, *self._model_files),
        )
        self._last_batch = None if source is None else detection
        for note in findings.notes:
            warnings.warn(note, CellsiftWarning, stacklevel=2)
        return Result(findings)

    def probabilities(self) -> Floats:
        """`detect().probabilities` as an array, without the cost of reasons and smells."""
        return self._own_detection().probabilities(self._choices.decisions)

    def inspect(self, row: int) -> pl.DataFrame:
        """A row's cells: column, value, probability and, if flagged, kind, reason, suggestion."""
        return self._detection().inspect(self._row(row), self._choices.decisions)

    def related(self, column: str) -> tuple[str, ...]:
        """The columns that determine this one, best first."""
        layout, dependencies = self.model.layout, self.model.pipeline.evidence.dependencies
        at = layout.positions[self._column(column)]
        keys = (key for each in dependencies if each.column == at for key in each.keys)
        return tuple(layout.headers[key] for key in dict.fromkeys(keys))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model. It holds rows of the table: all of a small one, a sample of a large."""
        inputs = self.table.inputs + (self._last_batch.inputs if self._last_batch else ())
        write_model(self.saved(), path, inputs)

    def saved(self) -> SavedModel:
        model = self.model
        kept = np.union1d(model.reference_rows, np.array([*self._labels], np.intp))
        places = {row: place for place, row in enumerate(kept.tolist())}
        return SavedModel(
            _some_rows(model.table, places),
            np.searchsorted(kept, model.reference_rows),
            model.layout.headers,
            model.table_rows,
            model.unique_shares,
            model.method,
            model.seed,
            self._choices,
            {places[row]: label for row, label in self._labels.items()},
            frozenset(places[row] for row in self._skipped if row in places),
            history=self.history,
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        saved = read_model(path)
        if note := saved.note_on_origin(path):
            warnings.warn(note, CellsiftWarning, stacklevel=2)
        detector = cls.restore(saved)
        detector._model_files = files_behind([path])
        return detector

    @classmethod
    def restore(cls, saved: SavedModel) -> Self:
        learned = saved.reference_rows, saved.table_rows, saved.unique_shares
        model = Model(saved.table, Layout(saved.column_order), *learned, saved.method, saved.seed)
        model.pipeline  # noqa: B018
        detector = cls(saved.method, saved.seed).adopt(model)
        detector._choices, detector._labels = saved.choices, saved.labels
        detector._labelled_model = LabelledModel(model, saved.labels)
        detector._skipped, detector.history = saved.skipped, saved.history
        return detector

    def _own_detection(self) -> Detection:
        if not self.model.is_whole:
            raise UsageError(
                f"This model holds only a sample of its table's {self.model.table_rows:,} rows. "
                "Give detect() the table to judge."
            )
        return self._detection()

    def _detection(self) -> Detection:
        """Of the model's own rows. It outlasts decisions, but no other change."""
        labelled, choices = self.labelled_model, replace(self._choices, decisions={})
        kept = labelled.detection
        if kept is None or kept[0] != choices:
            model, pipeline = labelled.model, labelled.model.pipeline
            inspector = labelled.own_inspector(choices)
            detection = Detection(pipeline, inspector, model.table, pipeline.table, pipeline.peers)
            kept = labelled.detection = choices, detection
        return kept[1]

    def _new_detection(self, table: Table) -> Detection:
        odd_rows = tuple(odd.row for odd in table.odd_rows)
        inspector = self.labelled_model.new_inspector(table.cells.columns, self._choices, odd_rows)
        cells = inspector.layout.arrange(table.cells)
        report("Comparing rows that share a key")
        return Detection(self.model.pipeline, inspector, table, cells, self.model.new_peers(cells))

    def _review_with(self, problem: str) -> Review:
        """Of the batch that was judged last if it has this problem, or else of the own table."""
        decisions = {key: each for key, each in self.decisions.items() if key != problem}
        if self._last_batch is not None:
            review = self._last_batch.review(decisions)
            if not self.model.is_whole or (review.cells["problem"] == problem).any():
                return review
        return self._own_detection().review(decisions)

    def _keep(self, decision: Decision) -> None:
        with _CHANGING:
            others = {key: each for key, each in self.decisions.items() if key != decision.problem}
            self.decisions = others | {decision.problem: decision}

    def _find_smells(self, table: Table) -> pl.DataFrame:
        from cellsift.smells import find_smells

        known = self._smells if table is self.table else {}
        if (key := (self.ignore, self.smell_model)) not in known:
            report("Looking for smells")
            model = None if self.smell_model is None else os.fspath(self.smell_model)
            known[key] = find_smells(table, model=model, ignore=self.ignore)
        return known[key]

    def _set(self, row: int, label: RowLabel | None) -> None:
        with _CHANGING:
            self._skipped -= {row}
            if self._labels.get(row) != label:
                others = {other: each for other, each in self._labels.items() if other != row}
                self._labels = others | ({row: label} if label else {})
                # Made now, so that snapshots share what it works out later.
                self._labelled_model = LabelledModel(self.model, self._labels)

    def _choose(self, **changes: Any) -> None:
        with _CHANGING:
            choices = Choices.checked(**(vars(self._choices) | changes))
            if self._model:
                _check_names(choices, self.table.cells.columns)
            self._choices = choices

    def _row(self, row: Any) -> int:
        height = self.table.cells.height
        if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= int(row) < height:
            raise UsageError(
                f"There is no row {row!r}. Rows are numbered from 0 to {height - 1:,}."
            )
        return int(row)

    def _column(self, name: Any) -> str:
        if str(name) not in self.model.layout.positions:
            raise _unknown("column", str(name), self.table.cells.columns)
        return str(name)


def scan(source: Any, /, **options: Any) -> Result:
    """Find the wrong cells with no labels. Takes the options of `Detector` and of `fit`."""
    reading = {name: options.pop(name) for name in _READER_OPTIONS if name in options}
    detecting = ("method", "seed", "threshold", "ignore", "accept", "smell_model")
    for name in options.keys() - detecting:
        raise _unknown("option", name, [*detecting, *_READER_OPTIONS])
    return Detector(**options).fit(source, **reading).detect()


def _read(source: Any, options: dict[str, Any]) -> Table:
    for name in options.keys() - _READER_OPTIONS:
        raise _unknown("reader option", name, list(_READER_OPTIONS))
    return read_table(source, **options)


def _check_names(choices: Choices, columns: list[str]) -> None:
    for name in choices.accept.keys() - columns:
        raise _unknown("column", name, columns)
    if others := set(choices.ignored_kinds(columns)) - set(ERROR_KINDS):
        from cellsift.smells import SMELL_KINDS

        for name in others - set(SMELL_KINDS):
            raise _unknown("column or kind", name, [*columns, *ERROR_KINDS, *SMELL_KINDS])


def _unknown(what: str, name: str, known: list[str]) -> UsageError:
    close = get_close_matches(name, known, n=1) or [
        each for each in known if each.lower() == name.lower()
    ]
    mend = (
        f"Did you mean {close[0]!r}?"
        if close
        else f"Choose from {listed([*map(repr, known)], 30)}."
    )
    return UsageError(f"There is no {what} {name!r}. {mend}")


def _some_rows(table: Table, places: Mapping[int, int]) -> Table:
    rows = np.array([*places], np.intp)
    odd_rows = tuple(
        replace(odd, row=places[odd.row]) for odd in table.odd_rows if odd.row in places
    )
    cells = pl.DataFrame(
        [series.alias("").gather(rows).alias(series.name) for series in table.cells]
    )
    return replace(table, cells=cells, source_rows=table.source_rows[rows], odd_rows=odd_rows)
