"""Whether a cell agrees with the rows that share its key."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from cellsift.grouping.dependencies import Dependency
from cellsift.representation.column import Column
from cellsift.representation.relations.tally import REST, Tally, key_hashes
from cellsift.support.arrays import Floats, Ints
from cellsift.support.hashing import Index, combine, encode, hash_texts, padded

FEATURES = (
    *("conflict", "log_peers", "log_same", "same_share", "rival_share", "blank_share"),
    *("conflict_strength", "conflict_lift", "two_keys", "rival_likeness", "key_doubt", "key_trust"),
    *("support", "log_supporters", "support_strength", "conflicts", "supports"),
    *("breaks", "worst_break", "holds", "unshared_breaks"),
)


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
        self._lots = (hashes[firsts] >> np.uint64(40)).astype(np.int32)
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

    def locate(self, cells: pl.DataFrame) -> Ints:
        """Each row's claim; -1 where no other row shares its key."""
        values = hash_texts(cells.to_series(self.dependency.column))
        return self.index.find(combine(key_hashes(self.dependency, cells), values))

    def group_sums(self, weights: Floats) -> Floats:
        return np.bincount(self.groups, weights).astype(weights.dtype)[self.groups]

    def strongest_other(self, votes: Floats) -> Ints:
        """For each claim, the other filled one in its group with the most votes, or -1."""
        # Ties go by a hash of the value, so that the order of rows cannot decide them.
        ranks = (np.rint(votes * 64).astype(np.intp) << 24 | self._lots) * self._may_win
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


def measure(agreements: Sequence[Agreement], cells: pl.DataFrame, columns: list[Column]) -> None:
    """Add to the columns' context how each cell fares as a dependent value and as a key."""
    claims = [agreement.locate(cells) for agreement in agreements]
    conflicts = [each.conflict.take(at) for each, at in zip(agreements, claims, strict=True)]
    supports = [each.support.take(at) for each, at in zip(agreements, claims, strict=True)]
    by_column, by_key = defaultdict(list), defaultdict(list)
    for number, agreement in enumerate(agreements):
        by_column[agreement.dependency.column].append(number)
        for key in agreement.dependency.keys:
            by_key[key].append(number)
    for column, numbers in by_column.items():
        context = columns[column].context
        context["claim"] = claims[numbers[0]]
        context["conflicts"] = sum(conflicts[number] for number in numbers)
        context["supports"] = sum(supports[number] for number in numbers)
        for name in ("support", "log_supporters", "support_strength"):
            context[name] = np.zeros(cells.height, np.float32)
        for number in numbers:
            rows = np.flatnonzero(supports[number] > context["support"])
            context["support"][rows] = supports[number][rows]
            context["log_supporters"][rows] = np.log1p(
                agreements[number].same[claims[number][rows]]
            )
            context["support_strength"][rows] = agreements[number].dependency.strength
    for key, numbers in by_key.items():
        context = columns[key].context
        context["breaks"] = np.log1p(sum(conflicts[number] for number in numbers))
        context["holds"] = np.log1p(sum(supports[number] for number in numbers))
        context["worst_break"] = np.zeros(cells.height, np.float32)
        context["broken"] = np.full(cells.height, -1, np.int32)
        context["broken_claim"] = np.full(cells.height, -1, np.int32)
        context["unshared_breaks"] = np.zeros(cells.height, np.float32)
        for number in numbers:
            rows = np.flatnonzero(conflicts[number] > 0)
            # A dependent value that another key vouches for points the finger at this key.
            vouched = columns[agreements[number].dependency.column].context["support"][rows]
            context["unshared_breaks"][rows] += conflicts[number][rows] * vouched / len(numbers)
            rows = rows[conflicts[number][rows] > context["worst_break"][rows]]
            context["worst_break"][rows] = conflicts[number][rows]
            context["broken"][rows], context["broken_claim"][rows] = number, claims[number][rows]
    for column, numbers in by_column.items():
        context = columns[column].context
        context |= {name: np.zeros(cells.height, np.float32) for name in FEATURES[:12]}
        worst = np.full(cells.height, -1, np.float32)
        context["witness"] = np.full(cells.height, -1, np.int32)
        context["witness_claim"] = np.full(cells.height, -1, np.int32)
        for number in numbers:
            rows = np.flatnonzero((conflicts[number] > worst) & (claims[number] >= 0))
            worst[rows] = conflicts[number][rows]
            context["witness"][rows], context["witness_claim"][rows] = number, claims[number][rows]
        for number in numbers:
            rows = np.flatnonzero(context["witness"] == number)
            for name, levels in _testimony(agreements[number], columns, rows).items():
                context[name][rows] = levels


def _testimony(
    agreement: Agreement, columns: list[Column], rows: Ints
) -> dict[str, Floats | float]:
    """What the dependency that speaks most against each of these rows has to say."""
    dependency = agreement.dependency
    claims = columns[dependency.column].context["witness_claim"][rows].astype(np.intp)
    conflict, peers = agreement.conflict[claims], agreement.peers[claims]
    same, blanks = agreement.same[claims], agreement.blanks[claims]
    likeness = np.zeros(len(rows), np.float32)
    if len(beaten := np.flatnonzero(conflict > 0)):
        own, rival = (
            agreement.texts.gather(each).str.head(200).to_list()
            for each in (claims[beaten], agreement.rivals[claims[beaten]])
        )
        likeness[beaten] = cpdist(own, rival, scorer=OSA.normalized_similarity)
    doubt, trust = np.zeros((2, len(rows)), np.float32)
    for key in dependency.keys:
        context = columns[key].context
        doubt += np.maximum(np.expm1(context["breaks"][rows]) - conflict, 0)
        trust += context["holds"][rows]
        if "conflicts" in context:
            doubt += context["conflicts"][rows]
            trust += context["supports"][rows]
    return {
        "conflict": conflict,
        "log_peers": np.log1p(peers),
        "log_same": np.log1p(same),
        "same_share": same / (peers + 0.5),
        "rival_share": agreement.rival_rows[claims] / (peers + 0.5),
        "blank_share": blanks / (peers + blanks + 0.5),
        "conflict_strength": -np.log(1.003 - dependency.strength),
        "conflict_lift": dependency.lift,
        "two_keys": len(dependency.keys) - 1,
        "rival_likeness": likeness,
        "key_doubt": np.log1p(doubt),
        "key_trust": np.log1p(trust),
    }
