"""The default representation: evidence that means the same in any column of any table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.grouping.dependencies import Dependency
from cellsift.profile.content import Content
from cellsift.profile.keys import KEY_FEATURES, Key
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.representation.relations import conflicts, repeats
from cellsift.representation.relations.agreement import Agreement
from cellsift.representation.relations.repeats import Repeats
from cellsift.representation.relations.tally import Tally, count
from cellsift.representation.signals import VALUE_FEATURES
from cellsift.representation.value_evidence import ValueEvidence
from cellsift.support.arrays import Floats, Hashes
from cellsift.support.threads import in_threads

_CONTENTS = {
    "times": (Content.DATE, Content.YEAR),
    "amounts": (Content.MONEY, Content.COUNT, Content.MEASURE),
    "coordinates": (Content.LATITUDE, Content.LONGITUDE),
    "ids": (Content.ID,),
    "codes": (Content.CODE, Content.CHECKED_CODE, Content.PHONE, Content.POSTCODE),
    "addresses": (Content.EMAIL, Content.URL),
    "categories": (
        Content.CATEGORY,
        Content.COUNTRY,
        Content.REGION,
        Content.CURRENCY,
        Content.LANGUAGE,
    ),
    "names": (Content.NAME,),
    "prose": (Content.PROSE,),
}
SOURCE_FEATURES = ("source_effect", "reports_once", "reported_columns")
COLUMN_FEATURES = (
    *(f"mean_{name}" for name in VALUE_FEATURES),
    *("log_rows", "log_distinct", "best_lift", "dependents"),
    *SOURCE_FEATURES,
    *KEY_FEATURES,
    *(f"holds_{name}" for name in _CONTENTS),
)


@dataclass(frozen=True, eq=False)
class Peers:
    """What the rows of one whole table say about each other."""

    agreements: tuple[Agreement, ...]
    repeats: tuple[Repeats, ...]
    is_new: bool
    """Whether this is another table than the one that the reference was drawn from."""

    @cached_property
    def first_agreements(self) -> dict[int, Agreement]:
        """For each dependent column, its best dependency's."""
        return {each.dependency.column: each for each in reversed(self.agreements)}


class Evidence:
    """Statistics of the reference rows. Columns are known by position throughout."""

    def __init__(
        self, profile: TableProfile, dependencies: Sequence[Dependency], keys: Sequence[Key]
    ) -> None:
        self.profile, self.reference = profile, profile.cells
        self.dependencies, self.keys = dependencies, keys
        columns = [Column(each.cells, each) for each in profile.columns]
        self.by_column = [ValueEvidence(column) for column in columns]
        self.column_features = self._describe(columns)
        """Columns by `COLUMN_FEATURES`."""
        self._columns: list[Column] | None = columns
        self._stored: tuple[list[Tally], list[Hashes]] | None = None

    @property
    def tallied(self) -> tuple[Dependency, ...]:
        """What must be counted over a whole table before any part of it is measured."""
        return (*self.dependencies, *(Dependency((k.column,), k.column) for k in self.keys))

    def own_peers(self, cells: pl.DataFrame) -> Peers:
        """For the table that the reference was drawn from."""

        def survey(dependency: Dependency) -> Agreement:
            return Agreement(dependency, count(dependency, cells))

        def repeated(key: Key) -> Repeats:
            tally = count(Dependency((key.column,), key.column), cells)
            return Repeats(key, tally, repeats.rightful_rows(key, cells))

        agreements = tuple(in_threads(survey, self.dependencies, cells.height))
        return Peers(agreements, tuple(in_threads(repeated, self.keys, cells.height)), False)

    def new_peers(self, tallies: Sequence[Tally]) -> Peers:
        """For another table, from its tally of each of `tallied`."""
        if self._stored is None:
            self._stored = (
                [count(dependency, self.reference) for dependency in self.dependencies],
                [repeats.rightful_rows(key, self.reference) for key in self.keys],
            )
        stored, rightful = self._stored
        agreements = [
            Agreement(dependency, tally.merged(known))
            for dependency, tally, known in zip(self.dependencies, tallies, stored, strict=False)
        ]
        repeated = map(Repeats, self.keys, tallies[len(stored) :], rightful)
        return Peers(tuple(agreements), tuple(repeated), True)

    def measure(self, cells: pl.DataFrame, peers: Peers) -> list[Column]:
        """The evidence on some rows of the table that `peers` describes."""
        if cells is self.reference and self._columns and not peers.is_new:
            columns, self._columns = self._columns, None
        else:
            columns = list(map(Column, cells, self.profile.columns))
            for column, values in zip(columns, self.by_column, strict=True):
                values.measure(column, peers.is_new)
        conflicts.measure(peers.agreements, columns)
        for repeated in peers.repeats:
            repeated.measure(cells, columns)
        return columns

    def _describe(self, columns: list[Column]) -> Floats:
        named = {name: np.zeros(len(columns)) for name in COLUMN_FEATURES[len(VALUE_FEATURES) :]}
        named["log_rows"][:] = np.log(min(self.reference.height, 5000))
        named["log_distinct"][:] = [np.log(min(len(column.texts), 5000)) for column in columns]
        sourced = [each for each in self.dependencies if each.source is not None]
        for each in self.dependencies:
            named["best_lift"][each.column] = max(named["best_lift"][each.column], each.worth)
            named["dependents"][list(each.keys)] += 1
        named["dependents"] = np.log1p(named["dependents"])
        for each in sourced:
            alike = sum((other.keys, other.source) == (each.keys, each.source) for other in sourced)
            named["source_effect"][each.column] = each.source_effect**0.5
            named["reports_once"][each.column] = each.reports_once
            named["reported_columns"][each.column] = min(alike, 3)
        for key in self.keys:
            for name, feature in zip(KEY_FEATURES, key.features, strict=True):
                named[name][key.column] = feature
        for name, contents in _CONTENTS.items():
            named[f"holds_{name}"][:] = [each.content in contents for each in self.profile.columns]
        means = [each.means for each in self.by_column]
        return np.column_stack([means, *named.values()]).astype(np.float32)
