"""A number that is many times what the rest of its row, or the other rows of its key, imply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
import polars as pl

from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC
from cellsift.profile.sizes import holds_sizes
from cellsift.profile.table import TableProfile
from cellsift.profile.writing import Writer
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats
from cellsift.support.hashing import Index, padded
from cellsift.support.wording import listed, quote
from cellsift.values.sentinels import is_sentinel
from cellsift.values.slips import shifted

_MOST_COLUMNS = 60
_MOST_KEYS = 8
_SCREENED = 500
_FEWEST_ROWS = 25
_LOOSEST = 0.35
"""The most that nine rows in ten may stray from what is implied, as a logarithm."""
_NOTABLE, _SLIP = log(2), log(7)


@dataclass(frozen=True, eq=False)
class _InProportion(RowRule):
    error_kind = "outlier"

    strength: float

    def _flag(self, own: Column, strays: Floats, against: str) -> Iterator[Violation]:
        """`strays` is the logarithm of each row's number over the one implied."""
        rows = np.flatnonzero(abs(strays) > _SLIP)
        # Small counts differ many times over by chance.
        larger = abs(own.numbers[rows]) * np.exp(-strays[rows].clip(max=0))
        rows = rows[(larger >= 50) | (own.numbers[rows] % 1 > 0)]
        for row in rows[~is_sentinel(own.numbers[rows], plainly=True)].tolist():
            powers = strays[row] / log(10)
            is_slip = abs(powers - round(powers)) < 0.12
            way = "larger" if powers > 0 else "smaller"
            reason = (
                f"{quote(own.cells[row])} is {10 ** abs(powers):,.0f} times {way} than {against}"
            )
            meant = Writer(self.column).write(shifted(own.numbers[row], -round(powers)))
            strength = self.strength * (1 if is_slip else 0.5)
            yield Violation(row, strength, reason, meant if is_slip else None, way)


@dataclass(frozen=True, eq=False)
class LikeItsRow(_InProportion):
    kind = "like_its_row"

    guides: tuple[ColumnProfile, ...]
    ratios: tuple[float, ...]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.guides)

    def sentence(self) -> str:
        return f"{self.column.name} is in proportion to {listed(self.keys)}"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        own = columns[self.column.at]
        guides = [columns[each.at].numbers for each in self.guides]
        strays = _strays(own.numbers, guides, self.ratios)
        return self._flag(own, strays, f"{listed(self.keys)} would have it")


@dataclass(frozen=True, eq=False)
class LikeItsGroup(_InProportion):
    kind = "like_its_group"

    key: ColumnProfile
    index: Index
    levels: Floats

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key.name,)

    def sentence(self) -> str:
        return f"{self.column.name} is of one size for each {self.key.name}"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        own = columns[self.column.at]
        strays = _logs(own.numbers) - self.levels[self.index.find(columns[self.key.at].hashes)]
        return self._flag(own, strays, f"is usual for its {self.key.name}")


def find(profile: TableProfile) -> Iterator[Rule]:
    members = [c for c in profile.columns if holds_sizes(c) and len(c.values) >= 10]
    members = [c for c in members if c.share(c.numbers < 0) < 0.01][:_MOST_COLUMNS]
    if not members or profile.rows < _FEWEST_ROWS:
        return
    numbers = [each.row_numbers for each in members]
    keys = [
        c for c in profile.columns if c.content not in NUMERIC and 1 < len(c.values) < c.rows / 3
    ]
    logs = _logs(np.array(numbers)[:, :: profile.rows // _SCREENED + 1])
    for at, column in enumerate(members):
        middles, spreads = _middles_and_spreads(logs[at] - logs)
        spreads[at] = np.inf
        best = [each for each in np.argsort(spreads)[:2].tolist() if spreads[each] < _LOOSEST]
        if len(best) == 2:
            ratios = tuple(middles[best].tolist())
            strays = _strays(numbers[at], [numbers[each] for each in best], ratios)
            strength, obeying, tested = _record(strays)
            guides = tuple(members[each] for each in best)
            yield LikeItsRow(column, strength, guides, ratios, obeying=obeying, tested=tested)
        elif rule := _like_its_group(column, _logs(numbers[at]), keys[:_MOST_KEYS]):
            yield rule


def _logs(numbers: Floats) -> Floats:
    return np.log(np.where(numbers > 0, numbers, np.nan))


def _middles_and_spreads(logs: Floats) -> tuple[Floats, Floats]:
    """Of each row of `logs`; an endless spread where too few are known."""
    known, each = np.isfinite(logs).sum(axis=1), np.arange(len(logs))
    ordered = np.sort(logs, axis=1)
    low, middle, high = (ordered[each, (known * q).astype(np.intp)] for q in (0.05, 0.5, 0.95))
    return middle, np.where(known >= _FEWEST_ROWS, (high - low) / 2, np.inf)


def _strays(numbers: Floats, guides: Sequence[Floats], ratios: Sequence[float]) -> Floats:
    """The lesser of two, and 0 where the guides disagree, since one of them may be wrong."""
    first, second = (_logs(numbers) - _logs(g) - r for g, r in zip(guides, ratios, strict=True))
    lesser = np.where(abs(first) < abs(second), first, second)
    return np.where(abs(first - second) > _NOTABLE, 0, lesser + 0 * first)


def _record(strays: Floats) -> tuple[float, int, int]:
    """The strength, the rows that obey and those tested. Slips leave no trail of lesser strays."""
    sizes = abs(strays[np.isfinite(strays)])
    slips, trail = int((sizes > _SLIP).sum()), int(((sizes > _NOTABLE) & (sizes <= _SLIP)).sum())
    strength = (
        0.9
        / (1 + (trail / (1.5 * max(slips, 1))) ** 2)
        / (1 + (35 * slips / (len(sizes) + 25)) ** 3)
    )
    return strength, len(sizes) - slips, len(sizes)


def _like_its_group(
    column: ColumnProfile, logs: Floats, keys: Sequence[ColumnProfile]
) -> LikeItsGroup | None:
    step = len(logs) // (4 * _SCREENED) + 1
    if not keys or not _middles_and_spreads(logs[None, ::step])[1][0] > 2 * _LOOSEST:
        return None
    best, least = None, _LOOSEST
    for key in keys:
        if _neighbours_differ(logs, key):
            continue
        frame = pl.DataFrame({"key": key.codes, "log": logs}).filter(pl.col("log").is_finite())
        groups = (
            frame.group_by("key").agg(pl.col("log").median(), pl.len()).filter(pl.col("len") >= 4)
        )
        levels = np.full(len(key.values), np.nan)
        levels[groups["key"]] = groups["log"]
        levels[~key.is_real] = np.nan
        if (spread := _middles_and_spreads((logs - levels[key.codes])[None])[1][0]) < least:
            best, least = (key, levels), spread
    if best is None:
        return None
    key, levels = best
    strength, obeying, tested = _record(logs - levels[key.codes])
    index, levels = Index(key.hashes[key.firsts]), padded(levels, np.nan)
    return LikeItsGroup(column, strength, key, index, levels, obeying=obeying, tested=tested)


def _neighbours_differ(logs: Floats, key: ColumnProfile) -> bool:
    """A quick screen: whether many rows are unlike the first row of their key."""
    apart = abs(logs - logs[key.firsts[key.codes]])
    return bool(np.count_nonzero(apart > 2 * _LOOSEST) > 0.15 * np.count_nonzero(apart >= 0))
