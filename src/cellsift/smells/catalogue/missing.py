"""Text that stands in for a missing value."""

from cellsift.smells.catalogue.damage import FORMULA_ERRORS
from cellsift.smells.profile import Column, Profile
from cellsift.smells.smell import Smell
from cellsift.support.wording import counted, listed, quote

_ADVICE = "Leave missing values empty, so that they are not counted or averaged as data."
_MOST_LEVELS = 12
_MANY_COLUMNS = 4


def null_markers(column: Column) -> Smell | None:
    """`placeholders` where there is one way to say "missing", else `mixed_null_markers`."""
    markers = {
        marker: count
        for marker, count in column.placeholders.items()
        if marker not in FORMULA_ERRORS and not _is_a_value(marker, column)
    }
    if not markers:
        return None
    count = sum(markers.values())
    examples = sorted(markers, key=markers.__getitem__, reverse=True)
    empty = len(column.cells) - column.filled - sum(column.placeholders.values())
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


def _is_a_value(marker: str, column: Column) -> bool:
    """As "NA" is beside "EU" and "AS", "None" beside "Mild" and "Severe", and "-" beside "+"."""
    if not column.counts:
        return False
    if marker == "NA":
        return all(
            len(value) == 2 and value.isalpha() and value.isupper() for value in column.counts
        )
    if marker.lower() == "none":
        return len(column.counts) <= _MOST_LEVELS and all(v[0].isalpha() for v in column.counts)
    return marker == "-" and "+" in column.counts and len(column.counts) <= 2


def pool_placeholders(smells: list[Smell], profile: Profile) -> list[Smell]:
    """A marker in many columns is the habit of one export: one finding, which buries no other."""
    users: dict[str, list[str]] = {}
    for smell in smells:
        if smell.kind == "placeholders":
            users.setdefault(smell.examples[0], []).extend(smell.columns)
    habits = {marker: names for marker, names in users.items() if len(names) >= _MANY_COLUMNS}
    kept = [s for s in smells if s.kind != "placeholders" or s.examples[0] not in habits]
    columns = {column.name: column for column in profile.columns}
    for marker, names in habits.items():
        cells = sum(columns[name].placeholders[marker] for name in names)
        rows = zip(*(columns[name].cells for name in names), strict=True)
        reason = (
            f"{cells:,} cells in {len(names):,} columns hold {quote(marker)}, "
            "which usually stands for a missing value"
        )
        count = sum(marker in row for row in rows)
        kept.append(Smell("placeholders", names, reason, _ADVICE, count, [marker], probability=0.9))
    return kept
