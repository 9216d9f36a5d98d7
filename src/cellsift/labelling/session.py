"""A labelling session. It knows no interface: the page and the terminal both drive it."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from cellsift.errors import UsageError
from cellsift.findings.findings import Findings
from cellsift.labelling import problem_views
from cellsift.labelling.context import Context
from cellsift.labelling.descriptions import (
    describe_choice,
    describe_decision,
    describe_entry,
    describe_row,
)
from cellsift.labelling.history import ConflictError, History, Step, verdicts_of
from cellsift.labelling.problem_views import Amendments, ProblemView
from cellsift.labelling.repaired import Repaired
from cellsift.labelling.status import status_of
from cellsift.labelling.unjudged import Cell, page_of, unjudged
from cellsift.labelling.views import (
    CellView,
    FindingsPage,
    Outcome,
    RowView,
    Saved,
    SavedRow,
    Status,
    Verdict,
)
from cellsift.labelling.workspace import Workspace
from cellsift.labels import RowLabel
from cellsift.storage.label_entries import Choice, ChoiceEntry, DecisionEntry, Entry, RowEntry
from cellsift.storage.labels_file import LabelsFile
from cellsift.storage.row_keys import key_of

if TYPE_CHECKING:
    from cellsift.detector import Detector


class Session:
    """One window's work. Any thread may call it. Close it, or use it in a `with` block."""

    def __init__(self, detector: "Detector", labels_file: LabelsFile) -> None:
        self.table = detector.table
        self.labels_path = labels_file.path
        self._work = Workspace(detector, labels_file)
        self._detector, self._follower = detector, self._work.follower
        self._history = History(self._follower.rows)
        self.opening_notes = self._follower.summary() + self._follower.warnings()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._work.refresher.close()

    def another_window(self) -> Self:
        """A session on the same labels and findings, with an undo of its own."""
        other = copy.copy(self)
        with self._work.current():
            other._history = History(self._follower.rows)
        return other

    def status(self) -> Status:
        return status_of(self._work, can_undo=bool(self._history.steps))

    def wait_for_findings(self, timeout: float | None = None) -> bool:
        self._work.catch_up()
        return self._work.refresher.wait(timeout)

    def problems(self) -> list[dict[str, Any]]:
        return problem_views.problem_lines(self._findings().review)

    def problem(self, problem: str, start: int = 0) -> ProblemView:
        return problem_views.problem_view(self._findings().review, problem, start)

    def problem_rows(self, problem: str) -> list[int]:
        return self._findings().errors.filter(problem=problem)["row"].to_list()

    def change_cells(self, problem: str, change: int, start: int = 0) -> list[dict[str, Any]]:
        return problem_views.change_cells(self._findings().review, problem, change, start)

    def decide(
        self, problem: str, stamp: str, approved: bool, amendments: Amendments | None = None
    ) -> Outcome:
        """Approve or dismiss a problem, if it is still as the view with this `stamp` showed it."""
        self._findings()
        with self._work.writing():
            review = self._findings().review
            if stamp != problem_views.stamp_of(review, problem):
                raise ConflictError(
                    "Not saved: this problem has changed since it was shown, through new labels "
                    "or in another window. Look at it again."
                )
            wanted = amendments or Amendments()
            decision = problem_views.amended_decision(review, problem, approved, wanted)
            entry = DecisionEntry(problem, decision)
            self._save(Step(self._standing(entry), entry))
        return Outcome(f"Saved: {describe_decision(decision)}.", problem=problem)

    def reopen(self, problem: str) -> Outcome:
        with self._work.writing():
            if (decision := self._detector.decisions.get(problem)) is None:
                raise ConflictError("That problem is open, so there is no decision to take back.")
            self._save(Step(DecisionEntry(problem, decision), DecisionEntry(problem)))
        return Outcome(f"Taken back: {describe_decision(decision)}.", problem=problem)

    def repaired(self) -> Repaired:
        """Under every label and decision so far, so it waits for the findings."""
        self.wait_for_findings()
        if failure := self._work.refresher.latest.failure:
            raise UsageError(f"The findings could not be updated: {failure}")
        return Repaired(self._findings())

    def next_row(self) -> RowView | None:
        """The row worth labelling next; None once every row is labelled or skipped."""
        with self._work.current():
            row = self._detector.ask()
            return None if row is None else self.row(row)

    def row(self, row: int) -> RowView:
        self._check(row)
        with self._work.current():
            entry = self._follower.rows.get(row)
            self._history.see(row, entry)
            verdicts, cells = verdicts_of(entry), self._detector.inspect(row).iter_rows(named=True)
            views = [self._cell_view(cell, verdicts.get(cell["column"])) for cell in cells]
        structure = next((odd.reason for odd in self.table.odd_rows if odd.row == row), None)
        return RowView(row, int(self.table.source_rows[row]), views, structure)

    def context(self, row: int, column: str) -> Context:
        self._check(row, [column])
        return self._work.contexts.context(row, column, self._detector.related(column))

    def label(
        self, row: int, wrong: Collection[str] = (), corrections: Mapping[str, str] | None = None
    ) -> Outcome:
        """These cells are wrong, and the rest of the row is right."""
        marked = frozenset({*wrong, *(corrections or {})})
        self._check(row, marked)
        right = frozenset(self.table.cells.columns) - marked
        mended = self._changing(row, corrections or {})
        with self._work.writing():
            old = self._label_of(row)
            return self._save_row(row, RowLabel(marked, right, mended, old.structure))

    def label_cell(
        self, row: int, column: str | None, wrong: bool, correction: str | None = None
    ) -> Outcome:
        """Judge one cell or, with no column, a whole-row finding. The rest stays as it was."""
        self._check(row, [] if column is None else [column])
        with self._work.writing():
            old = self._label_of(row)
            if column is None:
                label = replace(old, structure=wrong)
            else:
                mended = {name: new for name, new in old.corrections.items() if name != column}
                if wrong and correction is not None:
                    mended |= self._changing(row, {column: correction})
                marked = old.wrong | {column} if wrong else old.wrong - {column}
                label = RowLabel(marked, (old.right | {column}) - marked, mended, old.structure)
            outcome = self._save_row(row, label, cell=self._verdict(row, column))
            return replace(outcome, cell=self._verdict(row, column))

    def skip(self, row: int) -> Outcome:
        """Don't know. Cells of the row that are already judged stay judged."""
        self._check(row)
        with self._work.writing():
            entry = self._row_entry(row)
            self._save_row(row, entry.label, skipped=True)
        if entry.label is None:
            return Outcome(f"Saved row {entry.source_row}: skipped.", row)
        return Outcome(f"Row {entry.source_row} keeps its label: {describe_row(entry)}.", row)

    def clear(self, row: int) -> Outcome:
        self._check(row)
        return self._save_row(row, None)

    def choose(self, choice: Choice, active: bool = True) -> Outcome:
        """Accept a value throughout a column or ignore a name; or take that back."""
        if not self._follower.can_apply(choice):
            what = "column, kind of error or smell" if choice.value is None else "column"
            raise UsageError(f"There is no {what} called {choice.name!r}. Check its spelling.")
        with self._work.writing():
            entry = ChoiceEntry(choice, active)
            self._save(Step(self._standing(entry), entry))
        return Outcome(f"{'Saved' if active else 'Taken back'}: {describe_choice(choice)}.")

    def undo(self) -> Outcome:
        """Take back this window's latest step, never another's."""
        with self._work.writing():
            if not (steps := self._history.steps):
                raise UsageError("There is nothing to undo in this window.")
            step, undone = steps[-1], describe_entry(steps[-1].written)
            if self._standing(step.written, step.row) != step.written:
                steps.pop()
                raise ConflictError(
                    f"Not undone, as another window has changed it since: {undone}."
                )
            self._work.append(step.before)
            steps.pop()
            if step.row is not None:
                self._history.see(step.row, self._follower.rows.get(step.row))
        problem = step.written.problem if isinstance(step.written, DecisionEntry) else None
        return Outcome(f"Undone: {undone}.", step.row, step.cell, problem)

    def findings(
        self,
        column: str | None = None,
        kind: str | None = None,
        seen: Collection[Cell] = (),
        count: int = 50,
    ) -> FindingsPage:
        self._findings()
        filters = {"column": column, "kind": kind}
        with self._work.current():
            revision = self._work.refresher.latest.revision
            errors = unjudged(self._findings(), self._follower.rows)
        chosen = {name: value for name, value in filters.items() if value is not None}
        return page_of(errors, revision, chosen, seen, count)

    def smells(self) -> list[dict[str, Any]]:
        return self._findings().smells.to_dicts()

    def saved(self) -> Saved:
        with self._work.current():
            rows = []
            for row, entry in reversed(self._follower.rows.items()):
                self._history.see(row, entry)
                rows.append(SavedRow(row, int(self.table.source_rows[row]), describe_row(entry)))
            choices = [(choice, describe_choice(choice)) for choice in self._follower.choices]
            decided = reversed([*self._detector.decisions.items()])
        return Saved(rows, choices, [(key, describe_decision(one)) for key, one in decided])

    def _findings(self) -> Findings:
        """The first call waits until the table is judged, so it must not hold the detector."""
        if (findings := self._work.findings()) is None:
            self._work.refresher.wait()
            findings = self._work.findings()
        if findings is None:
            failure = self._work.refresher.latest.failure
            raise UsageError(f"The table could not be judged: {failure}")
        return findings

    def _save_row(
        self, row: int, label: RowLabel | None, skipped: bool = False, cell: Verdict | None = None
    ) -> Outcome:
        with self._work.writing():
            old = self._row_entry(row)
            entry = replace(old, label=label, skipped=skipped)
            if self._history.would_overwrite(row, old, entry):
                self._history.see(row, old)
                raise ConflictError(
                    f"Not saved: row {old.source_row} was just labelled in another window "
                    f"({describe_row(old)}). Do it again to replace that."
                )
            self._save(Step(old, entry, row, cell))
            self._history.wrote(row, old, entry)
        return Outcome(f"Saved row {entry.source_row}: {describe_row(entry)}.", row)

    def _save(self, step: Step) -> None:
        """A step that changes nothing is not kept, so that every undo undoes something."""
        if step.written != step.before:
            self._work.append(step.written)
            self._history.steps.append(step)

    def _standing(self, entry: Entry, row: int | None = None) -> Entry:
        """What is in force for the row, choice or problem that `entry` is about."""
        if isinstance(entry, ChoiceEntry):
            return ChoiceEntry(entry.choice, entry.choice in self._follower.choices)
        if isinstance(entry, DecisionEntry):
            return DecisionEntry(entry.problem, self._detector.decisions.get(entry.problem))
        assert row is not None
        return self._row_entry(row)

    def _row_entry(self, row: int) -> RowEntry:
        entry = RowEntry(key_of(self.table.cells, row), int(self.table.source_rows[row]))
        saved = self._follower.rows.get(row, entry)
        return replace(entry, label=saved.label, skipped=saved.skipped)

    def _label_of(self, row: int) -> RowLabel:
        entry = self._follower.rows.get(row)
        return (entry and entry.label) or RowLabel()

    def _verdict(self, row: int, column: str | None) -> Verdict:
        return verdicts_of(self._follower.rows.get(row)).get(column, Verdict(column))

    def _changing(self, row: int, corrections: Mapping[str, str]) -> dict[str, str]:
        """Without corrections that repeat the cell: they would teach that nothing is to mend."""
        values = self.table.cells.row(row, named=True)
        return {column: new for column, new in corrections.items() if new != values[column]}

    def _cell_view(self, cell: dict[str, Any], verdict: Verdict | None) -> CellView:
        return CellView(
            **{name: cell[name] for name in ("column", "value", "probability")},
            **{name: cell[name] for name in ("kind", "reason", "suggestion")},
            suspect=verdict is None and cell["probability"] >= self._detector.threshold,
            wrong=verdict.wrong if verdict else None,
            correction=verdict.correction if verdict else None,
            ignored=cell["column"] in self._detector.ignore,
        )

    def _check(self, row: int, columns: Collection[str] = ()) -> None:
        if not 0 <= row < self.table.cells.height:
            raise UsageError(f"{self.table.name} has no row at position {row}.")
        if unknown := set(columns) - set(self.table.cells.columns):
            raise UsageError(f"{self.table.name} has no column {min(unknown)!r}.")
