"""Vectorised look-ups on 64-bit hashes, which stand in for text throughout the pipeline."""

import numpy as np
import polars as pl

from cellsift.support.arrays import Hashes, Ints

_WORTH_A_QUERY = 30_000
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_SCRAMBLE = np.uint64(0xBF58476D1CE4E5B9)


def hash_texts(texts: pl.Series) -> Hashes:
    """Equal for equal text. Polars may change it between releases, so never save one."""
    return texts.hash(0).to_numpy()


def combine(first: Hashes, second: Hashes | Ints | int) -> Hashes:
    scrambled = first * _SCRAMBLE
    scrambled ^= scrambled >> np.uint64(29)
    return scrambled + np.asarray(second).astype(np.uint64, copy=False)


class Index:
    """Where each key stands in an array of distinct keys."""

    def __init__(self, keys: Hashes) -> None:
        bits = max(4, (3 * len(keys)).bit_length())
        self._shift = np.uint64(64 - bits)
        self._keys = np.append(keys, np.uint64(0))
        slots, places = self._slots(keys), np.arange(len(keys), dtype=np.int32)
        self._table = np.full(1 << bits, -1, np.int32)
        self._table[slots] = places
        # A slot holds one key; the few that lost theirs are found by binary search.
        lost = np.flatnonzero(self._table[slots] != places)
        self._lost = lost[np.argsort(keys[lost])]
        self._lost_keys = keys[self._lost]
        self._crowded = np.zeros(1 << bits, np.bool_)
        self._crowded[slots[lost]] = True

    def find(self, keys: Hashes) -> Ints:
        """The positions of `keys`; -1, the last item of a `padded` array, where one is absent."""
        slots = self._slots(keys)
        places = self._table.take(slots).astype(np.intp)
        missed = np.flatnonzero(self._keys.take(places) != keys)
        places[missed] = -1
        retry = missed[self._crowded.take(slots[missed])]
        if len(retry):
            near = np.searchsorted(self._lost_keys, keys[retry]) % len(self._lost)
            places[retry] = np.where(self._lost_keys[near] == keys[retry], self._lost[near], -1)
        return places

    def _slots(self, keys: Hashes) -> Ints:
        return ((keys * _GOLDEN) >> self._shift).view(np.int64)


def padded(array: np.ndarray, absent: float = 0) -> np.ndarray:
    """`array` with one more item at the end, for the keys that `Index.find` does not find."""
    return np.concatenate([array, np.full((1, *array.shape[1:]), absent, array.dtype)])


def encode(keys: Hashes) -> tuple[Ints, Ints]:
    """The first position of each distinct key, in order, and each key's code among those."""
    firsts = pl.Series(keys).arg_unique().to_numpy().astype(np.intp)
    if len(firsts) == len(keys):
        return firsts, firsts
    return firsts, Index(keys[firsts]).find(keys)


def tally_keys(keys: Hashes) -> tuple[Ints, Ints]:
    """The first position of each distinct key, in order, and how often each occurs."""
    if len(keys) < _WORTH_A_QUERY:
        firsts, codes = encode(keys)
        return firsts, np.bincount(codes)
    groups = pl.LazyFrame({"key": keys}).with_row_index().group_by("key")
    found = groups.agg(pl.col("index").min(), pl.len()).sort("index").collect()
    return found["index"].to_numpy().astype(np.intp), found["len"].to_numpy().astype(np.intp)


class Totals:
    """Sums of weights by key."""

    def __init__(self, keys: Hashes, weights: np.ndarray) -> None:
        distinct, self.codes = np.unique(keys, return_inverse=True)
        self.index = Index(distinct)
        self.sums = np.zeros((len(distinct) + 1, *weights.shape[1:]), np.float32)
        np.add.at(self.sums, self.codes, weights.astype(np.float32))

    def of(self, keys: Hashes) -> np.ndarray:
        return self.sums.take(self.index.find(keys), axis=0)
