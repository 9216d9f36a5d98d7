"""How sure it is that a cell is wrong, when a later batch has far more of its like."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import polars as pl

from cellsift.checks.rule import TableRule, Violation
from cellsift.support.arrays import Mask

_SWING = 3
"""Healthy batches differ, so a share may grow by this factor and mean nothing."""
_FEWEST_ROWS, _LEAST_SHARE = 10, 0.2


class SurgeRule(TableRule):
    """A habit of the table learned from. It objects only when much of a batch breaks it."""

    compares_batches = True

    @abstractmethod
    def marks(self, cells: pl.DataFrame) -> Mask:
        """The rows that break the habit, each judged on its own."""

    @abstractmethod
    def reason(self, text: str) -> str: ...

    def violations(
        self, cells: pl.DataFrame, whole: tuple[int, int] | None = None
    ) -> Iterator[Violation]:
        """`whole` counts a table's marked rows and all its rows, where `cells` is part of it."""
        marks = self.marks(cells)
        marked, height = whole or (int(marks.sum()), len(marks))
        expected = _SWING * (self.tested - self.obeying + 3) / (self.tested + 3) * height
        if marked < max(2 * expected, _FEWEST_ROWS, _LEAST_SHARE * height):
            return
        # The share of them that the table learned from does not account for.
        strength, rows = min(1 - expected / marked, 0.95), np.flatnonzero(marks)
        texts = cells.to_series(self.column.at).gather(rows).to_list()
        reasons = {text: self.reason(text) for text in set(texts)}
        for row, text in zip(rows.tolist(), texts, strict=True):
            yield Violation(row, strength, reasons[text])
