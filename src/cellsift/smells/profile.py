"""What the checks know about a table: each column's values and shapes, counted once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from cellsift.smells.smell import EXAMPLES
from cellsift.support.arrays import Mask
from cellsift.values.garbling import is_garbled
from cellsift.values.nulls import is_placeholder

SAMPLE_ROWS = 10_000
# A wide table gets fewer rows, so that its width does not multiply the work.
_SAMPLE_CELLS = 300_000
_FEWEST_SAMPLE_ROWS = 500
_LONGEST_VALUE = 2_000

_DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"999999999")


def shapes_of(values: list[str]) -> list[str]:
    """Each value with every digit as 9: "12 kg" gives "99 kg"."""
    # One pass over all the text is several times faster than a call for each value.
    shapes = "\0".join(values).encode().translate(_DIGITS_TO_NINES).decode().split("\0")
    if len(shapes) == len(values):
        return shapes
    return [value.encode().translate(_DIGITS_TO_NINES).decode() for value in values]


@dataclass(eq=False)
class Column:
    name: str
    series: pl.Series
    """Every row, under a name that Polars cannot take for a pattern."""
    cells: list[str]
    """The sampled rows' text, cut short where it is very long."""
    counts: dict[str, int]
    """Cells for each real value: neither blank nor a placeholder."""
    placeholders: dict[str, int]
    garbled: list[str]

    @cached_property
    def filled(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def present(self) -> Mask:
        """For each sampled row, whether it has a real value."""
        return np.fromiter(map(self.counts.__contains__, self.cells), bool, len(self.cells))

    @cached_property
    def text(self) -> str:
        """The distinct values, each between NULs, for searches that rule a smell out at once."""
        return "\0" + "\0".join(self.counts) + "\0"

    @cached_property
    def by_shape(self) -> dict[str, list[str]]:
        values = list(self.counts)
        groups: dict[str, list[str]] = {}
        for shape, value in zip(shapes_of(values), values, strict=True):
            groups.setdefault(shape, []).append(value)
        return groups

    def count(self, values: Iterable[str]) -> int:
        return sum(map(self.counts.__getitem__, values))

    def widespread(self, count: int) -> bool:
        """Whether so many cells are a trait of the column, rather than a slip or two."""
        return count >= max(1, min(5, 0.02 * len(self.cells)))

    def few(self, count: int) -> bool:
        return count <= 5 and count < 0.05 * len(self.cells)

    def commonest(self, values: Iterable[str]) -> list[str]:
        return sorted(values, key=self.counts.__getitem__, reverse=True)[:EXAMPLES]


@dataclass(frozen=True, eq=False)
class Profile:
    cells: pl.DataFrame
    """The whole table, its columns named by position."""
    columns: list[Column]
    """Counted on every row, or on a sample."""
    counted_rows: int

    @property
    def sampled(self) -> bool:
        return self.counted_rows < self.cells.height


def profile_table(cells: pl.DataFrame) -> Profile:
    names = cells.columns
    sample = cells = cells.clone()
    cells.columns = [str(position) for position in range(cells.width)]
    size = min(SAMPLE_ROWS, max(_FEWEST_SAMPLE_ROWS, _SAMPLE_CELLS // cells.width))
    if cells.height > size:
        # Random rather than every nth row, which would miss what repeats with a period.
        rows = np.random.default_rng(0).choice(cells.height, size, replace=False)
        sample = cells[np.sort(rows)]
    return Profile(cells, list(_profile_columns(names, cells, sample)), sample.height)


def _cut_short(name: str) -> pl.Expr:
    text = pl.col(name)
    long = text.str.len_chars() > _LONGEST_VALUE
    return pl.when(long).then(text.str.head(_LONGEST_VALUE) + "…").otherwise(text)


def _profile_columns(
    names: list[str], cells: pl.DataFrame, sample: pl.DataFrame
) -> Iterator[Column]:
    if max(sample.select(pl.all().str.len_bytes().max().fill_null(0)).row(0)) > _LONGEST_VALUE:
        sample = sample.select(map(_cut_short, sample.columns))
    texts = [series.to_list() for series in sample]
    tallies = [Counter(text) for text in texts]
    value = pl.col("value")
    distinct = pl.DataFrame({"value": list(chain(*tallies))}, schema={"value": pl.String})
    marks = distinct.select(
        blank=value.str.strip_chars() == "",
        placeholder=is_placeholder(value),
        garbled=is_garbled(value),
    ).to_numpy()
    start = 0
    for name, series, text, tally in zip(names, cells, texts, tallies, strict=True):
        values = list(tally)
        blank, placeholders, garbled = (
            [values[index] for index in np.flatnonzero(mark)]
            for mark in marks[start : start + len(values)].T
        )
        start += len(values)
        for empty in blank:
            del tally[empty]
        markers = {marker: tally.pop(marker) for marker in placeholders if marker in tally}
        yield Column(
            name, series, text, tally, markers, [value for value in garbled if value in tally]
        )
