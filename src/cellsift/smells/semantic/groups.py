"""From the roles of columns to the groups that they form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cellsift.smells.semantic.network import Reading
from cellsift.smells.semantic.wholes import OVERLAPS, ROLES, WHOLES, Whole
from cellsift.support.arrays import Floats

THRESHOLD = 0.5

_LEAST_ROLE = 0.25
_SURE_ROLE = 0.8
_LEAST_LINKS = 0.1
# Each part is compared with this many others, by position and by header, so cost stays linear.
_NEAR_IN_TABLE = 30
_NEAR_IN_NAME = 4


@dataclass(frozen=True)
class Group:
    whole: Whole
    members: dict[str, int]
    """For each role, its column's position."""
    probability: float


def find_groups(reading: Reading, usable: Sequence[int]) -> list[Group]:
    """The likely groups among the `usable` columns; no column is in two."""
    groups: list[Group] = []
    free = list(usable)
    for whole in WHOLES:
        found = list(_groups_of(whole, reading, free))
        taken = {position for group in found for position in group.members.values()}
        free = [position for position in free if position not in taken]
        groups += found
    return groups


def best_fit(reading: Reading, positions: Sequence[int]) -> Group | None:
    """The whole that these columns form, given that they form one."""
    fits = []
    for whole in WHOLES:
        roles, chances = list(whole.parts), _chances(whole, reading)[list(positions)]
        members: dict[str, int] = {}
        least = 1.0
        for _ in range(min(chances.shape)):
            row, role = divmod(int(chances.argmax()), len(roles))
            members[roles[role]], least = positions[row], float(chances[row, role])
            chances[row], chances[:, role] = -1, -1
        if len(members) == len(positions) and least >= _LEAST_ROLE / 2:
            fits.append(Group(whole, members, least))
    return max(fits, key=lambda group: group.probability, default=None)


def _chances(whole: Whole, reading: Reading) -> Floats:
    return reading.roles[:, [ROLES.index(role) for role in whole.parts]]


def _groups_of(whole: Whole, reading: Reading, free: list[int]) -> Iterator[Group]:
    chances, names = _chances(whole, reading), list(whole.parts)
    belongs, ranks = chances.sum(axis=1).tolist(), chances.argmax(axis=1).tolist()
    roles = {at: names[ranks[at]] for at in free if belongs[at] >= _LEAST_ROLE}
    if not whole.formed_by(set(roles.values())):
        return
    pairs = sorted(
        {
            (a, b) if ranks[a] < ranks[b] else (b, a)
            for a, b in _near_pairs(list(roles), reading)
            if ranks[a] != ranks[b]
        }
    )
    if not pairs:
        return
    links = reading.links(pairs)
    ends = np.array(pairs)
    for end in ends.T:
        # A unit is some number's unit: the likeliest of its candidates need not be likely.
        dependent = [roles[at] in whole.dependants and belongs[at] >= _SURE_ROLE for at in end]
        totals = np.bincount(ends.ravel(), np.repeat(links, 2))[end]
        links = np.where(dependent, links / totals.clip(_LEAST_LINKS, 1), links)
    edges = [
        ((link * belongs[a] * belongs[b]) ** 0.5, a, b)
        for (a, b), link in zip(pairs, links.tolist(), strict=True)
    ]
    # The strongest links go first, and a group has room for each role once.
    clusters = {at: {role: at} for at, role in roles.items()}
    strength: dict[int, float] = {}
    for score, a, b in sorted(edges, key=lambda edge: -edge[0]):
        if score >= THRESHOLD and _slots(clusters[a]).isdisjoint(_slots(clusters[b])):
            merged = clusters[a] | clusters[b]
            clusters.update(dict.fromkeys(merged.values(), merged))
            strength.setdefault(a, score)
            strength.setdefault(b, score)
    for at, members in clusters.items():
        if at == min(members.values()) and whole.formed_by(members.keys()):
            yield Group(whole, members, sum(strength[m] for m in members.values()) / len(members))


def _slots(members: dict[str, int]) -> set[str]:
    return set(members).union(*(OVERLAPS.get(role, ()) for role in members))


def _near_pairs(positions: list[int], reading: Reading) -> Iterator[tuple[int, int]]:
    headers = {at: reading.descriptions[at].header for at in positions}
    for order, reach in (
        (positions, _NEAR_IN_TABLE),
        (sorted(positions, key=headers.__getitem__), _NEAR_IN_NAME),
        (sorted(positions, key=lambda at: headers[at][::-1]), _NEAR_IN_NAME),
    ):
        for index, first in enumerate(order):
            for second in order[index + 1 : index + 1 + reach]:
                yield first, second
