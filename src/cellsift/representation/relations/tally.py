"""Counts of the values that go with each key, over a whole table.

Tallies of the parts of a table add up to the tally of the whole, which is what lets a table be
judged in batches or partitions with the same result.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.grouping.dependencies import Dependency
from cellsift.support.arrays import Hashes, Ints
from cellsift.support.hashing import Index, combine, encode, hash_texts, tally_keys

HashesOf = Callable[[int], Hashes]
"""Gives the hashes of a column's cells."""

_EMPTY = hash_texts(pl.Series([""]))[0]
REST = "\0the rest"
"""Stands for the values of a group that a tally does not list. They are peers, never rivals."""


@dataclass(frozen=True, eq=False)
class Tally:
    """An entry for each key, value and source that occur together."""

    keys: Hashes
    values: pl.Series
    sources: Hashes
    rows: Ints

    def merged(self, stored: "Tally") -> "Tally":
        """This tally backed by the reference's, which may count some of the same rows."""
        near = Index(np.unique(self.keys)).find(stored.keys) >= 0
        keys = np.append(self.keys, stored.keys[near])
        values = pl.concat([self.values, stored.values.filter(near)])
        sources = np.append(self.sources, stored.sources[near])
        firsts, codes = encode(combine(combine(keys, hash_texts(values)), sources))
        rows = np.zeros(len(firsts), np.intp)
        np.maximum.at(rows, codes, np.append(self.rows, stored.rows[near]))
        return Tally(keys[firsts], values.gather(firsts), sources[firsts], rows)


def key_hashes(dependency: Dependency, hashes_of: HashesOf) -> Hashes:
    """Each row's key; 0 where a part of it is empty."""
    keys, *others = map(hashes_of, dependency.keys)
    filled = keys != _EMPTY
    for part in others:
        keys, filled = combine(keys, part), filled & (part != _EMPTY)
    return keys * filled


def count(dependency: Dependency, cells: pl.DataFrame) -> Tally:
    keys = key_hashes(dependency, lambda at: hash_texts(cells.to_series(at)))
    values = cells.to_series(dependency.column)
    entries = combine(keys, hash_texts(values))
    sources = np.zeros(cells.height, np.uint64)
    if dependency.source is not None:
        sources = hash_texts(cells.to_series(dependency.source))
        entries = combine(entries, sources)
    firsts, rows = tally_keys(entries)
    keyed = keys[firsts] != 0
    firsts = firsts[keyed]
    return Tally(keys[firsts], values.gather(firsts), sources[firsts], rows[keyed])
