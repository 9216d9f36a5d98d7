"""Compare a new batch with the history."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.guard.batch_statistics import (
    batch_statistics,
    column_changes,
    key_statistics,
    sent_again,
)
from cellsift.guard.calendar import Series, date_incidents, timeline_of
from cellsift.guard.column_statistics import ColumnSeries
from cellsift.guard.forecast import Timeline
from cellsift.guard.incident import Incident
from cellsift.guard.intervals import Statistic, alarms
from cellsift.guard.memory import Memory
from cellsift.guard.relations import Relations
from cellsift.guard.rule_statistics import rule_statistics
from cellsift.guard.scales import Quantile
from cellsift.guard.surge import is_slight, is_suspected, surge_statistic
from cellsift.profile.batch_summary import BatchSummary
from cellsift.profile.column_summary import summarise_column
from cellsift.profile.content import NUMERIC, Content

_TRIED_ROWS = 1000
_FOR_SURGES = 0.02
"""The part of the chance of a false stop that is kept for a surge of wrong cells."""
_DRIFTING = ("scale", "sign", "missing_category", "new_category")


class Comparison:
    """`sample` is some of the rows that `batch` summarises."""

    def __init__(self, memory: Memory, batch: BatchSummary, sample: pl.DataFrame) -> None:
        self._memory, self.batch, self.sample = memory, batch, sample
        self.history, self.reference = memory.history, memory.reference
        self._batches = len(self.history.batches) + 1
        known = set(self.history.headers).intersection(self.reference.columns)
        self.headers = [h for h in batch.columns if h in known and not memory.ignores(h)]

    def incidents(self) -> list[Incident]:
        """All of them, though several may have one cause."""
        history, batch, memory = self.history, self.batch, self._memory
        found = [*column_changes(history, [*batch.columns])]
        # A list of names may well stay as it was, and one batch cannot show how often it does.
        is_list = all(each.content not in NUMERIC for each in self.reference.columns.values())
        if len(history.batches) > 1 or not is_list:
            found += sent_again(history, batch)
        for header, series in self._dates.items():
            found += date_incidents(header, series)
        statistics = [*self._column_statistics(), *self.relations]
        statistics += batch_statistics(history, batch, len(statistics))
        found += map(Incident.of, alarms(statistics, self.timeline, 1 - _FOR_SURGES))
        found = [
            each
            for each in found
            if each.kind not in memory.ignored_kinds and not memory.ignores(each.column)
        ]
        return self._surge(found, statistics) or found

    def _surge(self, found: Sequence[Incident], statistics: Sequence[Statistic]) -> list[Incident]:
        """Once suspected in the columns that passed, it stands for the others' small faults."""
        others = [header for header in self.headers if header not in {x.column for x in found}]
        is_explained = {x.column for x in found} > {x.column for x in found if is_slight(x)}
        if is_explained or "wrong_cells" in self._memory.ignored_kinds:
            return []
        if not is_suspected(statistics, others):
            return []
        before, now = (
            self._memory.flags(self.headers, x) for x in (self.reference.cells, self.sample)
        )
        surge = surge_statistic(before, now, self.reference, self._batches)
        return [*map(Incident.of, alarms([surge], self.timeline, _FOR_SURGES))]

    def would_pass_as(self, header: str, other: str) -> bool:
        """Whether the batch's column `header` is like the history's column `other`."""
        column = self.reference.columns[other]
        cells = self.sample.get_column(header).alias("")
        cells = cells.gather_every(-(-len(cells) // _TRIED_ROWS))
        series = [*self.history.of_column(other), *summarise_column([cells], column)]
        return self._passes(other, series)

    def alike_without(self, lost: pl.Series, headers: Sequence[str]) -> list[str]:
        """Those of the batch's columns that are like the history's samples less the `lost` rows."""
        ends = np.cumsum([0, *(each.height for each in self.reference.samples)])
        samples = [
            sample.filter(~lost[start:stop])
            for sample, start, stop in zip(self.reference.samples, ends, ends[1:], strict=False)
        ]
        if not all(sample.height for sample in samples):
            return []
        earlier: Series = [None] * (len(self.history.batches) - len(samples))
        alike = []
        for header in headers:
            parts = [sample.get_column(header) for sample in samples]
            past = summarise_column(parts, self.reference.columns[header])
            if self._passes(header, [*earlier, *past, self.batch.columns[header]]):
                alike.append(header)
        return alike

    @cached_property
    def timeline(self) -> Timeline:
        return timeline_of(self._dates, len(self.history.batches))

    @cached_property
    def relations(self) -> list[Statistic]:
        columns = [self.reference.columns[header] for header in self.headers]
        samples = [*self.reference.samples, self.sample]
        rules = [x for x in self._memory.learned if {x.column.name, *x.keys} <= {*self.headers}]
        found = Relations(samples, columns, self._batches).statistics()
        return [
            *rule_statistics(rules, self.reference, self.sample, self._batches),
            *(each for each in found if not self._memory.is_switched_off(each)),
        ]

    def _passes(self, header: str, series: Series) -> bool:
        """With about the margins that the column has among all the others."""
        columns = self.reference.columns
        statistics = ColumnSeries(header, columns[header].content, series).statistics()
        return not alarms(statistics, self.timeline, 1 / (3 * len(columns)))

    def _column_statistics(self) -> Iterator[Statistic]:
        for header in self.headers:
            content = self.reference.columns[header].content
            accepted = self._memory.model.choices.accept.get(header, ())
            series = ColumnSeries(header, content, self._series(header), accepted)
            yield from map(self._with_persistence, series.statistics())
            if content in (Content.ID, Content.CODE, Content.CHECKED_CODE, Content.EMAIL):
                yield from key_statistics(self.history, self.batch, header)

    def _with_persistence(self, statistic: Statistic) -> Statistic:
        """A column whose rows follow one another, as a sensor's do, drifts more than a sample."""
        if statistic.kind not in _DRIFTING:
            return statistic
        persistence = self.reference.persistence[str(statistic.column)]
        if isinstance(statistic.scale, Quantile) and statistic.scale.level == 0.5:
            # The median of a sample is steady, but it takes a few batches to show that it is one.
            return replace(statistic, swing=statistic.swing * (1 + persistence), uncertainty=1)
        return replace(statistic, uncertainty=2 * persistence)

    def _series(self, header: str) -> Series:
        return [*self.history.of_column(header), self.batch.columns[header]]

    @cached_property
    def _dates(self) -> dict[str, Series]:
        columns = self.reference.columns
        return {h: self._series(h) for h in self.headers if columns[h].content is Content.DATE}
