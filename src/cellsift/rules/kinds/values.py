"""Stated rules on a cell's own text: that it is there, and its range, pattern or type."""

from datetime import UTC, date, datetime, timedelta
from math import inf, isnan
from typing import Any

import numpy as np
import polars as pl

from cellsift.errors import UsageError
from cellsift.profile.content import Content
from cellsift.rules.fields import Fields
from cellsift.rules.kinds.base import StatedRule, StatedValueRule, breaks_in, is_filled
from cellsift.rules.kinds.reading import days_of, numbers_of
from cellsift.support.arrays import Mask
from cellsift.support.unknown import unknown_name

_TYPES = {
    "integer": "a whole number",
    "number": "a number",
    "date": "a date",
    "boolean": "true or false",
    "email": "an email address",
    "url": "a URL",
    "phone": "a phone number",
    "postcode": "a postcode",
    "country": "a country",
    "region": "a region",
    "currency": "a currency",
    "language": "a language",
}
_TRUTHS = ("true", "false", "t", "f", "yes", "no", "y", "n", "1", "0")


class NotEmpty(StatedRule):
    kind = "not_empty"
    error_kind = "missing"

    def sentence(self) -> str:
        return f"{self.column.name} is never empty"

    def breaks(self, cells: pl.DataFrame) -> pl.DataFrame:
        rows = np.flatnonzero(~is_filled(cells.to_series(self.column.at)))
        reason = f"the cell breaks your rule that {self.sentence()}"
        return breaks_in(rows, pl.select(reason=pl.repeat(reason, len(rows))))


class Range(StatedValueRule):
    kind = "range"
    error_kind = "outlier"

    @staticmethod
    def checked(fields: Fields) -> dict[str, Any]:
        given = {
            end: fields.optional(end, float, int, date, datetime, str) for end in ("min", "max")
        }
        ends = {
            name: end.isoformat() if isinstance(end, date) else end
            for name, end in given.items()
            if end is not None
        }
        if not ends:
            fields.refuse_others()
            raise UsageError("It has neither 'min' nor 'max'. Add a line such as min = 0.")
        if len({isinstance(end, str) for end in ends.values()}) > 1:
            raise UsageError("'min' and 'max' must both be numbers, without quotes, or both dates.")
        low, high = _bounds(ends)
        if low > high:
            raise UsageError("'min' is above 'max', so no value could obey it. Swap them.")
        return ends

    def prepare(self) -> None:
        if self._is_dated != (self.column.date_style is not None) and self.column.is_quantity:
            example = "0" if self._is_dated else "2024-01-31"
            raise UsageError(
                f"The column holds {'numbers' if self._is_dated else 'dates'}, but its ends are "
                f"not. Write them as in min = {example}."
            )

    def sentence(self) -> str:
        low, high = self.given.get("min"), self.given.get("max")
        what = f"{self.column.name} is {'a date' if self._is_dated else 'a number'}"
        if low is None:
            return f"{what} up to {high}"
        return f"{what} from {low} {'up' if high is None else f'to {high}'}"

    def obeys(self, values: pl.Series) -> Mask:
        low, high = _bounds(self.given)
        numbers = (days_of if self._is_dated else numbers_of)(values, self.column)
        return (numbers >= low) & (numbers <= high)

    @property
    def _is_dated(self) -> bool:
        return any(isinstance(end, str) for end in self.given.values())


class Pattern(StatedValueRule):
    kind = "pattern"
    error_kind = "format"

    @staticmethod
    def checked(fields: Fields) -> dict[str, Any]:
        regex = fields.required("regex", "'[0-9]{5}'", str)
        try:
            for each in (regex, _whole(regex)):
                pl.Series([""]).str.contains(each)
        except pl.exceptions.PolarsError as error:
            causes = [line for line in str(error).splitlines() if line.startswith("error: ")]
            cause = (causes or str(error).splitlines())[0].removeprefix("error: ")
            raise UsageError(f"'regex' cannot be used: {cause}. Mend the pattern.") from error
        return {"regex": regex}

    def sentence(self) -> str:
        return f"{self.column.name} matches {self.given['regex']}"

    def obeys(self, values: pl.Series) -> Mask:
        return values.str.contains(_whole(self.given["regex"])).to_numpy()


class Type(StatedValueRule):
    kind = "type"
    error_kind = "format"

    @staticmethod
    def checked(fields: Fields) -> dict[str, Any]:
        if (name := fields.required("name", '"email"', str)) not in _TYPES:
            raise unknown_name("type", name, [*_TYPES])
        return {"name": name}

    def sentence(self) -> str:
        return f"{self.column.name} is {_TYPES[self.given['name']]}"

    def obeys(self, values: pl.Series) -> Mask:
        match self.given["name"]:
            case "date":
                return np.isfinite(days_of(values, self.column))
            case "boolean":
                return values.str.to_lowercase().is_in(_TRUTHS).to_numpy()
            case "number" | "integer" as name:
                # A unit or a limit is read with its number, but is no part of one.
                is_bare = ~values.str.contains(r"[\p{L}<>≤≥~&&[^eE]]|[eE]\s*$").to_numpy()
                numbers = numbers_of(values, self.column)
                is_whole = numbers == np.rint(numbers) if name == "integer" else True
                return is_bare & np.isfinite(numbers) & is_whole
            case name:
                from cellsift.profile.validity import is_valid

                return is_valid(Content(name), values)


def _whole(regex: str) -> str:
    return rf"\A(?:{regex})\z"


def _bounds(ends: Any) -> tuple[float, float]:
    return _number(ends.get("min", -inf), False), _number(ends.get("max", inf), True)


def _number(end: float | str, is_last: bool) -> float:
    """A date counts in days, and the last day counts whole."""
    try:
        if not isinstance(end, str):
            if isnan(end):
                raise ValueError
            return end
        moment = datetime.fromisoformat(end)
    except ValueError:
        raise UsageError(
            f"{end!r} is neither a number nor a date. Write it as in 100 or 2024-01-31, unquoted."
        ) from None
    since = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)
    rest = timedelta(1, milliseconds=-1) if is_last and ":" not in end else timedelta()
    return (since + rest) / timedelta(1)
