"""`split_value`: one value spread over several columns."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.smells.picking import EXAMPLES, commonest
from cellsift.smells.semantic.assembled import composite_codes, holds_whole
from cellsift.smells.semantic.groups import THRESHOLD, Group, find_groups
from cellsift.smells.semantic.network import Reading
from cellsift.smells.semantic.wholes import CODE, ROLES
from cellsift.smells.smell import Smell
from cellsift.support.wording import quote, quoted

_MOST_HOLDERS = 12


def split_values(columns: Sequence[ColumnProfile], reading: Reading) -> Iterator[Smell]:
    groups = find_groups(reading, [at for at, column in enumerate(columns) if column.real_rows])
    codes = {frozenset(pieces): (pieces, whole) for pieces, whole in composite_codes(columns)}
    holders = np.flatnonzero(reading.roles[:, ROLES.index("number")] < 0.5).tolist()
    taken = {at for group in groups for at in group.members.values()}
    for group in groups:
        _, known = codes.get(frozenset(group.members.values()), (None, None))
        yield from _group_smell(columns, group, holders if known is None else [known])
    for pieces, whole in codes.values():
        if taken.isdisjoint(pieces):
            taken.update(pieces)
            yield _code_smell([columns[at] for at in pieces], columns[whole])


def judged_split_values(
    columns: Sequence[ColumnProfile], reading: Reading, verdicts: Mapping[str, float]
) -> Iterator[Smell]:
    """Findings for the columns that another model takes for parts. It names no groups."""
    flagged = [at for at, column in enumerate(columns) if verdicts[column.name] >= THRESHOLD]
    groups = find_groups(reading, flagged)
    for group in groups:
        chance = sum(verdicts[columns[at].name] for at in group.members.values())
        judged = Group(group.whole, group.members, chance / len(group.members))
        yield from _group_smell(columns, judged, [])
    for at in sorted(set(flagged).difference(*(group.members.values() for group in groups))):
        column = columns[at]
        examples = commonest(column, column.is_real)
        yield Smell(
            "split_value",
            [column.name],
            f"the model takes values such as {quoted(examples)} for parts of a larger value",
            "If other columns hold the rest, join them, or check and update them together.",
            column.real_rows,
            examples,
            verdicts[column.name],
        )


def _group_smell(
    columns: Sequence[ColumnProfile], group: Group, holders: list[int]
) -> Iterator[Smell]:
    whole = group.whole
    parts = {role: columns[group.members[role]] for role in whole.parts if role in group.members}
    filled = np.sum([part.is_real[part.codes] for part in parts.values()], axis=0)
    if filled.max() < 2:
        return
    fullest = np.flatnonzero(filled == filled.max())[: 10 * EXAMPLES].tolist()
    joined = (
        whole.join({role: part.cells[row] for role, part in parts.items()}) for row in fullest
    )
    examples = list(dict.fromkeys(joined))[:EXAMPLES]
    names = [columns[at].name for at in sorted(group.members.values())]
    reason = f"{quoted(names)} are parts of {whole.phrase}, such as {quote(examples[0])}"
    advice = whole.advice
    start = min(group.members.values())
    for at in nsmallest(_MOST_HOLDERS, holders, key=lambda at: abs(at - start)):
        if at not in group.members.values() and holds_whole(columns[at], list(parts.values())):
            reason += f"; {quote(columns[at].name)} already holds the whole"
            advice = _keep_one(columns[at])
            break
    count = int((filled > 1).sum())
    yield Smell(
        "split_value", names, reason, advice, count, examples, group.probability, whole.mild
    )


def _code_smell(pieces: list[ColumnProfile], whole: ColumnProfile) -> Smell:
    names, examples = [piece.name for piece in pieces], commonest(whole, whole.is_real)
    return Smell(
        "split_value",
        names,
        f"{quoted(names)} are parts of {CODE.phrase}, such as {quote(examples[0])}; "
        f"{quote(whole.name)} already holds the whole",
        _keep_one(whole),
        whole.real_rows,
        examples,
        probability=0.9,
    )


def _keep_one(whole: ColumnProfile) -> str:
    return (
        f"Keep either the parts or {quote(whole.name)} and derive the other, so they never differ."
    )
