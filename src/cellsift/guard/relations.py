"""How well columns go together, in the samples of the last few batches and of the new one."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from cellsift.guard.column_statistics import MIX
from cellsift.guard.intervals import BELOW, Statistic, literal
from cellsift.guard.reference import Reference
from cellsift.guard.scales import Correlation, Share
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.profile.distinct import Distinct
from cellsift.support.arrays import Floats, Ints

_FIRM = 0.8
_LEAST_LIFT = 0.25
_FEWEST_PAIRS = 8
_PER_COLUMN = 4
_WEIGHT = 0.5


class Relations:
    """`samples` hold `columns`, and end with the new batch's. The feed has had `batches` in all."""

    def __init__(
        self, samples: Sequence[pl.DataFrame], columns: Sequence[ColumnProfile], batches: int
    ) -> None:
        self._columns, self._batches = columns, batches
        self._sizes = np.array([each.height for each in samples])
        self._batch = np.repeat(np.arange(len(samples)), self._sizes)
        self._distinct = [
            Distinct(pl.concat([each.get_column(column.name) for each in samples]).alias(""))
            for column in columns
        ]

    def statistics(self) -> Iterator[Statistic]:
        if len(self._columns) > 1:
            yield from self._lookups()
            yield from self._correlations()

    def _lookups(self) -> Iterator[Statistic]:
        """Rows that share a key agree, within a batch and with the batches before."""
        codes = np.column_stack(
            [np.where((d.values == "").to_numpy()[d.codes], -1, d.codes) for d in self._distinct]
        ).astype(np.int32)
        # Neighbouring rows agree for other reasons, and a batch's order must not matter.
        lots = np.random.default_rng(0).random(len(codes))
        codes = codes[np.argsort(self._batch + lots)]
        neighbours = np.flatnonzero(np.diff(self._batch) == 0)
        chance = self._agreement(codes, neighbours, neighbours + 1)[0][:-1]
        found: list[list[tuple[float, Statistic]]] = [[] for _ in self._columns]
        for key, keys in enumerate(codes.T):
            for scope, rows, partners in self._partners(keys):
                agreed, tried = self._agreement(codes, rows, partners)
                known = np.isfinite(agreed[:-1])
                least = np.where(known, agreed[:-1], 1).min(axis=0)
                lift = np.where(known, agreed[:-1] - chance, 1).min(axis=0)
                holds = known.any(axis=0) & (least >= _FIRM) & (lift >= _LEAST_LIFT)
                holds[key] = False
                for at in np.flatnonzero(holds).tolist():
                    name = f"agrees with {scope} of the same {self._name(key)} in {{}} of the rows"
                    statistic = self._statistic(at, key, name, agreed[:, at], tried[:, at], Share())
                    found[at].append((lift[at] * np.median(tried[:-1, at]) ** 0.5, statistic))
        for each in found:
            yield from (pair[1] for pair in sorted(each, key=lambda x: -x[0])[:_PER_COLUMN])

    def _partners(self, keys: Ints) -> Iterator[tuple[str, Ints, Ints]]:
        order = np.argsort(keys, kind="stable")
        order = order[keys[order] >= 0]
        same_key = np.diff(keys[order], prepend=-1) == 0
        same_batch = same_key & (np.diff(self._batch[order], prepend=-1) == 0)
        run_starts = np.maximum.accumulate(np.where(same_batch, 0, np.arange(len(order))))
        for scope, chosen, after in (
            ("other rows", same_batch, np.arange(len(order))),
            ("earlier batches' rows", same_key[run_starts], run_starts),
        ):
            partner = np.full(len(keys), -1)
            partner[order[chosen]] = order[after[chosen] - 1]
            if len(rows := np.flatnonzero(partner >= 0)) >= _FEWEST_PAIRS:
                yield scope, rows, partner[rows]

    def _agreement(self, codes: Ints, rows: Ints, partners: Ints) -> tuple[Floats, Floats]:
        """Batches by columns: the share of filled pairs that agree, and how many there are."""
        left, right = codes[rows], codes[partners]
        filled = (left | right) >= 0
        ends = np.searchsorted(rows, np.cumsum(self._sizes))[:-1]
        agreed, tried = (
            np.array([part.sum(axis=0, dtype=np.int32) for part in np.split(each, ends)])
            for each in (filled & (left == right), filled)
        )
        return agreed / np.where(tried >= _FEWEST_PAIRS, tried, np.nan), tried

    def _correlations(self) -> Iterator[Statistic]:
        # What follows the date in one batch need not in the next, and ties have no ranks.
        places = [
            at
            for at, column in enumerate(self._columns)
            if column.content in NUMERIC - {Content.DATE} and column.counts.max() < column.rows / 2
        ]
        if len(places) < 2:
            return
        ranks = []
        for at in places:
            distinct = self._distinct[at]
            numbers = self._columns[at].read(distinct.texts)[distinct.codes]
            ranks.append(pl.Series(str(at), numbers, nan_to_null=True))
        frame = pl.DataFrame(ranks).select(pl.all().rank().over(pl.lit(pl.Series(self._batch))))
        parts = np.split(frame.to_numpy().astype(np.float64), np.cumsum(self._sizes)[:-1])
        rhos, pairs = map(np.array, zip(*map(_correlate, parts), strict=True))
        rhos = rhos * np.sign(rhos[-2])
        firmness = np.triu(np.nan_to_num(rhos[:-1]).min(axis=0), 1)
        firmness += firmness.T
        chosen = {
            (min(at, other), max(at, other))
            for at, row in enumerate(firmness)
            for other in np.argsort(-row)[:_PER_COLUMN].tolist()
            if row[other] >= _FIRM
        }
        for key, at in sorted(chosen):
            name = f"rank correlation of {{}} with {self._name(places[key])}"
            series = rhos[:, key, at].clip(0, 1), pairs[:, key, at]
            yield self._statistic(places[at], places[key], name, *series, Correlation(0.1))

    def _name(self, at: int) -> str:
        return literal(self._columns[at].name)

    def _statistic(
        self, at: int, key: int, name: str, values: Floats, rows: Floats, scale: Share
    ) -> Statistic:
        values, rows = (Reference.padded([*each], self._batches) for each in (values, rows))
        column, keys = self._columns[at].name, (self._columns[key].name,)
        return Statistic(
            "learned_rule", column, name, values, rows, scale, MIX, BELOW, _WEIGHT, keys=keys
        )


def _correlate(ranks: Floats) -> tuple[Floats, Floats]:
    """Columns by columns, over the rows where both are known; and how many rows those are."""
    known = np.isfinite(ranks).astype(np.float64)
    ranks = np.nan_to_num(ranks)
    pairs, sums = known.T @ known, ranks.T @ known
    spreads = pairs * ((ranks**2).T @ known) - sums**2
    scale = np.sqrt((spreads * spreads.T).clip(0))
    is_sound = (pairs >= _FEWEST_PAIRS) & (scale > 0)
    return (pairs * (ranks.T @ ranks) - sums * sums.T) / np.where(is_sound, scale, np.nan), pairs
