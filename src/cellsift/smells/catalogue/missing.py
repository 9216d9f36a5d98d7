"""Text that stands in for a missing value."""

import re
from collections.abc import Mapping

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.smells.catalogue.damage import FORMULA_ERROR
from cellsift.smells.picking import real_values
from cellsift.smells.smell import Smell
from cellsift.support.wording import counted, listed, quote

_ADVICE = "Leave missing values empty, so that they are not counted or averaged as data."
_MOST_LEVELS = 12
_MANY_COLUMNS = 4


def null_markers(column: ColumnProfile) -> Smell | None:
    """`placeholders` where there is one way to say "missing", else `mixed_null_markers`."""
    found = {column.values[at]: at for at in np.flatnonzero(column.is_placeholder).tolist()}
    markers = {
        marker: int(column.counts[at])
        for marker, at in found.items()
        if not re.match(FORMULA_ERROR, marker) and not _is_a_value(marker, column)
    }
    if not markers:
        return None
    count = sum(markers.values())
    examples = sorted(markers, key=markers.__getitem__, reverse=True)
    empty = column.rows_with(~column.is_real & ~column.is_placeholder)
    if len(markers) == 1 and not empty:
        kind = "placeholders"
        reason = (
            f"{counted(count, 'cell', 'holds', 'hold')} {quote(examples[0])}, "
            "which usually stands for a missing value"
        )
    else:
        kind = "mixed_null_markers"
        ways = [f"{quote(marker)} ({markers[marker]:,})" for marker in examples]
        ways += [f"an empty cell ({empty:,})"] if empty else []
        reason = f"a missing value is written in {len(ways)} ways: {listed(ways)}"
    return Smell(kind, [column.name], reason, _ADVICE, count, examples[:5], probability=0.9)


def _is_a_value(marker: str, column: ColumnProfile) -> bool:
    """As "NA" is beside "EU" and "AS", "None" beside "Mild" and "Severe", and "-" beside "+"."""
    values = real_values(column)
    if values.is_empty():
        return False
    if marker == "NA":
        return values.str.contains(r"^\p{Lu}{2}$").all()
    if marker.lower() == "none":
        return len(values) <= _MOST_LEVELS and values.str.contains(r"^\pL").all()
    return marker == "-" and len(values) <= 2 and "+" in values


def pool_placeholders(smells: list[Smell], columns: Mapping[str, ColumnProfile]) -> list[Smell]:
    """A marker in many columns is the habit of one export: one finding, which buries no other."""
    users: dict[str, list[str]] = {}
    for smell in smells:
        if smell.kind == "placeholders":
            users.setdefault(smell.examples[0], []).extend(smell.columns)
    habits = {marker: names for marker, names in users.items() if len(names) >= _MANY_COLUMNS}
    kept = [s for s in smells if s.kind != "placeholders" or s.examples[0] not in habits]
    for marker, names in habits.items():
        marked = np.array([(columns[name].cells == marker).to_numpy() for name in names])
        reason = (
            f"{marked.sum():,} cells in {len(names):,} columns hold {quote(marker)}, "
            "which usually stands for a missing value"
        )
        count = int(marked.any(axis=0).sum())
        kept.append(Smell("placeholders", names, reason, _ADVICE, count, [marker], probability=0.9))
    return kept
