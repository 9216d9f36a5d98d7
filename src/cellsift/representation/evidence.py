"""The default representation: evidence that means the same in any column of any table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.grouping.dependencies import Dependency
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.representation.profile import Profile
from cellsift.representation.relations import (
    arithmetic,
    conflicts,
    order,
    quotes,
    repeats,
    trends,
)
from cellsift.representation.relations.agreement import Agreement
from cellsift.representation.relations.repeats import Repeats
from cellsift.representation.relations.tally import Tally, count
from cellsift.representation.signals import VALUE_FEATURES
from cellsift.support.arrays import Floats, Hashes
from cellsift.support.threads import in_threads

CONTEXT_FEATURES = (
    *conflicts.FEATURES,
    *arithmetic.FEATURES,
    *order.FEATURES,
    *trends.FEATURES,
    *quotes.FEATURES,
    *repeats.FEATURES,
)
SOURCE_FEATURES = ("source_effect", "reports_once", "reported_columns")
COLUMN_FEATURES = (
    *(f"mean_{name}" for name in VALUE_FEATURES),
    *("log_rows", "log_distinct", "best_lift", "dependents"),
    *SOURCE_FEATURES,
    *repeats.COLUMN_FEATURES,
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
        self,
        profile: TableProfile,
        related: Mapping[int, tuple[int, ...]],
        *,
        use_dependencies: bool = True,
        unique_shares: Mapping[int, float] | None = None,
    ) -> None:
        self.profile, self.reference, headers = profile, profile.cells, profile.headers
        columns = [Column(each.cells, each) for each in profile.columns]
        self.profiles = [Profile(column) for column in columns]
        self.dependencies = profile.dependencies if use_dependencies else ()
        self.formulas = arithmetic.find_formulas(columns)
        self.orders = order.find_orders(columns)
        self.trends = trends.find_trends(columns, related)
        self.quotes = quotes.find_quotes(columns)
        keys = []
        for at, column in enumerate(columns):
            share = (unique_shares or {}).get(at) or repeats.unique_share(column.cells)
            rows = profile.table_rows
            keys.append(repeats.describe_key(at, column, headers[at], share, rows))
        self.keys = tuple(key for key in keys if key)
        self.column_features = self._describe(columns)
        """Columns by `COLUMN_FEATURES`."""
        self.partners = self._partners()
        """For each column, those whose errors would make its cells look wrong."""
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

        def repeated(key: repeats.Key) -> Repeats:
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
            for column, profile in zip(columns, self.profiles, strict=True):
                profile.measure(column, peers.is_new)
        conflicts.measure(peers.agreements, columns)
        arithmetic.measure(self.formulas, columns)
        order.measure(self.orders, columns)
        trends.measure(self.trends, columns)
        quotes.measure(self.quotes, columns)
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
            for name, feature in zip(repeats.COLUMN_FEATURES, key.features, strict=True):
                named[name][key.column] = feature
        means = [profile.means for profile in self.profiles]
        return np.column_stack([means, *named.values()]).astype(np.float32)

    def _partners(self) -> list[list[int]]:
        links = [(key, each.column) for each in self.dependencies for key in each.keys]
        links += [(operand, each.column) for each in self.formulas for operand in each.operands]
        links += [(each.lesser, each.greater) for each in self.orders]
        links += [(each.guide, each.column) for each in self.trends]
        links += [(each.part, each.whole) for each in self.quotes]
        partners: list[set[int]] = [set() for _ in self.profiles]
        for one, other in links:
            partners[one].add(other)
            partners[other].add(one)
        return [sorted(each) for each in partners]
