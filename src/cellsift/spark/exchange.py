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
from cellsift.representation.relations.tally import Tally, count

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
_CLAIM = [*_GROUP, "value", "source"]


def deal(tallied: Sequence[Dependency], cells: pl.DataFrame, address: int, shards: int) -> pa.Table:
    """One partition's counts, as `COUNTS`."""
    entries = _entries(tallied, cells).with_columns((pl.col("key") % shards).alias(SHARD))
    lists = entries.group_by(SHARD).agg(_ENTRY.names)
    return _as(lists.with_columns(pl.lit(address).alias(ADDRESS)), COUNTS)


def answer(counts: pa.Table) -> pa.Table:
    """From one shard's `COUNTS`, the `ANSWERS`."""
    entries = _unpacked(counts).filter(pl.col(ADDRESS).n_unique().over(_GROUP) > 1)
    totals = entries.group_by(_CLAIM).agg(pl.col("rows").sum())
    answers = entries.select(ADDRESS, *_GROUP).unique().join(totals, _GROUP)
    return _as(answers.group_by(ADDRESS).agg(_ENTRY.names), ANSWERS)


def whole_tallies(
    tallied: Sequence[Dependency], cells: pl.DataFrame, answers: pa.Table
) -> list[Tally]:
    """The whole table's tallies, as far as they bear on this partition's `cells`."""
    entries, tallies = _unpacked(answers), []
    for number, dependency in enumerate(tallied):
        told = entries.filter(dependency=number)
        keys, sources = (told[name].to_numpy().view(np.uint64) for name in ("key", "source"))
        elsewhere = Tally(keys, told["value"], sources, told["rows"].to_numpy())
        tallies.append(count(dependency, cells).merged(elsewhere))
    return tallies


def _entries(tallied: Sequence[Dependency], cells: pl.DataFrame) -> pl.DataFrame:
    # Spark has no unsigned numbers.
    return pl.concat(
        pl.DataFrame(
            {
                "dependency": np.full(len(tally.keys), number, np.int32),
                "key": tally.keys.view(np.int64),
                "value": tally.values,
                "source": tally.sources.view(np.int64),
                "rows": tally.rows.astype(np.int64),
            }
        )
        for number, tally in enumerate(count(each, cells) for each in tallied)
    )


def _unpacked(lists: pa.Table) -> pl.DataFrame:
    return pl.DataFrame(lists.select(ANSWERS.names)).explode(_ENTRY.names)


def _as(frame: pl.DataFrame, schema: pa.Schema) -> pa.Table:
    return frame.select(schema.names).to_arrow().cast(schema)
