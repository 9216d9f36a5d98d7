"""One column of one batch as plain, bounded data that can be saved, compared and merged."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.values.garbling import is_garbled
from cellsift.values.shapes import patterns_of

LEVELS = np.linspace(0, 1, 41)
"""The shares at which `quantiles` are kept."""
MOST_VALUES = 100

_MOST_FORMS = 30
_MOST_SYMBOLS = 50
_LONGEST_TEXT = 60
_SYMBOL = re.compile("[^aY9 ]")


@dataclass(frozen=True)
class ColumnSummary:
    rows: int
    real: int
    """Rows that are neither blank nor a null marker."""
    marks: dict[str, int]
    """How many rows have each trait: "empty", "garbled", "negative" and so on."""
    values: dict[str, int]
    """The commonest real values, the commonest first."""
    forms: dict[str, int]
    symbols: dict[str, int]
    """For each character that is no letter or digit, how many different values hold it."""
    examples: dict[str, str]
    """A value for each mark, form and symbol."""
    sums: dict[str, list[float]]
    """For each measure, its count, sum and sum of squares."""
    quantiles: list[float]
    """Of the numbers, or of the dates in days; empty if there are none."""

    def count(self, mark: str) -> int:
        return self.marks.get(mark, 0)

    def moments(self, measure: str) -> tuple[float, float, float]:
        """Count, mean and standard deviation."""
        count, total, squares = self.sums.get(measure, (0, 0, 0))
        if not count:
            return 0, np.nan, np.nan
        return count, total / count, max(squares / count - (total / count) ** 2, 0) ** 0.5

    def quantile(self, level: float) -> float:
        return float(np.interp(level, LEVELS, self.quantiles)) if self.quantiles else np.nan

    @staticmethod
    def merged(parts: Sequence["ColumnSummary"]) -> "ColumnSummary":
        """Of all the parts' rows. Counts and sums are exact, the rest is close."""
        marks = _commonest((part.marks for part in parts), None)
        forms = _commonest((part.forms for part in parts), _MOST_FORMS)
        symbols = _commonest((part.symbols for part in parts), _MOST_SYMBOLS)
        examples = ChainMap(*(part.examples for part in parts))
        return ColumnSummary(
            sum(part.rows for part in parts),
            sum(part.real for part in parts),
            marks,
            _commonest((part.values for part in parts), MOST_VALUES),
            forms,
            symbols,
            {name: examples[name] for name in (*marks, *forms, *symbols)},
            {
                name: np.sum([part.sums.get(name, [0, 0, 0]) for part in parts], axis=0).tolist()
                for name in ChainMap(*(part.sums for part in parts))
            },
            _merged_quantiles([part for part in parts if part.quantiles]),
        )

    @staticmethod
    def from_plain(data: dict[str, Any]) -> "ColumnSummary":
        marks, values, forms, symbols = (
            {name: int(count) for name, count in dict(data[tally]).items()}
            for tally in ("marks", "values", "forms", "symbols")
        )
        summary = ColumnSummary(
            int(data["rows"]),
            int(data["real"]),
            marks,
            values,
            forms,
            symbols,
            {name: str(text) for name, text in dict(data["examples"]).items()},
            {k: [float(a), float(b), float(c)] for k, (a, b, c) in dict(data["sums"]).items()},
            [*map(float, data["quantiles"])],
        )
        counts = [summary.real, *summary.marks.values(), *summary.values.values()]
        if len(summary.quantiles) not in (0, len(LEVELS)) or min(counts) < 0:
            raise ValueError("not a column's summary")
        return summary


def summarise_column(
    parts: Sequence[pl.Series], reference: ColumnProfile | None = None
) -> list[ColumnSummary]:
    """A summary of each part, with numbers and dates read as `reference` writes them."""
    column = ColumnProfile(parts[0].name, 0, pl.concat(parts).alias(""))
    traits = _Traits(column, reference or column)
    ends = np.cumsum([len(part) for part in parts])[:-1]
    return [
        traits.summary(*np.unique(codes, return_counts=True))
        for codes in np.split(column.codes, ends)
    ]


class _Traits:
    """Of each distinct value, so that a value which many batches hold is read once."""

    def __init__(self, column: ColumnProfile, reference: ColumnProfile) -> None:
        self._real = real = column.is_real
        self._texts = np.array(column.values.str.head(_LONGEST_TEXT).to_list(), object)
        self._numbers = numbers = np.full(len(real), np.nan)
        if reference.content in NUMERIC:
            numbers[real] = reference.read(column.texts)[real]
        is_date = reference.content is Content.DATE
        marks = {name: mask & real for name, mask in _text_marks(column.values).items()}
        marks |= {"marker": column.is_placeholder, "empty": ~real & ~column.is_placeholder}
        if reference.content in NUMERIC:
            marks |= {"readable": np.isfinite(numbers), "unreadable": real & np.isnan(numbers)}
        self._measures = {"length": np.where(real, np.log(column.texts.lengths.clip(1)), np.nan)}
        if is_date:
            turn = 2 * np.pi * numbers
            self._measures |= {"clock_x": np.cos(turn), "clock_y": np.sin(turn)}
        elif reference.content in NUMERIC:
            marks |= {"negative": numbers < 0, "zero": numbers == 0}
            marks["fraction"] = abs(numbers - np.rint(numbers)) > 0
            self._measures["size"] = np.log(np.where(numbers == 0, np.nan, abs(numbers)))
        self._mark_names, self._marks = [*marks], np.array([*marks.values()])
        forms = _forms(column.texts.clipped, is_date, reference.content in NUMERIC)
        self._form_names, self._form_codes = np.unique(forms, return_inverse=True)

    def summary(self, places: Ints, counts: Ints) -> ColumnSummary:
        order = np.argsort(-counts, kind="stable")
        places, counts = places[order], counts[order]
        held = self._marks[:, places]
        marks, examples = {}, {}
        for name, count, first in zip(
            self._mark_names, (held @ counts).tolist(), held.argmax(axis=1), strict=True
        ):
            if count:
                marks[name], examples[name] = count, self._texts[places[first]]
        rows, real = int(counts.sum()), self._real[places]
        places, counts = places[real], counts[real]
        codes, firsts, among = np.unique(
            self._form_codes[places], return_index=True, return_inverse=True
        )
        totals, forms = np.bincount(among, counts), {}
        for at in np.argsort(-totals, kind="stable")[:_MOST_FORMS]:
            form = str(self._form_names[codes[at]])
            forms[form], examples[form] = int(totals[at]), self._texts[places[firsts[at]]]
        holders: Counter[str] = Counter()
        for code, first, count in zip(codes, firsts, np.bincount(among).tolist(), strict=True):
            for symbol in dict.fromkeys(_SYMBOL.findall(self._form_names[code])):
                holders[symbol] += count
                examples.setdefault(symbol, self._texts[places[first]])
        symbols = dict(holders.most_common(_MOST_SYMBOLS))
        examples = {name: examples[name] for name in (*marks, *forms, *symbols)}
        values: dict[str, int] = {}
        for text, count in zip(self._texts[places[:MOST_VALUES]], counts.tolist(), strict=False):
            values.setdefault(text, count)
        sums = {name: _sums(each[places], counts) for name, each in self._measures.items()}
        quantiles = _quantiles(self._numbers[places], counts)
        return ColumnSummary(
            rows, int(counts.sum()), marks, values, forms, symbols, examples, sums, quantiles
        )


def _text_marks(values: pl.Series) -> dict[str, Mask]:
    text = pl.col("text")
    upper, lower = text.str.contains(r"\p{Lu}"), text.str.contains(r"\p{Ll}")
    marks = values.to_frame("text").select(
        garbled=is_garbled(text),
        upper=upper & ~lower,
        lower=lower & ~upper,
        mixed=upper & lower,
        padded=text.str.contains(r"^\s|\s$"),
        point_zero=text.str.contains(r"\d\.0+$"),
        leading_zero=text.str.contains(r"^0\d+$"),
    )
    return {each.name: each.to_numpy() for each in marks}


def _forms(values: pl.Series, is_date: bool, is_numeric: bool) -> np.ndarray:
    """Coarser than a shape, as case, length, sign and decimals count apart: "$9", "Y-9-9"."""
    forms = pl.Series(patterns_of(values.to_list()), dtype=pl.String)
    forms = forms.str.replace_all("[Aa]+( [Aa]+)*", "a")
    if is_date:
        forms = forms.str.replace_all(r"\b9999\b", "Y")
    elif is_numeric:
        forms = forms.str.replace("^[-−]", "").str.replace(r"9*([.,' ]?9+)+(a[-+]?9+)?", "9")
    return forms.str.replace_all("9+", "9").str.head(_LONGEST_TEXT // 2).to_numpy().astype(str)


def _sums(measures: Floats, counts: Ints) -> list[float]:
    known = np.isfinite(measures)
    measures, counts = measures[known], counts[known]
    return [float(counts.sum()), float(counts @ measures), float(counts @ measures**2)]


def _quantiles(numbers: Floats, weights: Ints | Floats) -> list[float]:
    order = np.argsort(numbers)[: np.isfinite(numbers).sum()]
    if not len(order):
        return []
    reached = np.cumsum(weights[order])
    return numbers[order][np.searchsorted(reached, LEVELS * reached[-1])].tolist()


def _merged_quantiles(parts: Sequence[ColumnSummary]) -> list[float]:
    if len(parts) < 2:
        return parts[0].quantiles if parts else []
    # The least and the greatest each stand for half as many rows as a point between them.
    spans = np.convolve(np.diff(LEVELS), [0.5, 0.5])
    weights = [spans * each.count("readable") for each in parts]
    return _quantiles(np.concatenate([each.quantiles for each in parts]), np.concatenate(weights))


def _commonest(tallies: Iterable[dict[str, int]], most: int | None) -> dict[str, int]:
    total: Counter[str] = Counter()
    for tally in tallies:
        total.update(tally)
    return dict(total.most_common(most))
