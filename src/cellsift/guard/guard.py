"""The guard: learn a feed from its accepted batches, and stop the broken ones."""

import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self

from cellsift.detector import Detector
from cellsift.errors import CellsiftWarning, UsageError
from cellsift.findings.choices import texts
from cellsift.guard.arrival import Arrival, under_headers
from cellsift.guard.batch_statistics import sent_again
from cellsift.guard.causes import one_per_cause
from cellsift.guard.comparison import Comparison
from cellsift.guard.history import MOST_BATCHES, History, Subject
from cellsift.guard.incident import Incident
from cellsift.guard.memory import Memory
from cellsift.guard.periods import cut
from cellsift.guard.reference import Reference
from cellsift.guard.rule_statistics import Breaks, breaks_of
from cellsift.guard.verdict import Verdict
from cellsift.profile.batch_summary import BatchSummary, summarise_columns
from cellsift.result import Result
from cellsift.rules.kinds.base import StatedRule
from cellsift.rules.statement import RuleSet
from cellsift.storage.model_file import SavedModel, read_model, write_model
from cellsift.support.inputs import File, files_behind
from cellsift.support.locking import locked
from cellsift.support.progress import report


class Guard:
    """Learns how much a feed varies from batch to batch. Takes the options of `Detector`.

    >>> import polars as pl
    >>> def day(at, scale=1):
    ...     return pl.DataFrame({"kg": [(20 + (at + n * n) % 37) * scale for n in range(200)]})
    >>> guard = Guard().fit([day(1), day(2), day(3)])
    >>> guard.check(day(4)).passed
    True
    >>> guard.check(day(4, scale=1000)).incidents.select("kind", "column").rows()
    [('scale', 'kg')]
    """

    def __init__(self, *, ignore: Iterable[str] = (), **options: Any) -> None:
        """`ignore` may name kinds of incident too."""
        self._ignore = texts(ignore)
        self._unfitted = Detector(**options)
        self._known: Memory | None = None
        self._inputs: tuple[File, ...] = ()
        self._model_files: tuple[File, ...] = ()

    def fit(
        self, batches: Any, /, *, by: str | None = None, every: str | None = None, **reading: Any
    ) -> Self:
        """Learn from one accepted batch or a list of them, oldest first. Any history is dropped.

        A batch is a path, a database URL, a frame, or a `Detector` that brings its table's labels.
        With `by`, a table is cut by that column of dates: `every` "day", "week" or "month".
        """
        if every is not None and by is None:
            raise UsageError("To cut a table into batches, name its column of dates too, with by.")
        arrivals: list[Arrival] = []
        taught: list[SavedModel] = []
        inputs: list[File] = []
        for source in batches if isinstance(batches, list | tuple | Iterator) else [batches]:
            if isinstance(source, Detector):
                taught.append(source.saved())
                source = source.table
            known = arrivals[-1].sample.columns if arrivals else []
            for arrival in self._arrivals(source, known, reading, by, every):
                if arrivals:
                    arrivals[-1] = replace(arrivals[-1], table=None)
                arrivals = [*arrivals[1 - MOST_BATCHES :], arrival]
                inputs += arrival.inputs
        if not arrivals:
            raise UsageError("There are no batches to learn from. Give fit() one or more.")
        reference = Reference.of([each.sample for each in arrivals], self._unfitted.seed)
        history = History().extended(self._summarise(arrivals, reference), reference.places)
        only = arrivals[0].table if len(arrivals) == 1 else None
        memory = Memory.fitted(copy(self._unfitted), history, reference, taught, only)
        self._known, self._inputs = memory.choosing({"ignore": self._ignore}), tuple(inputs)
        return self

    def check(self, batch: Any, /, **reading: Any) -> Verdict:
        """Judge a new batch. It changes nothing in the guard."""
        memory, arrival = self._memory, self._arrival(batch, reading)
        comparison, found = self._compare(arrival)
        inputs = (*arrival.inputs, *self._read_files, *self._model_files)
        return Verdict(
            arrival.totals.name,
            arrival.totals.rows,
            comparison.headers,
            self.batches,
            one_per_cause(found, comparison),
            partial(self._wrong_cells, memory, arrival, inputs),
            inputs,
        )

    def remember(self, batch: Any, /, **reading: Any) -> None:
        """Add a healthy batch to the history. One that is there already is not added again."""
        arrival = self._arrival(batch, reading)
        if not any(sent_again(self._memory.history, arrival.totals)):
            self._add(arrival, ())

    def accept_change(self, batch: Any, /, **reading: Any) -> None:
        """Remember a batch whose incidents are deliberate. What they concern starts afresh."""
        arrival = self._arrival(batch, reading)
        _, found = self._compare(arrival)
        if stated := [each.reason for each in found if each.kind == "stated_rule"]:
            raise UsageError(
                f"Only a rules file can change a stated rule, and one is broken. {stated[0]}. "
                "Switch it off with 'enabled = false', and give the file again."
            )
        if any(sent_again(self._memory.history, arrival.totals)):
            found = []  # It is enough that the history then shows a repeat.
        self._add(arrival, [*map(_subject, found)])

    @property
    def batches(self) -> list[str]:
        """The names of the batches in the history, oldest first."""
        return [each.name for each in self._memory.history.batches]

    @property
    def detector(self) -> Detector:
        """What finds `verdict.result`: a detector on the model's rows, labels and rules."""
        return copy(self._memory.detector)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model. It holds values from every batch, and rows of the last few."""
        write_model(self._memory.saved(), path, self._read_files)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        threshold: float | None = None,
        ignore: Iterable[str] = (),
        accept: Mapping[str, Iterable[Any]] | None = None,
        rules: str | os.PathLike[str] | RuleSet | None = None,
    ) -> Self:
        """Open any model. `threshold` replaces the saved one, and the others add to theirs."""
        model = read_model(path)
        if note := model.note_on_origin(path):
            warnings.warn(note, CellsiftWarning, stacklevel=2)
        guard = cls(method=model.method, seed=model.seed, rules=rules)
        later = guard._unfitted.rules
        memory = Memory.restored(model, path).choosing(later.options, later)
        guard._known = memory.choosing({"threshold": threshold, "ignore": ignore, "accept": accept})
        guard._model_files = files_behind([path])
        return guard

    @classmethod
    @contextmanager
    def updating(cls, path: str | os.PathLike[str], **options: Any) -> Iterator[Self]:
        """Load a model, and save it when the block ends. Others that update it wait their turn."""
        with locked(path):
            guard = cls.load(path, **options)
            yield guard
            guard.save(path)

    @property
    def _memory(self) -> Memory:
        if self._known is None:
            raise UsageError("This guard has no history yet. Call fit(batches) first.")
        return self._known

    @property
    def _read_files(self) -> tuple[File, ...]:
        return (*self._inputs, *self._unfitted.rules.files)

    def _arrival(self, source: Any, reading: dict[str, Any]) -> Arrival:
        return next(self._arrivals(source, self._memory.history.headers, reading, None, None))

    def _compare(self, arrival: Arrival) -> tuple[Comparison, list[Incident]]:
        memory = self._memory
        (batch,) = self._summarise([arrival], memory.reference)
        report("Comparing the batch with its history")
        comparison = Comparison(memory, batch, memory.reference.thinned(arrival.sample))
        names = {*batch.columns}
        rules = [
            rule
            for rule in memory.stated
            if names >= {rule.column.name, *rule.keys} and not memory.ignores(rule.column.name)
        ]
        broken = zip(rules, self._breaks(rules, arrival), strict=True)
        found = [each.incident(rule, batch.rows) for rule, each in broken if each]
        found = [each for each in found if each.kind not in memory.ignored_kinds]
        return comparison, [*found, *comparison.incidents()]

    def _add(self, arrival: Arrival, changed: Collection[Subject]) -> None:
        memory = self._memory
        # Rows from before a change would go on teaching the old way.
        is_afresh = any(what == "column" or name == "wrong_cells" for what, name in changed)
        samples = [*([] if is_afresh else memory.reference.samples), arrival.sample]
        reference = Reference.of(samples, memory.model.seed)
        batches = self._summarise([arrival], reference)
        history = memory.history.extended(batches, reference.places, changed)
        self._known = memory.moved_on(history, reference)
        self._inputs += arrival.inputs
        if dropped := len(memory.stated) - len(self._known.stated):
            message = f"Stated rules on columns that are gone were dropped: {dropped}."
            warnings.warn(message, CellsiftWarning, stacklevel=3)

    # The rest touches a batch's rows, and is what Spark does in its own way.

    def _arrivals(
        self,
        source: Any,
        headers: Sequence[str],
        reading: dict[str, Any],
        by: str | None,
        every: str | None,
    ) -> Iterator[Arrival]:
        table = under_headers(self._unfitted.read(source, **reading), headers)
        report("Summarising the batch")
        parts = [table] if by is None or table.cells.is_empty() else cut(table, by, every)
        return (Arrival.of(part, self._unfitted.seed) for part in parts[-MOST_BATCHES:])

    def _summarise(self, arrivals: Sequence[Arrival], reference: Reference) -> list[BatchSummary]:
        found = summarise_columns([each.sample for each in arrivals], reference.columns)
        return [replace(a.totals, columns=each) for a, each in zip(arrivals, found, strict=True)]

    def _breaks(self, rules: Sequence[StatedRule], arrival: Arrival) -> list[Breaks | None]:
        table, choices = arrival.table, self._memory.model.choices
        assert table is not None
        return [breaks_of(rule, table.cells, choices, table.source_rows) for rule in rules]

    def _wrong_cells(self, memory: Memory, arrival: Arrival, inputs: tuple[File, ...]) -> Any:
        result = copy(memory.detector_for(arrival.sample.columns)).detect(arrival.table)
        return Result(replace(result.findings, inputs=inputs))


def _subject(incident: Incident) -> Subject:
    return ("batch", incident.kind) if incident.column is None else ("column", incident.column)
