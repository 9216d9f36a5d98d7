"""A number far too large or too small for its column, as a slipped decimal point leaves it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import exp, inf, isclose, log
from typing import Any, NamedTuple

import numpy as np

from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import QUANTITIES, Content
from cellsift.profile.sizes import holds_sizes
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.support.wording import quote
from cellsift.values.sentinels import is_sentinel
from cellsift.values.slips import rescaled

_FEWEST_ROWS = 15
_MOST_BEYOND = 0.03
_LEAST_GAP = log(3)
_EVEN_ODDS = 8
"""A gap of this many tail widths is as likely an error as a true extreme."""
_NEAREST_COLUMNS = 40
_LARGEST_LOG = 700


class _Tail(NamedTuple):
    """One end of a column's sizes, in logarithms, turned so that outward is up."""

    end: float
    width: float
    """The mean excess of its outermost values: the heavier the tail, the wider."""

    @property
    def fence(self) -> float:
        return min(self.end + max(_LEAST_GAP, 0.7 * _EVEN_ODDS * self.width), _LARGEST_LOG)

    def among(self, times: float) -> "_Tail":
        """Where it would end among so many times the rows."""
        return _Tail(self.end + self.width * log(times), self.width)

    def strength(self, size: float) -> float:
        return 0.9 / (1 + (_EVEN_ODDS * self.width / (size - self.end)) ** 3)


_OPEN = _Tail(inf, 1)


@dataclass(frozen=True, eq=False)
class Magnitude(ValueRule):
    kind = "magnitude"
    error_kind = "outlier"

    lower: _Tail
    upper: _Tail

    def sentence(self) -> str:
        small = f" and above {exp(-self.lower.fence):,.3g}" * (self.lower is not _OPEN)
        return f"the size of {self.column.name} stays below {exp(self.upper.fence):,.3g}{small}"

    def parameters(self) -> dict[str, Any]:
        return {"smallest": exp(-self.lower.fence), "largest": exp(self.upper.fence)}

    def violations(self, column: Column) -> Iterator[Violation]:
        numbers = column.value_numbers
        sizes = abs(numbers)
        is_beyond = (sizes > exp(self.upper.fence)) | (sizes < exp(-self.lower.fence)) & (sizes > 0)
        beyond = np.flatnonzero(is_beyond)
        if not len(beyond):
            return
        writer = Writer(self.column)
        for at in beyond[~is_sentinel(numbers[beyond], plainly=True)].tolist():
            is_large = log(sizes[at]) > self.upper.end
            tail, size = (self.upper, log(sizes[at])) if is_large else (self.lower, -log(sizes[at]))
            meant = rescaled(numbers[at], *self._usual)
            way, edge = ("larger", "largest") if is_large else ("smaller", "smallest")
            reason = (
                f"{quote(column.values[at])} is {exp(size - tail.end):,.0f} times {way} "
                f"than the {edge} of the column's ordinary values"
            )
            expected = None if meant is None else writer.write(meant)
            # Most quantities can come close to nothing.
            is_sure = is_large or size - tail.end > log(8)
            yield Violation(
                at, tail.strength(size) * (1 if is_sure else 0.5), reason, expected, way
            )

    @cached_property
    def _usual(self) -> Floats:
        return np.nanquantile(self.column.row_numbers, [0.03, 0.97])


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if not holds_sizes(column) and not _is_short_list(column):
            continue
        numbers = column.numbers
        is_ordinary = (abs(numbers) > 0) & ~is_sentinel(numbers, plainly=True)
        sizes, counts = np.log(abs(numbers[is_ordinary])), column.counts[is_ordinary]
        if counts.sum() < _FEWEST_ROWS:
            continue
        order = np.argsort(sizes)
        sizes, counts = sizes[order], counts[order]
        upper = _find_tail(sizes[::-1], counts[::-1], profile, column, 1)
        # Among numbers that reach zero, none is too small.
        has_floor = column.share(numbers <= 0) < 0.01
        has_floor &= column.content is not Content.COUNT or column.share(numbers > 50) > 0.9
        lower = _find_tail(-sizes, counts, profile, column, -1) if has_floor else _OPEN
        if profile.is_sample:
            upper = upper.among(profile.table_rows / profile.rows)
        inside = int(counts @ ((sizes <= upper.fence) & (-sizes <= lower.fence)))
        yield Magnitude(column, lower, upper, obeying=inside, tested=int(counts.sum()))


def _is_short_list(column: ColumnProfile) -> bool:
    """Codes that number a few things one after another, such as 1 to 12."""
    if column.content not in (Content.ID, Content.CODE) or not column.has_digits:
        return False
    is_common = (column.counts > 2) & np.isfinite(column.numbers)
    common = column.numbers[is_common]
    return column.share(is_common) > 0.97 and bool(common.max() <= 1.2 * len(common) < 100)


def _find_tail(
    sizes: Floats, counts: Ints, profile: TableProfile, column: ColumnProfile, way: int
) -> _Tail:
    """`sizes` fall. The tail ends at the innermost wide gap that few values lie beyond."""
    beyond = np.cumsum(counts)
    few = int(np.searchsorted(beyond, max(_MOST_BEYOND * beyond[-1], 1), "right"))
    gaps = -np.diff(sizes[: min(few + 1, len(sizes))])
    for cut in np.flatnonzero(gaps > _LEAST_GAP)[::-1] + 1:
        tail = _tail_of(sizes[cut:], counts[cut:])
        if sizes[cut - 1] > tail.fence:
            is_beyond = (abs(column.numbers) - exp(way * tail.fence)) * way > 0
            is_beyond &= column.numbers != 0
            if not _are_explained(is_beyond[column.codes], profile, column, way):
                return tail
    return _tail_of(sizes, counts)


def _tail_of(sizes: Floats, counts: Ints) -> _Tail:
    """Hill's estimate, no finer than the steps between the values."""
    rows = int(np.clip(counts.sum() // 5, 8, 40))
    outermost = np.repeat(sizes[:rows], np.minimum(counts[:rows], rows))[:rows]
    step = (sizes[0] - sizes[2]) / 3 if len(sizes) > 2 else log(2)
    # The more rows share the last step of a scale, the more sharply it ends there.
    if len(sizes) == 1 or isclose(abs(exp(abs(sizes[0])) - exp(abs(sizes[1]))), 1):
        step /= max(log(counts[0]), 1)
    width = max(outermost[:-1].mean() - outermost[-1], step, 0.02)
    return _Tail(float(sizes[0]), float(width * (1 + 4 / rows)))


def _are_explained(rows: Mask, profile: TableProfile, column: ColumnProfile, way: int) -> bool:
    """Whether these rows stand apart in another column too, as a total or another unit does."""
    others = sorted(profile.columns, key=lambda other: abs(other.at - column.at))
    return any(
        _share_values(rows, other) or _are_extreme(rows, other, column, way)
        for other in others[1:_NEAREST_COLUMNS]
    )


def _share_values(rows: Mask, other: ColumnProfile) -> bool:
    held, count = np.bincount(other.codes[rows]), rows.sum()
    by_chance = (other.counts[: len(held)] / other.rows) ** np.maximum(held - 1, 0)
    return bool(held[by_chance * count < 0.02].sum() > 0.8 * count)


def _are_extreme(rows: Mask, other: ColumnProfile, column: ColumnProfile, way: int) -> bool:
    """Far out in the other column, or at the end of one that rises and falls with this one."""
    if other.content not in QUANTITIES or len(other.values) <= 10:
        return False
    sizes, own = abs(other.row_numbers), abs(column.row_numbers)
    is_known = (sizes > 0) & (own > 0)
    if not is_known[rows].any() or (is_rest := is_known & ~rows).sum() < 5:
        return False
    middle = way * np.median(np.log(sizes[rows & is_known]))
    rest, own = way * np.log(sizes[is_rest]), way * np.log(own[is_rest])
    together = ((rest - rest.mean()) * (own - own.mean())).mean() > 0.4 * rest.std() * own.std()
    return bool(middle > (np.quantile(rest, 0.99) if together else rest.max() + log(2)))
