"""Text that stands in for a missing value."""

from cellsift.smells.catalogue.damage import FORMULA_ERRORS
from cellsift.smells.profile import Column
from cellsift.smells.smell import Smell
from cellsift.smells.wording import counted, listing, quote


def null_markers(column: Column) -> Smell | None:
    """`placeholders` where there is one way to say "missing", else `mixed_null_markers`."""
    markers = {m: count for m, count in column.placeholders.items() if m not in FORMULA_ERRORS}
    count = sum(markers.values())
    if len(markers) < 2 and not column.widespread(count):
        return None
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
        reason = f"a missing value is written in {len(ways)} ways: {listing(ways)}"
    advice = "Leave missing values empty, so that they are not counted or averaged as data."
    return Smell(kind, [column.name], reason, advice, count, examples[:5], probability=0.9)
