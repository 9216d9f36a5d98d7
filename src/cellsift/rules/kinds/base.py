"""What every stated rule can do."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import polars as pl

from cellsift.checks.rule import Rule
from cellsift.profile.distinct import Distinct
from cellsift.profile.table import TableProfile
from cellsift.rules.fields import Fields
from cellsift.support.arrays import Mask
from cellsift.support.wording import quote

BREAK_SCHEMA = pl.Schema({"row": pl.Int64, "reason": pl.String, "expected": pl.String})


@dataclass(frozen=True, eq=False)
class StatedRule(Rule):
    takes_keys: ClassVar[bool] = False
    takes_repairs: ClassVar[bool] = True
    """Whether it can tell that a suggestion for a cell that breaks it would obey it."""

    profile: TableProfile
    key_names: tuple[str, ...]
    given: Mapping[str, Any]
    """What `checked` returned."""

    @staticmethod
    def checked(fields: Fields) -> dict[str, Any]:
        """Its own fields of a `[[rule]]`, as JSON data."""
        return {}

    def prepare(self) -> None:
        """Raise now if the rule does not suit the table."""

    @abstractmethod
    def breaks(self, cells: pl.DataFrame) -> pl.DataFrame:
        """The rows that break it, in `BREAK_SCHEMA`. `cells` are in the profile's order."""

    @property
    def keys(self) -> tuple[str, ...]:
        return self.key_names

    def parameters(self) -> dict[str, Any]:
        return dict(self.given)


class StatedValueRule(StatedRule):
    """Judges each distinct value once. An empty one never breaks it."""

    @abstractmethod
    def obeys(self, values: pl.Series) -> Mask: ...

    def expected(self, values: pl.Series) -> list[str | None]:
        """For values that break it."""
        return [None] * len(values)

    def breaks(self, cells: pl.DataFrame) -> pl.DataFrame:
        column = Distinct(cells.to_series(self.column.at))
        broken = is_filled(column.values) & ~self.obeys(column.values)
        values = column.values.filter(broken)
        said = pl.select(
            reason=quote_all(values) + pl.lit(f" breaks your rule that {self.sentence()}"),
            expected=pl.Series(self.expected(values), dtype=pl.String),
        )
        rows = np.flatnonzero(broken[column.codes])
        return breaks_in(rows, said[(np.cumsum(broken) - 1)[column.codes[rows]]])


def breaks_in(rows: np.ndarray, said: pl.DataFrame) -> pl.DataFrame:
    """`said` has the reason, and perhaps the expected value, of each of the rows."""
    if not len(rows):
        return BREAK_SCHEMA.to_frame()
    found = said.with_columns(row=pl.Series(rows, dtype=pl.Int64))
    return pl.concat([BREAK_SCHEMA.to_frame(), found], how="diagonal")


def is_filled(texts: pl.Series) -> Mask:
    return (texts.str.strip_chars() != "").to_numpy()


def quote_all(texts: pl.Series) -> pl.Expr:
    """`quote` of each text. Short, plain ones need no more than the marks."""
    odd = texts.filter(~texts.str.contains("^[ -~]{0,30}$")).unique().to_list()
    marked = pl.lit("'") + pl.lit(texts) + pl.lit("'")
    return pl.lit(texts).replace_strict(odd, [*map(quote, odd)], default=marked) if odd else marked
