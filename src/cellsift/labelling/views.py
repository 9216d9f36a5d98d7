"""What a session gives an interface to show, as plain data."""

from dataclasses import dataclass
from typing import Any

from cellsift.labelling.stability import Stability
from cellsift.storage.label_entries import Choice


@dataclass(frozen=True)
class CellView:
    column: str
    value: str
    suspect: bool
    """The detector's opinion. It is never the user's label."""
    probability: float
    kind: str | None
    reason: str | None
    suggestion: str | None
    wrong: bool | None
    """What the user has said, if anything."""
    correction: str | None
    ignored: bool


@dataclass(frozen=True)
class RowView:
    row: int
    source_row: int
    cells: list[CellView]
    structure: str | None
    """Why the row as a whole is a finding, if it is."""


@dataclass(frozen=True)
class Outcome:
    """Something that is now on disk, and what it was about."""

    message: str
    row: int | None = None
    cell: "Verdict | None" = None
    """What now stands for the cell, if it was about one cell of the row."""
    problem: str | None = None


@dataclass(frozen=True)
class Verdict:
    column: str | None
    """None for the row as a whole."""
    wrong: bool | None = None
    correction: str | None = None


@dataclass(frozen=True)
class Counts:
    flagged: int = 0
    repaired: int = 0
    """Of the flagged cells, those that `fix` changes."""
    unjudged: int = 0
    """Those that neither a label nor a decision speaks of."""
    undecided: int = 0
    """Problems that are neither decided nor repaired unasked."""
    smells: int = 0


@dataclass(frozen=True)
class Status:
    labelled: int
    """Rows with every cell labelled."""
    labelled_cells: int
    """Verdicts in other rows."""
    skipped: int
    decided: int
    can_undo: bool
    changes: int
    """Rises with each thing that any window saves."""
    revision: int
    """Of the findings counted below; 0 until there are any."""
    updating: bool
    """Whether the counts or the stability are behind the labels."""
    failure: str | None
    counts: Counts
    stability: Stability
    choices: list[Choice]
    warnings: list[str]


@dataclass(frozen=True)
class FindingsPage:
    """Flagged cells that are neither judged nor seen yet, as rows of `Result.errors`."""

    revision: int
    findings: list[dict[str, Any]]
    later: int
    """How many more there are."""
    by_column: list[tuple[str, int]]
    by_kind: list[tuple[str, int]]
    """Of all the unjudged cells, whatever the filters."""


@dataclass(frozen=True)
class SavedRow:
    """What the user has said about one row."""

    row: int
    source_row: int
    summary: str


@dataclass(frozen=True)
class Saved:
    """Everything in force in the labels file, latest first, each with its description."""

    rows: list[SavedRow]
    choices: list[tuple[Choice, str]]
    decisions: list[tuple[str, str]]


@dataclass(frozen=True)
class NextStep:
    """A command to run once the labelling is done."""

    purpose: str
    command: str
