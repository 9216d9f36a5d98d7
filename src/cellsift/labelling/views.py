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
    """Something that is now on disk."""

    message: str
    row: int | None = None
    """The row it was about."""


@dataclass(frozen=True)
class Status:
    labelled: int
    skipped: int
    can_undo: bool
    revision: int
    """Of the findings counted below; 0 until there are any."""
    updating: bool
    """Whether the counts below are behind the labels."""
    failure: str | None
    flagged: int
    by_column: tuple[tuple[str, int], ...]
    by_kind: tuple[tuple[str, int], ...]
    smells: int
    stability: Stability
    warnings: list[str]


@dataclass(frozen=True)
class FindingsPage:
    """Flagged cells that the user has not judged yet, as rows of `Result.errors`."""

    revision: int
    total: int
    start: int
    findings: list[dict[str, Any]]


@dataclass(frozen=True)
class Decision:
    """What the user has said about one row."""

    row: int
    source_row: int
    summary: str


@dataclass(frozen=True)
class Decisions:
    rows: list[Decision]
    """Latest first."""
    choices: list[tuple[Choice, str]]
    """Each with its description."""


@dataclass(frozen=True)
class NextStep:
    """A command to run once the labelling is done."""

    purpose: str
    command: str
