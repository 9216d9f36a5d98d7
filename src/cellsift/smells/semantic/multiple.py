"""`multiple_value`: several values in one cell."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.smells.picking import commonest
from cellsift.smells.semantic.groups import THRESHOLD
from cellsift.smells.semantic.network import Reading
from cellsift.smells.semantic.separators import Separator
from cellsift.smells.semantic.wholes import ROLES
from cellsift.smells.smell import Smell
from cellsift.support.wording import counted, quote, quoted

_READ = 2_000
_KINDS = [ROLES.index("list"), ROLES.index("merged")]
_LIST = (
    "a list of like items",
    "Give each item a row in a table of its own, so that items can be counted and filtered.",
)
_MERGED = (
    "several facts",
    "Give each fact a column of its own, so that it can be sorted, filtered and checked.",
)


def multiple_values(
    columns: Sequence[ColumnProfile], reading: Reading, verdicts: Mapping[str, float] | None = None
) -> Iterator[Smell]:
    """With `verdicts`, another model says which columns are smelly, and this one only how."""
    chances = reading.roles[:, _KINDS].tolist()
    for column, description, (listed, merged) in zip(
        columns, reading.descriptions, chances, strict=True
    ):
        probability = min(listed + merged, 1) if verdicts is None else verdicts[column.name]
        # A constant column is reported as that, and one value is too little to judge by.
        constant = verdicts is None and column.is_real.sum() == 1 and column.real_rows > 2
        if probability < THRESHOLD or constant:
            continue
        what, advice = _LIST if listed > merged else _MERGED
        if separator := description.separator:
            count, examples, evidence = _evidence(column, separator)
            # One such cell is a wrong cell, not the column's design.
            if count > 1 or 0 < count == column.real_rows:
                reason = f"{counted(count, 'cell', 'holds', 'hold')} {what}, {evidence}"
                yield Smell(
                    "multiple_value", [column.name], reason, advice, count, examples, probability
                )
                continue
        if verdicts is not None:
            examples = commonest(column, column.is_real)
            reason = f"the model takes cells such as {quoted(examples)} to hold several values"
            yield Smell(
                "multiple_value",
                [column.name],
                reason,
                advice,
                column.real_rows,
                examples,
                probability,
            )


def _evidence(column: ColumnProfile, separator: Separator) -> tuple[int, list[str], str]:
    several = np.array(separator.divides(column.values.str.head(_READ).to_list())) & column.is_real
    if not several.any():
        return 0, [], ""
    examples = commonest(column, several)
    sample = min(examples, key=len)
    evidence = (
        f"separated by {separator.name}: {quote(sample)} splits into "
        f"{quoted(filter(None, separator.split(sample)))}"
    )
    return column.rows_with(several), examples, evidence
