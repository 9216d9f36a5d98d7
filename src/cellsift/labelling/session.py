"""A labelling session. It knows no interface: the page and the terminal both drive it."""

import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from cellsift.errors import UsageError
from cellsift.labelling.context import Context, ContextFinder
from cellsift.labelling.descriptions import describe_choice, describe_row
from cellsift.labelling.refresh import Refresher
from cellsift.labelling.resume import Follower
from cellsift.labelling.views import (
    CellView,
    Decision,
    Decisions,
    FindingsPage,
    Outcome,
    RowView,
    Status,
)
from cellsift.labels import RowLabel
from cellsift.storage.label_entries import Choice, ChoiceEntry, Entry, RowEntry
from cellsift.storage.labels_file import LabelsFile
from cellsift.storage.row_keys import key_of

if TYPE_CHECKING:
    from cellsift.detector import Detector


class Session:
    """Labels go to the file first and the detector follows the file, so the two always agree.

    Any thread may call it. Close it, or use it in a `with` block.
    """

    def __init__(self, detector: "Detector", labels_file: LabelsFile) -> None:
        self.table = detector.table
        self.labels_path = labels_file.path
        self._detector = detector
        self._file = labels_file
        self._follower = Follower(detector, labels_file)
        self._contexts = ContextFinder(self.table)
        self._lock = threading.RLock()
        self._shown: dict[int, RowEntry | None] = {}
        self._history: list[tuple[int | None, Entry, Entry]] = []
        """Each step's row, what stood before it, and what it wrote."""
        self._follower.catch_up()
        self.opening_notes = self._follower.summary() + self._follower.warnings()
        self._refresher = Refresher()
        self._refresher.request(detector)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._refresher.close()

    def next_row(self) -> RowView | None:
        """The row worth labelling next; None once every row is labelled or skipped."""
        with self._current():
            row = self._detector.ask()
            return None if row is None else self.row(row)

    def row(self, row: int) -> RowView:
        self._check(row)
        with self._current():
            self._shown[row] = self._follower.rows.get(row)
            label = self._label_of(row)
            cells = self._detector.inspect(row).iter_rows(named=True)
            views = [self._cell_view(cell, label) for cell in cells]
        structure = next((odd.reason for odd in self.table.odd_rows if odd.row == row), None)
        return RowView(row, int(self.table.source_rows[row]), views, structure)

    def context(self, row: int, column: str) -> Context:
        self._check(row, [column])
        with self._lock:
            keys = self._detector.related(column)
        return self._contexts.context(row, column, keys)

    def label(
        self, row: int, wrong: Collection[str] = (), corrections: Mapping[str, str] | None = None
    ) -> Outcome:
        """These cells are wrong, and the rest of the row is right."""
        marked = frozenset({*wrong, *(corrections or {})})
        self._check(row, marked)
        right = frozenset(self.table.cells.columns) - marked
        return self._save_row(row, RowLabel(marked, right, self._changing(row, corrections or {})))

    def label_cell(
        self, row: int, column: str, wrong: bool, correction: str | None = None
    ) -> Outcome:
        """Judge one cell, keeping what anyone has said of the rest of its row."""
        self._check(row, [column])
        with self._writing():
            old = self._label_of(row)
            corrections = {name: new for name, new in old.corrections.items() if name != column}
            if wrong and correction is not None:
                corrections |= self._changing(row, {column: correction})
            self._shown.pop(row, None)
            if wrong:
                label = RowLabel(old.wrong | {column}, old.right - {column}, corrections)
            else:
                label = RowLabel(old.wrong - {column}, old.right | {column}, corrections)
            return self._save_row(row, label)

    def skip(self, row: int) -> Outcome:
        """Don't know. Cells of the row that are already judged stay judged."""
        self._check(row)
        with self._writing():
            entry = self._follower.rows.get(row)
            return self._save_row(row, entry.label if entry else None, skipped=True)

    def clear(self, row: int) -> Outcome:
        self._check(row)
        return self._save_row(row, None)

    def choose(self, choice: Choice, active: bool = True) -> Outcome:
        """Accept a value throughout a column or ignore a name; or take that back."""
        if not self._follower.can_apply(choice):
            what = "column, kind of error or smell" if choice.value is None else "column"
            raise UsageError(f"There is no {what} called {choice.name!r}. Check its spelling.")
        with self._writing():
            before = ChoiceEntry(choice, choice in self._follower.choices)
            self._save(None, before, ChoiceEntry(choice, active))
        return Outcome(f"{'Saved' if active else 'Taken back'}: {describe_choice(choice)}.")

    def undo(self) -> Outcome:
        """Take back this session's latest step, never another writer's."""
        with self._writing():
            if not self._history:
                raise UsageError("There is nothing to undo from this run.")
            row, before, written = self._history[-1]
            if row is not None and _said(self._follower.rows.get(row)) != _said(written):
                self._history.pop()
                raise UsageError(
                    f"Row {self.table.source_rows[row]} has since been labelled in another "
                    "window, so it was left as it is. Open the row to change it."
                )
            self._file.append(before)
            self._history.pop()
            self._catch_up()
        if isinstance(written, ChoiceEntry):
            taken_back = "" if written.active else "taking back "
            return Outcome(f"Undone: {taken_back}{describe_choice(written.choice)}.")
        return Outcome(f"Undone: row {written.source_row}, {describe_row(written)}.", row)

    def status(self) -> Status:
        with self._current():
            latest = self._refresher.latest
            labelled = sum(entry.label is not None for entry in self._follower.rows.values())
            return Status(
                labelled=labelled,
                skipped=len(self._follower.rows) - labelled,
                can_undo=bool(self._history),
                revision=latest.revision,
                updating=latest.revision < self._refresher.requested,
                failure=latest.failure,
                flagged=latest.errors.height,
                by_column=latest.by_column,
                by_kind=latest.by_kind,
                smells=latest.smells.height,
                stability=latest.stability,
                warnings=self._follower.warnings(),
            )

    def wait_for_findings(self, timeout: float | None = None) -> bool:
        return self._refresher.wait(timeout)

    def findings(
        self, column: str | None = None, kind: str | None = None, start: int = 0, count: int = 50
    ) -> FindingsPage:
        with self._current():
            judged = [
                (row, name)
                for row, label in self._detector.labels.items()
                for name in label.wrong | label.right
            ]
        latest = self._refresher.latest
        left_out = pl.DataFrame(judged, {"row": pl.Int64, "column": pl.String}, orient="row")
        errors = latest.errors.join(left_out, ["row", "column"], "anti", maintain_order="left")
        if column is not None:
            errors = errors.filter(column=column)
        if kind is not None:
            errors = errors.filter(kind=kind)
        if not 0 <= start < errors.height:
            start = 0
        shown = errors.slice(start, count).to_dicts()
        return FindingsPage(latest.revision, errors.height, start, shown)

    def smells(self) -> list[dict[str, Any]]:
        return self._refresher.latest.smells.to_dicts()

    def decisions(self) -> Decisions:
        with self._current():
            rows = [
                Decision(row, int(self.table.source_rows[row]), describe_row(entry))
                for row, entry in reversed(self._follower.rows.items())
            ]
            choices = [(choice, describe_choice(choice)) for choice in self._follower.choices]
        return Decisions(rows, choices)

    @contextmanager
    def _current(self) -> Iterator[None]:
        """Hold the detector, with other writers' labels applied."""
        with self._lock:
            self._catch_up()
            yield

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock, self._file.locked(), self._current():
            yield

    def _catch_up(self) -> None:
        if self._follower.catch_up():
            self._refresher.request(self._detector)

    def _save_row(self, row: int, label: RowLabel | None, skipped: bool = False) -> Outcome:
        key, source_row = key_of(self.table.cells, row), int(self.table.source_rows[row])
        entry = RowEntry(key, source_row, label, skipped)
        with self._writing():
            old = self._follower.rows.get(row)
            unseen = self._shown.pop(row, old) != old
            self._save(row, RowEntry(key, source_row, *_said(old)), entry)
        message = f"Saved row {source_row}: {'skipped' if skipped else describe_row(entry)}."
        if unseen and old and old.label not in (None, label):
            message += (
                f" This replaces a label just given in another window ({describe_row(old)}); "
                "undo brings that back."
            )
        return Outcome(message, row)

    def _save(self, row: int | None, before: Entry, entry: Entry) -> None:
        self._file.append(entry)
        self._history.append((row, before, entry))
        self._catch_up()

    def _label_of(self, row: int) -> RowLabel:
        entry = self._follower.rows.get(row)
        return (entry and entry.label) or RowLabel()

    def _changing(self, row: int, corrections: Mapping[str, str]) -> dict[str, str]:
        """Without corrections that repeat the cell: they would teach that nothing is to mend."""
        values = self.table.cells.row(row, named=True)
        return {column: new for column, new in corrections.items() if new != values[column]}

    def _cell_view(self, cell: dict[str, Any], label: RowLabel) -> CellView:
        column = cell["column"]
        judged = column in label.wrong or column in label.right
        return CellView(
            column=column,
            value=cell["value"],
            suspect=not judged and cell["probability"] >= self._detector.threshold,
            probability=cell["probability"],
            kind=cell["kind"],
            reason=cell["reason"],
            suggestion=cell["suggestion"],
            wrong=column in label.wrong if judged else None,
            correction=label.corrections.get(column),
            ignored=column in self._detector.ignore,
        )

    def _check(self, row: int, columns: Collection[str] = ()) -> None:
        if not 0 <= row < self.table.cells.height:
            raise UsageError(f"{self.table.name} has no row at position {row}.")
        if unknown := set(columns) - set(self.table.cells.columns):
            raise UsageError(f"{self.table.name} has no column {min(unknown)!r}.")


def _said(entry: Entry | None) -> tuple[RowLabel | None, bool]:
    return (entry.label, entry.skipped) if isinstance(entry, RowEntry) else (None, False)
