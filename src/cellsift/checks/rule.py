"""A rule, and the violations that it finds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Ints


class Violation(NamedTuple):
    at: int
    """A row or, for a `ValueRule`, a place among the distinct values."""
    strength: float
    """The chance that the cell is wrong, on this evidence alone. From 0.5 it is flagged."""
    reason: str
    """It names no right value but `expected`."""
    expected: str | None = None
    cause: str = ""
    """Sets apart those of a rule's violations that need a decision of their own."""


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    kind: ClassVar[str]
    """Its name in a rules file."""
    error_kind: ClassVar[str]
    """What `Result.errors` calls its violations."""
    is_general: ClassVar[bool] = False
    """Whether it holds in any table, and so says nothing about this one."""
    confirms: ClassVar[bool] = False
    """Whether a row that obeys it vouches for the cells that it reads, as a right sum does."""
    compares_batches: ClassVar[bool] = False
    """Whether it judges only later batches, against the table learned from."""

    column: ColumnProfile
    """The column that takes the blame."""
    obeying: int = field(default=0, kw_only=True)
    tested: int = field(default=0, kw_only=True)
    """Its support, in rows learned from."""
    stated: bool = field(default=False, kw_only=True)

    @abstractmethod
    def sentence(self) -> str:
        """The rule in words, without its support: "zip has five digits"."""

    @property
    def share(self) -> float:
        return self.obeying / max(self.tested, 1)

    def support(self) -> str:
        return f"{self.obeying:,} of {self.tested:,} rows"

    def parameters(self) -> dict[str, Any]:
        """Plain data for a rules file, beside its kind and column."""
        return {}

    @property
    def keys(self) -> tuple[str, ...]:
        """The other columns that it reads."""
        return ()

    @property
    def name(self) -> str:
        return rule_name(self.kind, self.column.name, self.keys)


def rule_name(kind: str, column: str, keys: Iterable[str] = ()) -> str:
    """The same between runs, and between batches of one feed."""
    return "\t".join((kind, column, *sorted(keys)))


class ValueRule(Rule):
    """Judges each distinct value on its own, whichever others it is given with."""

    @abstractmethod
    def violations(self, column: Column) -> Iterable[Violation]:
        """Among `column.values`, which may come from a later batch."""


class RowRule(Rule):
    """Judges each row on its own."""

    @abstractmethod
    def violations(self, columns: Sequence[Column]) -> Iterable[Violation]:
        """`columns` hold some rows of the table, in the profile's order of columns."""


class TableRule(Rule):
    """Judges rows by those around them, so it needs a whole table in its order."""

    @abstractmethod
    def violations(self, cells: pl.DataFrame) -> Iterable[Violation]:
        """`cells` is a whole table, in the profile's order of columns."""


@dataclass(frozen=True, eq=False)
class Violations:
    """One rule's, over some rows."""

    rule: Rule
    rows: Ints
    """Ascending."""
    places: Ints
    """Each row's place in `found`."""
    found: Sequence[Violation]

    strengths: Floats

    @staticmethod
    def of(rule: Rule, found: Sequence[Violation], codes: Ints | None = None) -> "Violations":
        """`codes` gives each row's value, where the violations are those of values."""
        at = np.array([each.at for each in found], np.intp)
        strengths = np.array([each.strength for each in found], np.float32)
        if codes is None:
            rows, firsts = np.unique(at, return_index=True)
            return Violations(rule, rows, firsts, found, strengths[firsts])
        places = np.full(codes.max() + 1, -1)
        places[at[::-1]] = np.arange(len(at))[::-1]
        rows = np.flatnonzero(places[codes] >= 0)
        places = places[codes[rows]]
        return Violations(rule, rows, places, found, strengths[places])

    def among(self, rows: Ints) -> "Violations":
        """Those in these ascending rows, numbered by their place among them."""
        start, stop = np.searchsorted(self.rows, [rows[0], rows[-1] + 1])
        places = np.searchsorted(rows, self.rows[start:stop])
        is_among = rows[places] == self.rows[start:stop]
        kept = start + np.flatnonzero(is_among)
        return Violations(
            self.rule, places[is_among], self.places[kept], self.found, self.strengths[kept]
        )
