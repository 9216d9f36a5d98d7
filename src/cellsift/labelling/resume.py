"""Bring a detector in line with a labels file."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cellsift.findings.choices import KIND_PREFIX
from cellsift.findings.findings import ERROR_KINDS
from cellsift.labels import RowLabel
from cellsift.storage.label_entries import Choice, ChoiceEntry, DecisionEntry, RowEntry, RowKey
from cellsift.storage.labels_file import LabelsFile, Saved
from cellsift.storage.row_keys import find_rows
from cellsift.support.wording import counted, listed

if TYPE_CHECKING:
    from cellsift.detector import Detector


def apply_saved(detector: "Detector", labels_file: LabelsFile) -> list[str]:
    """Give a fitted detector the saved labels and choices, and return notes for the user."""
    follower = Follower(detector, labels_file)
    follower.catch_up()
    return follower.summary() + follower.warnings()


class Follower:
    """Keeps a detector in step with a labels file, whoever writes to it."""

    def __init__(self, detector: "Detector", labels_file: LabelsFile) -> None:
        self.rows: dict[int, RowEntry] = {}
        """The labels and skips in force, oldest first."""
        self.choices: list[Choice] = []
        """The saved choices in force. They add to those that the detector came with."""
        self.decisions: dict[str, DecisionEntry] = {}
        """The saved decisions in force, by problem, oldest first."""
        self._detector = detector
        self._own_decisions = dict(detector.decisions)
        self._file = labels_file
        self._own_ignore = tuple(detector.ignore)
        self._own_accept = dict(detector.accept or {})
        self._saved = Saved()
        self._places: dict[RowKey, int | None] = {}
        self._lost_labels: list[RowEntry] = []
        self._lost_choices: list[Choice] = []

    def catch_up(self) -> bool:
        """Apply what has changed in the file, and say whether anything had."""
        saved = self._file.read()
        changed = saved.entries != self._saved.entries
        if changed:
            self._follow_rows(entry for entry in saved.entries if isinstance(entry, RowEntry))
            self._follow_choices(entry for entry in saved.entries if isinstance(entry, ChoiceEntry))
            self._follow_decisions(e for e in saved.entries if isinstance(e, DecisionEntry))
        self._saved = saved
        return changed

    def can_apply(self, choice: Choice) -> bool:
        if choice.name in self._detector.table.cells.columns:
            return True
        from cellsift.smells import SMELL_KINDS

        kind = choice.name.removeprefix(KIND_PREFIX)
        return choice.value is None and kind in (*ERROR_KINDS, *SMELL_KINDS)

    def summary(self) -> list[str]:
        accepted = sum(choice.value is not None for choice in self.choices)
        width = self._detector.table.cells.width
        sizes = [len(e.label.wrong | e.label.right) for e in self.rows.values() if e.label]
        counts = {
            "labelled row": sizes.count(width),
            "labelled cell": sum(size for size in sizes if size < width),
            "decision": len(self.decisions),
            "accepted value": accepted,
        }
        parts = [counted(count, noun) for noun, count in counts.items() if count]
        ignored = [repr(choice.name) for choice in self.choices if choice.value is None]
        if ignored:
            parts.append(f"the choice to ignore {listed(ignored)}")
        return [f"Using {listed(parts)} from {self._file.path}."] if parts else []

    def warnings(self) -> list[str]:
        """What the file holds that is not applied."""
        path, notes = self._file.path, []
        if self._lost_labels:
            notes.append(
                f"Not applied, but kept in {path}: {counted(len(self._lost_labels), 'label')} "
                f"{self._why_lost()}."
            )
        decided = {entry.decision.column for entry in self.decisions.values() if entry.decision}
        lost = decided - {None, *self._detector.table.cells.columns}
        if names := sorted(map(repr, lost | {choice.name for choice in self._lost_choices})):
            notes.append(
                f"Not applied, but kept in {path}: choices about {listed(names)}, "
                "which the table does not have."
            )
        if self._saved.torn:
            notes.append(
                f"The last line of {path} was cut short, as by a crash while saving, "
                "and is left out. Every line before it is used."
            )
        return notes

    def _why_lost(self) -> str:
        named = {column for entry in self._lost_labels for column, _ in entry.key.cells}
        missing = sorted(named - set(self._detector.table.cells.columns))
        rows = [str(row) for row in sorted({entry.source_row for entry in self._lost_labels})]
        several = len(self._lost_labels) > 1
        reason = (
            f"whose {'rows have' if several else 'row has'} changed or gone "
            f"({'rows' if len(rows) > 1 else 'row'} {listed(rows)} when labelled)"
        )
        if missing:
            reason += f"; the table has no column {listed([repr(name) for name in missing])}"
        return reason

    def _follow_rows(self, entries: Iterable[RowEntry]) -> None:
        latest: dict[RowKey, RowEntry] = {}
        for entry in entries:
            # Order matters: a row labelled before and after a column was added has two keys.
            latest.pop(entry.key, None)
            latest[entry.key] = entry
        new_keys = latest.keys() - self._places.keys()
        found = find_rows(self._detector.table.cells, new_keys)
        self._places |= {key: found.get(key) for key in new_keys}

        rows: dict[int, RowEntry] = {}
        self._lost_labels = []
        for key, entry in latest.items():
            if (row := self._places[key]) is not None:
                rows.pop(row, None)
                if entry.label is not None or entry.skipped:
                    rows[row] = entry
            elif entry.label is not None:
                self._lost_labels.append(entry)

        for row in self.rows.keys() - rows.keys():
            self._detector.unlabel(row)
        for row, entry in rows.items():
            if entry != self.rows.get(row):
                self._apply(row, entry)
        self.rows = rows

    def _apply(self, row: int, entry: RowEntry) -> None:
        detector, label = self._detector, entry.label or RowLabel()
        detector.unlabel(row)
        if len(label.wrong | label.right) == detector.table.cells.width:
            detector.label(row, sorted(label.wrong), dict(label.corrections))
        else:
            for column in sorted(label.wrong | label.right):
                wrong = column in label.wrong
                detector.label_cell(row, column, wrong, label.corrections.get(column))
        if label.structure is not None:
            detector.label_structure(row, label.structure)
        if entry.skipped:
            detector.skip(row)

    def _follow_decisions(self, entries: Iterable[DecisionEntry]) -> None:
        latest: dict[str, DecisionEntry] = {}
        for entry in entries:
            latest.pop(entry.problem, None)
            latest[entry.problem] = entry
        own = {key: each for key, each in self._own_decisions.items() if key not in latest}
        saved = {key: entry.decision for key, entry in latest.items() if entry.decision}
        self.decisions = {key: latest[key] for key in saved}
        self._detector.decisions = own | saved

    def _follow_choices(self, entries: Iterable[ChoiceEntry]) -> None:
        latest = {entry.choice: entry.active for entry in entries}
        active = [choice for choice, is_active in latest.items() if is_active]
        choices = [choice for choice in active if self.can_apply(choice)]
        self._lost_choices = [choice for choice in active if not self.can_apply(choice)]
        if choices == self.choices:
            return
        ignore = list(self._own_ignore)
        accept = {column: list(values) for column, values in self._own_accept.items()}
        for choice in choices:
            if choice.value is None:
                ignore.append(choice.name)
            else:
                accept.setdefault(choice.name, []).append(choice.value)
        self._detector.ignore = tuple(dict.fromkeys(ignore))
        self._detector.accept = accept
        self.choices = choices
