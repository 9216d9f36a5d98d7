"""The public way in: fit a table, label some rows, detect."""

import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import polars as pl

from cellsift.detection import Detection
from cellsift.errors import CellsiftWarning, TableError, UsageError
from cellsift.findings.choices import Choices, text_of, texts
from cellsift.findings.layout import Layout
from cellsift.labels import RowLabel
from cellsift.method import Method, resolve
from cellsift.model import LabelledModel, Model
from cellsift.problems.deciding import decide
from cellsift.problems.decision import Decision
from cellsift.problems.review import Review
from cellsift.representation.relations.tally import count
from cellsift.result import Result
from cellsift.rules.reading import read_rules
from cellsift.rules.statement import READER_OPTIONS, RuleSet
from cellsift.storage.model_file import SavedModel, read_model, write_model
from cellsift.support.arrays import Floats
from cellsift.support.inputs import File, files_behind
from cellsift.support.overwriting import output_path
from cellsift.support.progress import report
from cellsift.support.threads import refuse_fork
from cellsift.support.unknown import unknown_name
from cellsift.tables.reading import read_table
from cellsift.tables.table import Table

_CHANGING = threading.RLock()
"""Held while any detector's labels or choices are replaced. One of its own could not be copied."""


class _Judged(NamedTuple):
    """What `detect` gave last, which is what a problem's id refers to."""

    detection: Detection
    is_batch: bool
    basis: tuple[LabelledModel, Choices]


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
        method: str | Method | None = None,
        seed: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Iterable[str] = (),
        accept: Mapping[str, Iterable[Any]] | None = None,
        smell_model: str | os.PathLike[str] | None = None,
        rules: str | os.PathLike[str] | RuleSet | None = None,
    ) -> None:
        """An option left out is the rules file's, or else: "default", seed 0, threshold 0.5."""
        self._rules = _rule_set(rules)
        options = self._rules.options
        seed = options.get("seed", 0) if seed is None else seed
        if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**31:
            raise UsageError(
                f"seed is a whole number from 0 to {2**31 - 1}, but {seed!r} was given."
            )
        self.method: Method = resolve(
            options.get("method", "default") if method is None else method
        )
        self.seed: int = int(seed)
        self.smell_model: str | os.PathLike[str] | None = smell_model
        self._choices: Choices = (
            Choices()
            .plus(options)
            .plus({"threshold": threshold, "ignore": ignore, "accept": accept})
        )
        self._model: Model | None = None
        # These are replaced and never changed in place, so `copy.copy` gives a safe snapshot.
        self._labels: Mapping[int, RowLabel] = {}
        self._skipped: frozenset[int] = frozenset()
        self._labelled_model: LabelledModel | None = None
        self._last: _Judged | None = None
        self._model_files: tuple[File, ...] = ()
        self.history: Any = None
        """The guard's record of earlier batches, as JSON data. It is saved with the model."""
        self._smells: dict[Any, pl.DataFrame] = {}

    def __copy__(self) -> Self:
        """A snapshot, which shares all that has been worked out."""
        snapshot = object.__new__(type(self))
        vars(snapshot).update(vars(self))
        return snapshot

    def __getstate__(self) -> dict[str, Any]:
        """For another process: the table and what the user said. The rest is learned again."""
        worked_out = dict.fromkeys(("_labelled_model", "_last"))
        return vars(self) | worked_out | {"_smells": {}}

    def fit(self, source: Any, /, **reader_options: Any) -> Self:
        """Learn from a path, a database URL or a frame. Earlier labels and decisions go."""
        table = self.read(source, **reader_options)
        self._choices.check_names(table.cells.columns)
        if self.smell_model is not None:
            from cellsift.smells.bert.model_folder import ModelFolder

            ModelFolder(os.fspath(self.smell_model))  # A bad folder is reported before the work.
        return self.adopt(
            Model.fit(table, self.method, self.seed).with_rules(self._rules).prepared()
        )

    def read(self, source: Any, /, **reader_options: Any) -> Table:
        """A table as `fit` and `detect` read it: with these options, or else the rules file's."""
        for name in reader_options.keys() - READER_OPTIONS:
            raise unknown_name("reader option", name, READER_OPTIONS)
        return read_table(source, **self._rules.reader_options(reader_options))

    def adopt(self, model: Model) -> Self:
        """Start afresh on a model that was fitted elsewhere, such as on a Spark sample."""
        self._choices.check_names(model.table.cells.columns)
        model = model.with_rules(self._rules)
        self._model, self._smells, self.history = model, {}, None
        self._labels, self._skipped = {}, frozenset()
        self._labelled_model = LabelledModel(model, {})
        self._choices, self._last = replace(self._choices, decisions={}), None
        return self

    @property
    def model(self) -> Model:
        refuse_fork()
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
    def rules(self) -> RuleSet:
        """Those that the user has stated or switched off."""
        return self._rules

    def add_rules(self, rules: str | os.PathLike[str] | RuleSet) -> None:
        """Lay another rules file over this detector's. Labels and decisions stay."""
        later = _rule_set(rules)
        with _CHANGING:
            merged = self._rules.followed_by(later)
            model = self._model and self._model.with_rules(merged).prepared()
            self._choose(**vars(self._choices.plus(later.options)))
            self._rules, self._model, self._last = merged, model, None
            self._labelled_model = None

    def learned_rules(self) -> str:
        """The rules learned from the fitted table, as the text of a rules file."""
        from cellsift.rules.writing import rules_text, worth_listing

        rules = [rule for rule in self.model.pipeline.rules if rule.column.name not in self.ignore]
        return rules_text(
            worth_listing(rules, self.table.cells.columns), Path(self.table.name).name
        )

    def save_rules(self, path: str | os.PathLike[str]) -> None:
        with output_path(path, [*self.inputs, *self._model_files]) as draft:
            draft.write_text(self.learned_rules(), encoding="utf-8")

    @property
    def inputs(self) -> tuple[File, ...]:
        """The files of the fitted table, the last batch and the rules. No output replaces one."""
        batch = self._last.detection.table.inputs if self._last else ()
        return (*self.table.inputs, *batch, *self._rules.files)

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
        suggestions, with one text for all or a dict from old texts or rows to new texts.
        `spelling` is the variant that survives. The problem is one of the table judged last.
        """
        if isinstance(repair, Mapping):
            repair = {
                int(key) if isinstance(key, Integral) else text_of(key): text_of(new)
                for key, new in repair.items()
            }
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
        table = self.table if source is None else self.read(source, **reader_options)
        basis, last = (self.labelled_model, replace(self._choices, decisions={})), self._last
        if source is None:
            detection = self._own_detection()
        elif last and last.is_batch and last.detection.table is table and last.basis == basis:
            detection = last.detection
        else:
            detection = self._new_detection(table)
        sizes = [len(label.wrong | label.right) for label in self._labels.values()]
        whole_rows = sizes.count(self.table.cells.width)
        findings = detection.findings(self._find_smells(table), whole_rows, self._choices.decisions)
        findings = replace(
            findings,
            labelled_cells=sum(sizes) - whole_rows * self.table.cells.width,
            inputs=(*self.table.inputs, *self._rules.files, *self._model_files),
        )
        self._last = _Judged(detection, source is not None, basis)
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
        write_model(self.saved(), path, self.inputs)

    def saved(self) -> SavedModel:
        with _CHANGING:
            labelled, skipped = self.labelled_model, self._skipped
        return labelled.saved(self._choices, skipped, self.history)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        refuse_fork()
        saved = read_model(path)
        if note := saved.note_on_origin(path):
            warnings.warn(note, CellsiftWarning, stacklevel=2)
        detector = cls.restore(saved)
        detector._model_files = files_behind([path])
        return detector

    @classmethod
    def restore(cls, saved: SavedModel) -> Self:
        refuse_fork()
        learned = saved.reference_rows, saved.table_rows, saved.unique_shares
        model = Model(saved.table, Layout(saved.column_order), *learned, saved.method, saved.seed)
        model = model.with_rules(saved.rules).prepared()
        detector = cls(saved.method, saved.seed, rules=saved.rules).adopt(model)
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
        headers = table.cells.columns
        cells = self.model.layout.matched(headers).arrange(table.cells)
        if cells.is_empty():
            # A failed export must not pass for a batch with no wrong cells.
            raise TableError(
                f"{table.name} has a header but no rows, so there is nothing to judge. "
                "Check the export or the step that made it."
            )
        report("Comparing rows that share a key")
        tallies = [count(dependency, cells) for dependency in self.model.stated.tallied]
        inspector = self.labelled_model.new_inspector(headers, self._choices, tallies, table)
        return Detection(self.model.pipeline, inspector, table, cells, self.model.new_peers(cells))

    def _review_with(self, problem: str) -> Review:
        """As the user last saw it or, if that has no such problem, of the own table now."""
        decisions = {key: each for key, each in self.decisions.items() if key != problem}
        review = (self._last.detection if self._last else self._own_detection()).review(decisions)
        if self.model.is_whole and str(problem) not in review.cells["problem"]:
            own = self._own_detection().review(decisions)
            return own if str(problem) in own.cells["problem"] else review
        return review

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
            columns = [name for name in self.ignore if name in self.table.cells.columns]
            kinds = self._choices.ignored_kinds(columns)
            is_profiled = table is self.table and self.model.is_whole
            profile = self.model.pipeline.profile if is_profiled else None
            known[key] = find_smells(
                table, model=model, ignore=columns, ignore_kinds=kinds, profile=profile
            )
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
                choices.check_names(self.table.cells.columns)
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
            raise unknown_name("column", str(name), self.table.cells.columns)
        return str(name)


def scan(source: Any, /, **options: Any) -> Result:
    """Find the wrong cells with no labels. Takes the options of `Detector` and of `fit`."""
    reading = {name: options.pop(name) for name in READER_OPTIONS if name in options}
    detecting = ("method", "seed", "threshold", "ignore", "accept", "smell_model", "rules")
    for name in options.keys() - detecting:
        raise unknown_name("option", name, [*detecting, *READER_OPTIONS])
    return Detector(**options).fit(source, **reading).detect()


def _rule_set(rules: str | os.PathLike[str] | RuleSet | None) -> RuleSet:
    if rules is None or isinstance(rules, RuleSet):
        return rules or RuleSet()
    if not isinstance(rules, str | os.PathLike):
        raise UsageError(f"rules is the path of a rules file, but {rules!r} was given.")
    return read_rules(rules)
