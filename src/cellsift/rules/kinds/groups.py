"""Stated rules on the rows that share a key.

They judge any part of a table by a tally of the whole, so a Spark partition is judged alike.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.errors import UsageError
from cellsift.grouping.dependencies import Dependency
from cellsift.representation.relations.tally import REST, Tally, key_hashes
from cellsift.rules.kinds.base import StatedRule, breaks_in, is_filled, quote_all
from cellsift.support.hashing import hash_texts
from cellsift.support.wording import listed


@dataclass(frozen=True, eq=False)
class GroupRule(StatedRule):
    takes_keys = True

    tally: Tally | None = None
    """Of `dependency`, over the whole table that is being judged."""

    @property
    @abstractmethod
    def dependency(self) -> Dependency: ...

    @abstractmethod
    def _broken_groups(self, entries: pl.DataFrame) -> pl.DataFrame:
        """A row for each `key` that breaks the rule, from the tally's key, value and rows."""

    @cached_property
    def _groups(self) -> pl.DataFrame:
        assert self.tally is not None
        entries = {"key": self.tally.keys, "value": self.tally.values, "rows": self.tally.rows}
        return self._broken_groups(pl.DataFrame(entries).filter(is_filled(self.tally.values)))

    def _in_broken_groups(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Each such row's position and value, its key in words, and what is known of its group."""
        dependency, headers = self.dependency, self.profile.headers
        keys = key_hashes(dependency, lambda at: hash_texts(cells.to_series(at)))
        rows = pl.DataFrame({"key": keys}).with_row_index("row").join(self._groups, "key")
        some = [cells.to_series(at).gather(rows["row"]) for at in range(cells.width)]
        phrases = [pl.lit(f"{headers[at]} ") + quote_all(some[at]) for at in dependency.keys]
        filled = np.all([is_filled(some[at]) for at in (*dependency.keys, dependency.column)], 0)
        return rows.with_columns(
            value=some[dependency.column], phrase=pl.concat_str(phrases, separator=" and ")
        ).filter(filled)

    def _positions(self) -> tuple[int, ...]:
        return tuple(self.profile.headers.index(name) for name in self.keys)


class Unique(GroupRule):
    """With keys, the column is unique among the rows that share them."""

    kind = "unique"
    error_kind = "duplicate"
    takes_repairs = False

    @property
    def dependency(self) -> Dependency:
        return Dependency((self.column.at, *self._positions()), self.column.at)

    def sentence(self) -> str:
        return f"no two rows have the same {listed([self.column.name, *self.keys])}"

    def breaks(self, cells: pl.DataFrame) -> pl.DataFrame:
        rows = self._in_broken_groups(cells)
        reason = pl.format("{} rows have {}", "rows", "phrase")
        rule = pl.lit(f", against your rule that {self.sentence()}")
        return breaks_in(rows["row"].to_numpy(), rows.select(reason=reason + rule))

    def _broken_groups(self, entries: pl.DataFrame) -> pl.DataFrame:
        return entries.filter(pl.col("rows") > 1).select("key", "rows")


class Determines(GroupRule):
    """The value that most rows of a group hold stands. In a tie, none does."""

    kind = "determines"
    error_kind = "conflict"

    @property
    def dependency(self) -> Dependency:
        return Dependency(self._positions(), self.column.at)

    def prepare(self) -> None:
        if not self.keys:
            raise UsageError("""'keys' is missing. Add a line such as keys = ["zip"].""")

    def sentence(self) -> str:
        return f"rows with the same {listed(self.keys)} have the same {self.column.name}"

    def breaks(self, cells: pl.DataFrame) -> pl.DataFrame:
        rows = self._in_broken_groups(cells).filter(pl.col("value").ne_missing(pl.col("leader")))
        name = pl.lit(self.column.name)
        led = pl.format(
            "{} rows with {} have {} {}", "most", "phrase", name, quote_all(rows["leader"])
        )
        tied = pl.format("the rows with {} differ in {}", "phrase", name)
        reason = pl.coalesce(led, tied) + pl.lit(f", and your rule is that {self.sentence()}")
        return breaks_in(rows["row"].to_numpy(), rows.select(reason=reason, expected="leader"))

    def _broken_groups(self, entries: pl.DataFrame) -> pl.DataFrame:
        entries = entries.filter(pl.col("key").is_duplicated() & (pl.col("value") != REST))
        leading = entries.filter(pl.col("rows") == pl.col("rows").max().over("key"))
        return leading.group_by("key").agg(
            leader=pl.when(pl.len() == 1).then(pl.col("value").first()), most=pl.col("rows").first()
        )
