"""A value that a spreadsheet counted up when it was dragged down to fill the rows below."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.checks.rule import Rule, TableRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import QUANTITIES, Content
from cellsift.profile.table import TableProfile
from cellsift.support.wording import quote

_LAST_NUMBER = r"^(?<head>.*?)(?<number>\d{1,15})(?<tail>\D*)$"
_COMMON = 3


@dataclass(frozen=True, eq=False)
class NotDragged(TableRule):
    kind = "not_dragged"
    error_kind = "other"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} repeats its values, and does not count up from row to row"

    def violations(self, cells: pl.DataFrame) -> Iterator[Violation]:
        own, texts = self.column, cells.to_series(self.column.at)
        common = own.values.filter(own.counts >= _COMMON)
        rare = np.flatnonzero(~texts.is_in(common.implode()).to_numpy()[1:]) + 1
        # Only rare values that follow one another can be a dragged run.
        follows = np.diff(rare) == 1
        rare = rare[np.append(follows, False) | np.append(False, follows)] if len(rare) else rare
        if not len(rare):
            return
        counted = rare[_is_one_more(texts.gather(rare), texts.gather(rare - 1))]
        runs = [
            run
            for run in np.split(counted, np.flatnonzero(np.diff(counted) > 1) + 1)
            if len(run) > 1
        ]
        for run in runs if runs and not self._counts_by_itself else ():
            start = int(run[0]) - 1
            source = texts[start]
            copies = sum(each == source for each in texts[max(start - 3, 0) : int(run[-1]) + 4])
            if source not in common:
                continue
            odds = 3.0 ** (len(run) - 3) * copies**2 / (1 + len(runs) / 3)
            reason = (
                f"the rows count up by one from {quote(source)}, where the column's values "
                "otherwise repeat, as if a cell was dragged down in a spreadsheet"
            )
            for row in run.tolist():
                yield Violation(row, min(odds / (1 + odds), 0.92), reason, source)

    @cached_property
    def _counts_by_itself(self) -> bool:
        """Whether its common values follow one another too, as in a sorted column."""
        own = self.column
        is_common = own.counts[own.codes] >= _COMMON
        rows = np.flatnonzero((np.diff(own.codes) != 0) & is_common[1:] & is_common[:-1])[:1000]
        is_next = _is_one_more(own.cells.gather(rows + 1), own.cells.gather(rows))
        return bool(is_next.sum() > 0.35 * len(rows) + 1)


def _is_one_more(texts: pl.Series, previous: pl.Series) -> np.ndarray:
    now, before = (
        each.str.extract_groups(_LAST_NUMBER).struct.unnest() for each in (texts, previous)
    )
    is_next = (
        now["number"].cast(pl.Int64, strict=False) - before["number"].cast(pl.Int64, strict=False)
        == 1
    )
    is_next &= (now["head"] == before["head"]) & (now["tail"] == before["tail"])
    return is_next.fill_null(False).to_numpy()


def find(profile: TableProfile) -> Iterator[Rule]:
    return (NotDragged(column) for column in profile.columns if _repeats(column))


def _repeats(column: ColumnProfile) -> bool:
    """Whether it names things that many rows share. Amounts and dates count up by themselves."""
    if (
        column.content in QUANTITIES | {Content.DATE}
        or column.share(column.counts >= _COMMON) < 0.8
    ):
        return False
    return bool(column.values.str.contains(r"\d").any())
