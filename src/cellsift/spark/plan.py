"""The Spark query that turns a table into its findings."""

import warnings
from numbers import Integral

import polars as pl
from pyspark.sql import DataFrame, types
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from cellsift.detector import Detector
from cellsift.errors import CellsiftWarning, UsageError
from cellsift.spark import exchange, ordering, tasks
from cellsift.spark.exchange import ADDRESS, SHARD
from cellsift.spark.source import ORDER, Source
from cellsift.spark.text import ID
from cellsift.support.wording import listed

PARTITION_CELLS = 1_500_000
"""The fewest that are worth a task."""
_MOST_PARTITION_CELLS = 8_000_000
_ENDS_IN_OFFSET = r":\d\d(\.\d+)?[+-]\d\d:\d\d($|\x22)"


def findings(
    detector: Detector, source: Source, partitions: int | None, *, is_later_batch: bool
) -> DataFrame:
    headers = detector.model.layout.matched(source.headers).headers
    _check(source, partitions)
    if extra := [repr(h) for h in source.headers if h not in (*headers, source.id_column)]:
        message = f"Not judged, because the model has no such column: {listed(extra)}."
        warnings.warn(message, CellsiftWarning, stacklevel=3)
    if not source.order_by and (note := ordering.note_on_order(detector.model.pipeline)):
        warnings.warn(note, CellsiftWarning, stacklevel=3)
    partitions = int(partitions or _usual_partitions(source.rows * len(headers), source.cores))

    # Rows are placed by their id alone, so a task that is run again gets the same rows.
    zoned = [headers[int(at)] for at in zoned_headers(detector.model.pipeline.reference.cells)]
    rows = source.typed(headers, zoned).withColumn(ADDRESS, sql.xxhash64(ID))
    settings = partitions, is_later_batch, source.wants_large_text, tasks.releases()
    job = tasks.Job(tasks.packed(detector), headers, *settings)
    ordered = _ordered_violations(job, detector, source, rows)
    rows = rows.drop(ORDER)
    mixed = rows.unionByName(_answers(job, detector, rows), allowMissingColumns=True)
    mixed = mixed.unionByName(ordered, allowMissingColumns=True).repartition(partitions, ADDRESS)
    schema = types.StructType([rows.schema[ID], *from_arrow_schema(tasks.FINDING)])
    found = mixed.mapInArrow(lambda batches: job.judge(batches), schema)
    return found.toDF(source.id_column, *tasks.FINDING.names)


def _usual_partitions(cells: int, cores: int) -> int:
    """Enough to fill the cores and to fit in memory, and no more: each adds to the exchange."""
    rounds = -(-cells // (cores * _MOST_PARTITION_CELLS))
    return max(min(cores * rounds, -(-cells // PARTITION_CELLS)), 1)


def check_id_name(source: Source) -> None:
    if source.id_column.lower() in tasks.FINDING.names:
        raise UsageError(
            f"The id column cannot be called {source.id_column!r}, as the findings have a column "
            "of that name. Copy it to another with withColumn, and give that as id_column."
        )


def _check(source: Source, partitions: int | None) -> None:
    check_id_name(source)
    if partitions is not None and (not isinstance(partitions, Integral) or partitions < 1):
        raise UsageError(f"partitions is a whole number from 1 up, but {partitions!r} was given.")


# The tasks are wrapped because Spark tells a function's form by its parameters, `self` included.
def _answers(job: tasks.Job, detector: Detector, rows: DataFrame) -> DataFrame:
    schema, tallied = from_arrow_schema(exchange.ANSWERS), tasks.tallied(detector.model)
    if job.partitions == 1 or not (tallied or job.is_later_batch):
        return _nothing(rows, schema)
    counts = rows.repartition(job.partitions, ADDRESS).mapInArrow(
        lambda batches: job.count(batches), from_arrow_schema(exchange.COUNTS)
    )
    answerer = exchange.Answerer(tallied, detector.model.pipeline.reference.cells)
    shards = counts.repartition(job.partitions, SHARD).groupBy(SHARD)
    return shards.applyInArrow(lambda shard: job.for_spark(answerer.answer(shard)), schema)


def _ordered_violations(
    job: tasks.Job, detector: Detector, source: Source, rows: DataFrame
) -> DataFrame:
    schema = from_arrow_schema(ordering.VIOLATIONS)
    if not source.order_by or not ordering.ordered_rules(detector.model.pipeline.rules):
        return _nothing(rows, schema)
    stretches = max(-(-source.rows * len(job.headers) // ordering.STRETCH_CELLS), 1)
    in_order = rows.repartitionByRange(stretches, ORDER).sortWithinPartitions(ORDER).drop(ORDER)
    return in_order.mapInArrow(lambda batches: job.run_in_order(batches), schema)


def _nothing(rows: DataFrame, schema: types.StructType) -> DataFrame:
    return rows.sparkSession.createDataFrame([], schema).limit(0)


def zoned_headers(learned: pl.DataFrame) -> list[str]:
    """The columns whose times were learned with offsets from UTC."""
    return [cells.name for cells in learned if cells.alias("").str.contains(_ENDS_IN_OFFSET).any()]
