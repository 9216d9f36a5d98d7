"""A condition in SQL that each row must meet. It can read the row's cells and nothing else."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from cellsift.errors import UsageError
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC
from cellsift.profile.distinct import Distinct
from cellsift.rules.fields import Fields
from cellsift.rules.kinds.base import StatedRule, breaks_in, is_filled, quote_all
from cellsift.rules.kinds.reading import days_of, numbers_of
from cellsift.support.unknown import unknown_name

Reading = Literal["date", "number", "text"]

_QUOTED = re.compile(r"""'[^'\\]*'|"[^"\\]*["]""")
_QUERY = re.compile(r"(?i)\bselect\b|\(\s*(from|with|values|table)\b")
_FILE_READER = re.compile(r"(?i)read_(csv|ipc|json|parquet)")
_OTHER_ROWS = re.compile(
    r"(?i)\)\s*over\b|\b(array_agg|avg|corr|count|covar\w*|first|last|max|median|min|quantile\w*"
    r"|stddev\w*|sum|variance|var_\w+)\s*\("
)
_COMMENT = re.compile(r"--|/\*|;")
_NAME = r'("[^"]+"|\w+)'
_DIFFERENCE = re.compile(
    rf"{_NAME}\s*-\s*{_NAME}[\s)]*(?:[<>=!]+|(?i:between))\s*-?\d"
    rf"|\d\s*[<>=!]+[\s(]*(?i:abs\()?{_NAME}\s*-\s*{_NAME}"
)
_DIGITS = 12
"""The decimals that exact arithmetic keeps."""
_MILLISECONDS = 86_400_000


class Expression(StatedRule):
    kind = "expression"
    error_kind = "conflict"

    @staticmethod
    def checked(fields: Fields) -> dict[str, Any]:
        holds = fields.required("holds", '"shipped >= ordered"', str)
        # Polars would open a file as it parses a subquery, so none may reach the parser.
        bare = _QUOTED.sub("''", holds)
        if _FILE_READER.search(holds) or _QUERY.search(bare):
            raise UsageError(
                "'holds' has a subquery, but it may read only the row's own cells. "
                "For another table, state a rule of the kind 'references'."
            )
        if _COMMENT.search(bare):
            raise UsageError("'holds' must be one condition, with no ';' and no comment.")
        try:
            condition = pl.sql_expr(holds)
        except pl.exceptions.PolarsError as error:
            raise _unusable(error) from error
        if not condition.meta.root_names():
            raise UsageError(
                "'holds' names no column. Put a name with spaces in double quotes; single ones "
                "are for text."
            )
        if _OTHER_ROWS.search(bare):
            raise UsageError("'holds' looks at other rows, but must judge each row alone.")
        return {"holds": holds}

    def prepare(self) -> None:
        for name in self._names:
            if name not in self.profile.headers:
                raise unknown_name("column", name, self.profile.headers)
        dated = {name for name, reading in self._readings.items() if reading == "date"}
        for found in _DIFFERENCE.finditer(self.given["holds"]):
            if {name.strip('"') for name in found.groups() if name} <= dated:
                raise UsageError(
                    "'holds' compares the time between two dates with a bare number. "
                    "Give its unit, as in INTERVAL '30 days'."
                )

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(name for name in self._names if name != self.column.name)

    def sentence(self) -> str:
        return " ".join(self.given["holds"].split())

    def breaks(self, cells: pl.DataFrame) -> pl.DataFrame:
        typed = self._typed(cells, self._readings)
        try:
            fails = self._fails(typed)
        except pl.exceptions.PolarsError as error:
            raise UsageError(f"The rule {self.sentence()!r}: {_unusable(error)}") from error
        rows = np.flatnonzero(fails & is_filled(cells.to_series(self.column.at)))
        rows = rows[~self._holds_exactly(typed[rows])]
        phrases = [
            pl.lit(f"{name} ") + quote_all(cells.to_series(self._column(name).at).gather(rows))
            for name in self._names
        ]
        reason = pl.lit(f"your rule {self.sentence()} fails for ")
        return breaks_in(rows, pl.select(reason=reason + pl.concat_str(phrases, separator=", ")))

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(pl.sql_expr(self.given["holds"]).meta.root_names()))

    @cached_property
    def _readings(self) -> dict[str, Reading]:
        """A code of digits, such as a postcode, is text unless the condition needs a number."""
        columns, failure = [self._column(name) for name in self._names], None
        for numbers in (
            [column for column in columns if column.content in NUMERIC],
            [column for column in columns if column.is_quantity or not column.real_rows],
            [],
        ):
            readings: dict[str, Reading] = {
                each.name: "date" if each.date_style else "number" if each in numbers else "text"
                for each in columns
            }
            try:
                self._fails(self._typed(self.profile.cells.head(50), readings))
            except pl.exceptions.PolarsError as error:
                failure = failure or error
            else:
                return readings
        raise _unusable(failure)

    def _column(self, name: str) -> ColumnProfile:
        return self.profile.columns[self.profile.headers.index(name)]

    def _typed(self, cells: pl.DataFrame, readings: Mapping[str, Reading]) -> pl.DataFrame:
        columns = map(self._column, readings)
        return pl.DataFrame(
            [_read(cells.to_series(each.at), each, readings[each.name]) for each in columns]
        )

    def _fails(self, typed: pl.DataFrame) -> np.ndarray:
        """A condition that comes out null, as on an empty cell, does not fail."""
        holds = typed.sql(f"SELECT ({self.given['holds']}) AS holds FROM self")["holds"]
        if holds.dtype not in (pl.Boolean, pl.Null) or len(holds) != typed.height:
            raise UsageError(
                "'holds' must be true or false for each row alone, as in \"total > 0\"."
            )
        return ~holds.cast(pl.Boolean).fill_null(True).to_numpy()

    def _holds_exactly(self, typed: pl.DataFrame) -> np.ndarray:
        """In decimal arithmetic, where 0.1 + 0.2 is 0.3."""
        exact = pl.col(pl.Float64).cast(pl.String).cast(pl.Decimal(38, _DIGITS), strict=False)
        try:
            decimals = typed.with_columns(exact)
            fits = decimals.null_count().equals(typed.null_count())
            return ~self._fails(decimals) & fits
        except pl.exceptions.PolarsError:
            return np.zeros(typed.height, np.bool_)


def _read(cells: pl.Series, column: ColumnProfile, reading: Reading) -> pl.Series:
    """An empty cell is null, and so is one that is not the number or date that it should be."""
    if reading == "text":
        return cells.alias(column.name).set(pl.Series(~is_filled(cells)), None)
    distinct = Distinct(cells)
    read = (days_of if reading == "date" else numbers_of)(distinct.values, column)
    numbers = pl.Series(column.name, read, pl.Float64, nan_to_null=True).gather(distinct.codes)
    if reading == "number":
        return numbers
    return (numbers * _MILLISECONDS).round().cast(pl.Int64).cast(pl.Datetime("ms"))


def _unusable(error: Exception | None) -> UsageError:
    cause = str(error).splitlines()[0].removeprefix("sql parser error: ").rstrip(".")
    return UsageError(f"'holds' cannot be worked out: {cause}. Mend the SQL.")
