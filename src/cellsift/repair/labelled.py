"""What the user has said about each column."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from cellsift.support.wording import quote

Row = Mapping[str, str]


class Correction(NamedTuple):
    old: str
    new: str
    row: Row


class LearnedRepair(NamedTuple):
    """What the corrections make of a value."""

    text: str
    odds: float
    """That it is right."""
    example: tuple[str, str]
    """A correction that it follows."""

    @property
    def basis(self) -> str:
        old, new = (quote(text) if text else "an empty cell" for text in self.example)
        return f"you corrected {old} to {new}"


class Labelled:
    def __init__(self) -> None:
        self.corrections: list[Correction] = []
        self.right_rows: list[Row] = []
        self.right: set[str] = set()
        """The values that were labelled right, or given as corrections."""
        self.wrong: set[str] = set()
        """The values that were only ever labelled wrong."""


def labelled_columns(examples: pl.DataFrame, verdicts: pl.DataFrame) -> dict[str, Labelled]:
    """`verdicts` has a row for each labelled cell: example, column, wrong and correction."""
    rows = examples.rows(named=True)
    labelled: defaultdict[str, Labelled] = defaultdict(Labelled)
    fields = (verdicts[name].to_list() for name in ("example", "column", "wrong", "correction"))
    for example, name, wrong, correction in zip(*fields, strict=True):
        row, said = rows[example], labelled[name]
        (said.wrong if wrong else said.right).add(row[name])
        if not wrong:
            said.right_rows.append(row)
        elif correction not in (None, row[name]):
            said.corrections.append(Correction(row[name], correction, row))
            said.right.add(correction)
    for said in labelled.values():
        said.wrong -= said.right
    return dict(labelled)
