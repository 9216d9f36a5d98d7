"""The usual detector, learning from a sample of a Spark DataFrame and judging all of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl
from pyspark.sql import DataFrame

from cellsift import detector as one_machine
from cellsift.detection import Detection
from cellsift.errors import TableError, UsageError
from cellsift.findings.layout import Layout
from cellsift.labelling.resume import Follower
from cellsift.method import Method
from cellsift.model import Model
from cellsift.pipeline import draw_reference
from cellsift.profile.keys import NEARLY_UNIQUE, unique_share
from cellsift.spark import plan
from cellsift.spark.source import OrderBy, Source
from cellsift.storage.labels_file import LabelsFile
from cellsift.support.atomic import check_writable
from cellsift.support.progress import report
from cellsift.tables.table import Table


@dataclass(frozen=True)
class _Fitted:
    source: Source
    ids: list[Any]
    """Of the rows in the detector's `table`."""


class Detector(one_machine.Detector):
    """`table` is the sample, and `ask`, `label` and `inspect` number its rows."""

    method: Method
    seed: int
    _fitted: _Fitted | None = None

    def fit(  # type: ignore[override]
        self, frame: DataFrame, /, id_column: str | None = None, *, order_by: OrderBy = None
    ) -> Self:
        """Learn from a sample, the only rows that reach the driver. Earlier labels are dropped.

        `order_by` names the column, or columns, that give the rows the order of a file's.
        """
        source = Source(frame, id_column, order_by)
        plan.check_id_name(source)
        # A whole number that only names its row has no spelling to get wrong.
        headers = [h for h in source.headers if h != source.id_column or not source.is_numbered]
        report("Counting the rows")
        if not headers or not source.rows:
            raise TableError(
                f"The DataFrame has no {'rows' if headers else 'column but its id'}, so there is "
                "nothing to learn from. Check the query that made it."
            )
        report("Drawing a sample")
        size = len(draw_reference(source.rows, len(headers), self.seed))
        ids, cells = source.sample(headers, size, self.seed)
        keys = [each.name for each in cells if unique_share(each.alias("")) >= NEARLY_UNIQUE]
        shares = source.unique_shares(keys) if size < source.rows else {}
        name = "table" if size == source.rows else f"sample of {source.rows:,} rows"
        table = Table(cells, _numbers(source, ids), name)
        learned = np.arange(len(ids)), source.rows, shares
        model = Model(table, Layout.of(cells), *learned, self.method, self.seed, self.rules)
        self.adopt(model.prepared())
        self._fitted = _Fitted(source, ids)
        return self

    def detect(  # type: ignore[override]
        self,
        frame: DataFrame | None = None,
        /,
        id_column: str | None = None,
        *,
        order_by: OrderBy = None,
        partitions: int | None = None,
    ) -> DataFrame:
        """The flagged cells of the fitted DataFrame or, given one, of another with its columns.

        They are what the saved model finds on one machine. Spark judges the rows at each action,
        in `partitions` tasks: by default, one for each core, of 1.5 to 8 million cells each.
        """
        self.model  # noqa: B018  (it says what to do if there is none)
        fitted = self._fitted.source if self._fitted else None
        if frame is None:
            fitted = self._own("Give detect() the DataFrame to judge, and its id_column.").source
            if id_column not in (None, fitted.id_column):
                raise UsageError("To use another id_column, give detect() the DataFrame too.")
            if order_by is not None:
                raise UsageError("Give order_by to fit(), which learns how the rows follow on.")
            return plan.findings(self, fitted, partitions, is_later_batch=False)
        if fitted:
            id_column = fitted.id_column if id_column is None else id_column
            order_by = fitted.order_by if order_by is None else order_by
        source = Source(frame, id_column, order_by)
        return plan.findings(self, source, partitions, is_later_batch=True)

    def id_of(self, row: int) -> Any:
        """The id of a row that `ask` gave."""
        return self._own("Its rows' ids are not saved.").ids[self._row(row)]

    def row_of(self, row_id: Any) -> int:
        """The number to label the row with this id by. It is fetched if the sample lacks it."""
        fitted = self._own("Fit it on the DataFrame to label that table's rows by id.")
        if row_id in fitted.ids:
            return fitted.ids.index(row_id)
        found, cells = fitted.source.row(self.table.cells.columns, row_id)
        if not found:
            raise UsageError(f"No row has {fitted.source.id_column} {row_id!r}. Check the id.")
        if found[0] not in fitted.ids:
            self._add_row(cells, _Fitted(fitted.source, fitted.ids + found))
        return self.row_of(found[0])

    def problems(self) -> pl.DataFrame:
        """The problems that the sample shows, which are those that can be decided on."""
        return self._detection().review(self.decisions).problems

    def smells(self) -> pl.DataFrame:
        """Findings about whole columns, as the sample shows them."""
        return self._find_smells(self.table)

    @contextmanager
    def labelling_page(self, labels_file: str | os.PathLike[str], port: int = 0) -> Iterator[str]:
        """Serve the labelling page for the sample during the block, and yield its address.

        The labels in the file, from earlier runs too, are this detector's once the block ends.
        """
        from cellsift.labelling.page.server import serving
        from cellsift.labelling.session import Session

        labels = LabelsFile(labels_file)
        check_writable(labels.path)
        saved = self.saved()
        sample = one_machine.Detector.restore(replace(saved, table_rows=saved.table.cells.height))
        follower = Follower(self, labels)
        follower.catch_up()
        try:
            with Session(sample, labels) as session, serving(session, port) as address:
                yield address
        finally:
            follower.catch_up()

    def _own_detection(self) -> Detection:
        """Of the sample, so that its problems can be decided on."""
        return self._detection()

    def _own(self, mend: str) -> _Fitted:
        if self._fitted is None:
            raise UsageError(f"This detector has not been fitted on a DataFrame here. {mend}")
        return self._fitted

    def _add_row(self, cells: pl.DataFrame, fitted: _Fitted) -> None:
        """The row can be labelled, but is not among those that statistics are learned from."""
        model, labels, skipped, decisions = self.model, self._labels, self._skipped, self.decisions
        numbers = _numbers(fitted.source, fitted.ids)
        table = Table(pl.concat([model.table.cells, cells]), numbers, model.table.name)
        learned = model.reference_rows, model.table_rows, model.unique_shares
        self.adopt(Model(table, model.layout, *learned, self.method, self.seed))
        self._labels, self._skipped, self._fitted = labels, skipped, fitted
        self.decisions = decisions


def scan(frame: DataFrame, /, id_column: str | None = None, **options: Any) -> DataFrame:
    """Find the wrong cells with no labels. Takes the options of `Detector`, and of `detect`."""
    order_by, partitions = options.pop("order_by", None), options.pop("partitions", None)
    return (
        Detector(**options).fit(frame, id_column, order_by=order_by).detect(partitions=partitions)
    )


def _numbers(source: Source, ids: list[Any]) -> np.ndarray:
    """What the page calls each row."""
    return np.array(ids, np.int64) if source.is_numbered else np.arange(1, len(ids) + 1)
