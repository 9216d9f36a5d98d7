"""What the guard says of one batch."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from cellsift.errors import CellsiftError
from cellsift.guard.incident import Incident
from cellsift.guard.reports import write_verdict
from cellsift.support.inputs import File
from cellsift.support.terminal import printable
from cellsift.support.wording import counted

if TYPE_CHECKING:
    from cellsift.result import Result

INCIDENT_FIELDS = ("kind", "column", "expected", "found", "reason")


class BatchStoppedError(CellsiftError):
    """`Verdict.require` was called on a batch that did not pass."""


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    name: str
    rows: int
    columns: Sequence[str]
    """Those that were compared with the history."""
    past: Sequence[str]
    """The names of the batches that it was compared with, oldest first."""
    found: Sequence[Incident]
    find_cells: "Callable[[], Result]"
    inputs: Sequence[File] = field(default=())

    @property
    def passed(self) -> bool:
        return not self.found

    @cached_property
    def incidents(self) -> pl.DataFrame:
        """The most telling first. `column` is null for an incident about the whole batch."""
        rows = [[getattr(each, name) for name in INCIDENT_FIELDS] for each in self.found]
        return pl.DataFrame(rows, dict.fromkeys(INCIDENT_FIELDS, pl.String), orient="row")

    @cached_property
    def result(self) -> "Result":
        """The batch's wrong cells. They are looked for on first use."""
        return self.find_cells()

    @property
    def headline(self) -> str:
        outcome = "passed" if self.passed else f"stopped, {counted(len(self.found), 'incident')}"
        return f"{self.name}: {outcome}"

    @property
    def scope(self) -> str:
        batches = "1 earlier batch" if len(self.past) == 1 else f"{len(self.past)} earlier batches"
        size = f"{counted(self.rows, 'row')} and {counted(len(self.columns), 'column')}"
        return f"{size}, compared with {batches}"

    def require(self) -> None:
        """Raise `BatchStoppedError`, with the incidents as its message, unless the batch passed."""
        __tracebackhide__ = True  # pytest then points at the caller.
        if not self.passed:
            raise BatchStoppedError(str(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a report: .html, .md, .xml (JUnit) or .json."""
        write_verdict(self, path)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = [f"{self.headline} ({self.scope})", *(f"- {each.reason}" for each in self.found)]
        return "\n".join(map(printable, lines))

    def __repr__(self) -> str:
        return f"<Verdict on {self}>"
