"""The Spark query that turns a table into its findings."""

import warnings
from numbers import Integral

from pyspark.sql import DataFrame, types
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from cellsift.detector import Detector
from cellsift.errors import CellsiftWarning, UsageError
from cellsift.spark import exchange, tasks
from cellsift.spark.exchange import ADDRESS, SHARD
from cellsift.spark.source import Source
from cellsift.spark.text import ID
from cellsift.support.wording import listed

_PARTITION_CELLS = 1_500_000
_ENDS_IN_OFFSET = r":\d\d(\.\d+)?[+-]\d\d:\d\d$"


def findings(detector: Detector, source: Source, partitions: int | None) -> DataFrame:
    headers = detector.model.layout.matched(source.headers).headers
    _check(source, partitions)
    if extra := [repr(h) for h in source.headers if h not in (*headers, source.id_column)]:
        message = f"Not judged, because the model has no such column: {listed(extra)}."
        warnings.warn(message, CellsiftWarning, stacklevel=3)
    needed = -(-source.rows * len(headers) // _PARTITION_CELLS)
    partitions = int(partitions or max(needed, 1))

    # Rows are placed by their id alone, so a task that is run again gets the same rows.
    rows = source.typed(headers, _zoned(detector, headers)).withColumn(ADDRESS, sql.xxhash64(ID))
    rows = rows.repartition(partitions, ADDRESS)
    answers = _answers(detector, rows, partitions)
    judging = tasks.Judging(tasks.packed(detector), headers, tasks.releases())
    schema = types.StructType([rows.schema[ID], *from_arrow_schema(tasks.FINDING)])
    mixed = rows.unionByName(answers, allowMissingColumns=True).repartition(partitions, ADDRESS)
    return mixed.mapInArrow(judging, schema).toDF(source.id_column, *tasks.FINDING.names)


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


def _answers(detector: Detector, rows: DataFrame, partitions: int) -> DataFrame:
    schema, pipeline = from_arrow_schema(exchange.ANSWERS), detector.model.pipeline
    tallied = pipeline.evidence.tallied
    if partitions == 1 or not tallied:
        return rows.sparkSession.createDataFrame([], schema).limit(0)
    counting = tasks.Counting(tallied, pipeline.table.width, partitions, tasks.releases())
    counts = rows.mapInArrow(counting, from_arrow_schema(exchange.COUNTS))
    answerer = exchange.Answerer(tallied, pipeline.reference.cells)
    shards = counts.repartition(partitions, SHARD).groupBy(SHARD)
    # Spark tells the form of the function by its parameters, and would count `self`.
    return shards.applyInArrow(lambda shard: answerer.answer(shard), schema)


def _zoned(detector: Detector, headers: tuple[str, ...]) -> list[str]:
    """The columns whose times the model learned with offsets from UTC."""
    columns = zip(headers, detector.model.pipeline.reference.cells, strict=True)
    return [header for header, cells in columns if cells.str.contains(_ENDS_IN_OFFSET).any()]
