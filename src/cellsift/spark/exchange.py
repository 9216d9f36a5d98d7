"""Tell each partition what the others hold under its keys, with nothing sent to the driver.

Each partition counts its own rows. The counts are dealt to shards by key and added up there, and
each shard answers every partition that shares a key with another. Counts travel as a few long
lists, because Spark's cost is mostly for each record.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyarrow as pa

from cellsift.grouping.dependencies import Dependency
from cellsift.representation.relations.tally import REST, Tally, count
from cellsift.support.arrays import Hashes
from cellsift.support.hashing import Index

ADDRESS = "address"
"""What rows are partitioned by. Any one row's address leads to that row's partition."""
SHARD = "shard"

_ENTRY = pa.schema(
    {
        "dependency": pa.int32(),
        "key": pa.int64(),
        "value": pa.string(),
        "source": pa.int64(),
        "rows": pa.int64(),
    }
)
ANSWERS = pa.schema({ADDRESS: pa.int64(), **{each.name: pa.list_(each.type) for each in _ENTRY}})
COUNTS = ANSWERS.append(pa.field(SHARD, pa.int64()))
_GROUP = ["dependency", "key"]
_ASKER = [ADDRESS, *_GROUP]
_CLAIM = [*_GROUP, "value", "source"]


def deal(tallies: Sequence[Tally], address: int, shards: int) -> pa.Table:
    """One partition's counts, as `COUNTS`."""
    entries = _entries(tallies).with_columns((pl.col("key") % shards).alias(SHARD))
    lists = _packed(entries, SHARD)
    return _as(lists.with_columns(pl.lit(address).alias(ADDRESS)), COUNTS)


class Answerer:
    """Answers for one shard.

    A key may have any number of values, so a partition is told only those that can bear on it:
    its own, the blank, the two commonest and the reference's. The others come as one sum.
    """

    def __init__(self, tallied: Sequence[Dependency], reference: pl.DataFrame) -> None:
        known = [count(each, reference) for each in tallied]
        self._in_reference = Index(_claim_hashes(_entries(known)))
        # Where votes are weighted by their source, a rare value may win.
        self._sourced = [at for at, each in enumerate(tallied) if each.source is not None]

    def answer(self, counts: pa.Table) -> pa.Table:
        """From `COUNTS` to `ANSWERS`."""
        entries = _unpacked(counts)
        askers = entries.select(_ASKER).unique().filter(pl.len().over(_GROUP) > 1)
        entries = entries.join(askers, _ASKER, "semi")
        for_all, tail = self._split(entries.group_by(_CLAIM).agg(pl.col("rows").sum()))
        own = entries.drop("rows").join(tail, _CLAIM)
        sums = [
            askers.join(tail.group_by(_GROUP).agg(pl.col("rows").sum()), _GROUP),
            own.select(*_ASKER, -pl.col("rows")),
        ]
        rest = pl.concat(sums).group_by(_ASKER).sum().filter(pl.col("rows") > 0)
        rest = rest.with_columns(value=pl.lit(REST), source=pl.lit(0, pl.Int64))
        answers = pl.concat([askers.join(for_all, _GROUP), own, rest], how="diagonal")
        return _as(_packed(answers, ADDRESS), ANSWERS)

    def _split(self, totals: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The totals that every holder of their key must be told, and the others."""
        filled = pl.col("value") != ""
        # The order in which `Agreement` chooses a rival.
        totals = totals.sort(*_GROUP, filled, "rows", "value", descending=True)
        leads = pl.any_horizontal(pl.col(_GROUP).ne_missing(pl.col(_GROUP).shift(2)))
        known = pl.Series(self._in_reference.find(_claim_hashes(totals)) >= 0)
        for_all = leads | ~filled | known | pl.col("dependency").is_in(self._sourced)
        return totals.filter(for_all), totals.filter(~for_all)


def whole_tallies(own: Sequence[Tally], answers: pa.Table) -> list[Tally]:
    """The whole table's tallies, as far as they bear on the partition that has these."""
    entries, tallies = _unpacked(answers), []
    for number, tally in enumerate(own):
        told = entries.filter(dependency=number)
        keys, sources = (told[name].to_numpy().view(np.uint64) for name in ("key", "source"))
        elsewhere = Tally(keys, told["value"], sources, told["rows"].to_numpy())
        tallies.append(tally.merged(elsewhere))
    return tallies


def _entries(tallies: Sequence[Tally]) -> pl.DataFrame:
    # Spark has no unsigned numbers.
    parts = (
        pl.DataFrame(
            {
                "dependency": np.full(len(tally.keys), number, np.int32),
                "key": tally.keys.view(np.int64),
                "value": tally.values,
                "source": tally.sources.view(np.int64),
                "rows": tally.rows.astype(np.int64),
            }
        )
        for number, tally in enumerate(tallies)
    )
    return pl.concat([pl.DataFrame(_ENTRY.empty_table()), *parts])


def _claim_hashes(entries: pl.DataFrame) -> Hashes:
    return entries.select(_CLAIM).hash_rows().to_numpy()


def _packed(entries: pl.DataFrame, by: str) -> pl.DataFrame:
    # Spark gives up on a job if a task that it runs again gives other bytes, so order matters.
    ordered = entries[pl.Series(_claim_hashes(entries)).arg_sort()]
    return ordered.group_by(by).agg(_ENTRY.names)


def _unpacked(lists: pa.Table) -> pl.DataFrame:
    return pl.DataFrame(lists.select(ANSWERS.names)).explode(_ENTRY.names)


def _as(frame: pl.DataFrame, schema: pa.Schema) -> pa.Table:
    return frame.select(schema.names).to_arrow().cast(schema)
