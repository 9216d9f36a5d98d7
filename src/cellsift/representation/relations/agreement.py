"""How far the rows that share a key agree on each value."""

import numpy as np

from cellsift.grouping.dependencies import Dependency
from cellsift.representation.relations.tally import REST, HashesOf, Tally, key_hashes
from cellsift.support.arrays import Floats, Ints
from cellsift.support.hashing import Index, combine, encode, hash_texts, padded


class Agreement:
    """A tally arranged for look-up. A *claim* is a value held by some rows of one key's group."""

    def __init__(self, dependency: Dependency, tally: Tally) -> None:
        self.dependency = dependency
        _, groups = encode(tally.keys)
        shared = np.flatnonzero(np.bincount(groups, tally.rows)[groups] > 1)
        keys, texts = tally.keys[shared], tally.values.gather(shared)
        hashes = hash_texts(texts)
        claims = combine(keys, hashes)
        firsts, self.entry_claims = encode(claims)
        self.entry_sources, self.entry_rows = tally.sources[shared], tally.rows[shared]
        self.index = Index(claims[firsts])
        self.claim_hashes, self.key_hashes = padded(claims[firsts]), padded(keys[firsts])
        self.texts = texts.gather(firsts)
        self.groups = np.unique(groups[shared[firsts]], return_inverse=True)[1].astype(np.int32)
        self.filled = (self.texts != "").to_numpy()
        self._may_win = self.filled & (self.texts != REST).to_numpy()
        self._lots = self.texts.rank("dense").to_numpy().astype(np.int32)
        rows = np.bincount(self.entry_claims, self.entry_rows).astype(np.float32)
        votes = rows * self.filled
        self.same = padded(votes - self.filled)
        """Other rows with this key and value. Like the arrays below, it ends with "no claim"."""
        self.peers = padded(self.group_sums(votes) - self.filled)
        self.blanks = padded(self.group_sums(rows - votes) - ~self.filled)
        self.rivals = padded(self.strongest_other(votes), -1)
        self.rival_rows = padded(votes)[self.rivals]
        lead = np.maximum(self.rival_rows - self.same, 0)
        self.conflict = np.float32(dependency.lift) * lead / (self.peers + self.blanks + 0.5)
        self.support = np.float32(dependency.lift) * self.same / (self.peers + 0.5)

    def locate(self, hashes_of: HashesOf) -> Ints:
        """Each row's claim; -1 where no other row shares its key."""
        values = hashes_of(self.dependency.column)
        return self.index.find(combine(key_hashes(self.dependency, hashes_of), values))

    def group_sums(self, weights: Floats) -> Floats:
        return np.bincount(self.groups, weights).astype(weights.dtype)[self.groups]

    def strongest_other(self, votes: Floats) -> Ints:
        """For each claim, the other filled one in its group with the most votes, or -1."""
        # Ties go by the value itself, so that the order of rows cannot decide them.
        ranks = (np.rint(votes * 64).astype(np.intp) << 31 | self._lots) * self._may_win
        first = self._winners(ranks)
        is_first = first == np.arange(len(ranks))
        return np.where(is_first, self._winners(ranks * ~is_first), first)

    def _winners(self, ranks: Ints) -> Ints:
        best = np.zeros(len(ranks), np.intp)
        np.maximum.at(best, self.groups, ranks)
        winners = np.full(len(ranks), -1, np.int32)
        won = np.flatnonzero((ranks == best[self.groups]) & (ranks > 0))
        winners[self.groups[won]] = won
        return winners[self.groups]
