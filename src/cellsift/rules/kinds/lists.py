"""A cell must be one of a list of values: the rule's own, or the keys of another table."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from cellsift.errors import UsageError
from cellsift.rules.fields import Fields
from cellsift.rules.kinds.base import StatedValueRule
from cellsift.support.arrays import Mask
from cellsift.support.wording import quoted
from cellsift.values.numbers import read_numbers

_MOST_COMPARISONS = 5_000_000
_SLIP = 0.75
"""The likeness from which a word may be taken for a listed one that was mistyped."""


class Allowed(StatedValueRule):
    kind = "allowed"
    error_kind = "outlier"

    @staticmethod
    def checked(fields: Fields) -> dict[str, Any]:
        values = fields.required("values", '["open", "closed"]', list)
        if not values or any(isinstance(each, list | dict) for each in values):
            raise UsageError("'values' must list one or more texts or numbers.")
        return {"values": [each if isinstance(each, int | float) else str(each) for each in values]}

    def sentence(self) -> str:
        return f"{self.column.name} is one of {quoted(map(str, self.given['values']))}"

    def obeys(self, values: pl.Series) -> Mask:
        listed = values.is_in(self._texts.implode()).to_numpy()
        unquoted = [each for each in self.given["values"] if not isinstance(each, str)]
        if truths := [str(each).lower() for each in unquoted if isinstance(each, bool)]:
            listed = listed | values.str.to_lowercase().is_in(truths).to_numpy()
        if numbers := [each for each in unquoted if not isinstance(each, bool)]:
            listed = listed | np.isin(read_numbers(values, self.column.decimal_comma), numbers)
        return listed

    def expected(self, values: pl.Series) -> list[str | None]:
        """The one listed text that differs in case and spaces alone, or by a slip in a word."""
        texts = pl.DataFrame({"listed": self._texts, "plain": _plain(self._texts)})
        texts = texts.filter(pl.col("plain").is_unique())
        found = _plain(values).replace_strict(texts["plain"], texts["listed"], default=None)
        words = (found.is_null() & values.str.contains(r"^\D{4,}$")).arg_true()
        if 0 < len(words) * texts.height <= _MOST_COMPARISONS:
            from rapidfuzz.distance import OSA
            from rapidfuzz.process import cdist

            slips = _plain(values.gather(words)).to_list()
            near = cdist(slips, texts["plain"].to_list(), scorer=OSA.normalized_similarity) >= _SLIP
            alone = near.sum(axis=1) == 1
            found.scatter(words.filter(alone), texts["listed"].gather(near.argmax(axis=1)[alone]))
        return found.to_list()

    @cached_property
    def _texts(self) -> pl.Series:
        texts = [each for each in self.given["values"] if isinstance(each, str)]
        return pl.Series(texts, dtype=pl.String).unique(maintain_order=True)


class References(Allowed):
    kind = "references"

    @staticmethod
    def checked(fields: Fields) -> dict[str, Any]:
        """The reader of the file has put the table's keys in `values`."""
        return {
            "table": fields.required("table", '"airports.csv"', str),
            "key": fields.required("key", '"id"', str),
            "values": fields.names("values"),
        }

    def sentence(self) -> str:
        return f"{self.column.name} is listed under {self.given['key']} in {self.given['table']}"

    def obeys(self, values: pl.Series) -> Mask:
        return values.is_in(self._texts.implode()).to_numpy()


def _plain(texts: pl.Series) -> pl.Series:
    return texts.str.strip_chars().str.to_lowercase()
