"""The same text written in more than one way."""

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.smells.picking import commonest, matching
from cellsift.smells.smell import Smell
from cellsift.support.hashing import encode, hash_texts
from cellsift.support.wording import counted, quote_from, quoted

_LONGEST_NAME = 50


def mixed_case(column: ColumnProfile) -> Smell | None:
    lowered = column.values.str.to_lowercase()
    if lowered.n_unique() == len(lowered):
        return None
    _, groups = encode(hash_texts(lowered))
    counts = column.counts * column.is_real
    totals = np.bincount(groups, counts)
    usual = np.zeros(len(totals), counts.dtype)
    np.maximum.at(usual, groups, counts)
    if not len(mixed := np.flatnonzero(totals > usual)):
        return None
    largest = mixed[np.argsort(-totals[mixed], kind="stable")[:2]]
    clashes = [commonest(column, groups == group) for group in largest]
    count = int((totals - usual).sum())
    return Smell(
        "mixed_case",
        [column.name],
        f"{counted(len(mixed), 'value', 'appears', 'appear')} in more than one letter case, "
        f"such as {quoted(clashes[0])}",
        "Use one spelling of each value: grouping and joining treat these as different.",
        count,
        [value for clash in clashes for value in clash[:2]],
    )


def mixed_spacing(column: ColumnProfile) -> Smell | None:
    if not (odd := matching(column, r"^\s|\s$|  ")).any():
        return None
    # In prose, two spaces are a habit of typing and match nothing anyway.
    odd &= (column.texts.lengths <= _LONGEST_NAME) | matching(column, r"^\s|\s$")
    if not odd.any():
        return None
    count, examples = column.rows_with(odd), commonest(column, odd)
    focus = len(examples[0]) if examples[0][-1].isspace() else examples[0].find("  ")
    return Smell(
        "mixed_spacing",
        [column.name],
        f"{counted(count, 'cell', 'has', 'have')} leading, trailing or doubled spaces, "
        f"such as {quote_from(examples[0], focus)}",
        "Trim the values and collapse runs of spaces: they hide matches in filters and joins.",
        count,
        examples,
    )
