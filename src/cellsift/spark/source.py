"""The user's DataFrame: checked, counted and sampled where it lies."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as sql

from cellsift.errors import TableError, UsageError
from cellsift.spark.text import ID, cell_name, cells_text, with_large_text
from cellsift.support.unknown import unknown_name
from cellsift.support.wording import counted, listed
from cellsift.tables.headers import distinct_names

_NESTED = (types.ArrayType, types.MapType, types.StructType, types.UserDefinedType)
# Arrow has no form for these, or none that reads as text.
_TEXT_BY_SPARK = (
    types.NullType,
    types.VariantType,
    types.YearMonthIntervalType,
    types.CalendarIntervalType,
)
_HOW_TO_NUMBER = (
    "To number the rows, add frame.withColumn('row_id', monotonically_increasing_id()) "
    "and save that table first, so that the numbers stay put."
)

OrderBy = str | Sequence[str] | None
ORDER = "order"


@dataclass(frozen=True)
class _Survey:
    rows: int
    timed: frozenset[str]
    """The timestamp columns that hold more than midnights."""


class Source:
    """Columns go by position inside Spark, which would read a dot in a name as a path."""

    def __init__(self, frame: Any, id_column: str | None, order_by: OrderBy = None) -> None:
        if not isinstance(frame, DataFrame):
            raise TableError(
                f"cellsift.spark takes a Spark DataFrame, not a {type(frame).__module__}."
                f"{type(frame).__name__}. Load it with spark.read, or use cellsift.Detector."
            )
        if frame.isStreaming:
            raise TableError("A stream has no end to count to. Call detect() in foreachBatch.")
        self.headers = distinct_names(frame.columns)
        self.id_column = _id_header(id_column, self.headers)
        self._frame = frame.toDF(*map(cell_name, range(len(self.headers))))
        self._fields = dict(zip(self.headers, self._frame.schema, strict=True))
        self.id_type = self._fields[self.id_column].dataType
        if isinstance(self.id_type, (*_NESTED, *_TEXT_BY_SPARK)):
            raise TableError(
                f"The id column {self.id_column!r} is of type {self.id_type.simpleString()}. "
                "Give a column of numbers or text; concat_ws makes one of several."
            )
        self._id = self._column(self.id_column)
        names = [order_by] if isinstance(order_by, str) else order_by or ()
        self.order_by = tuple(map(self._order_header, names))

    @property
    def rows(self) -> int:
        return self._survey.rows

    @property
    def is_numbered(self) -> bool:
        return isinstance(self.id_type, types.IntegralType)

    @property
    def wants_large_text(self) -> bool:
        settings = self._frame.sparkSession.conf
        return settings.get("spark.sql.execution.arrow.useLargeVarTypes").lower() == "true"

    @property
    def cores(self) -> int:
        """Spark Connect does not say, so it is taken to have plenty."""
        try:
            return self._frame.sparkSession.sparkContext.defaultParallelism
        except (AttributeError, NotImplementedError):
            return sys.maxsize

    def typed(self, headers: Sequence[str], zoned: Sequence[str] = ()) -> DataFrame:
        """The id and these columns, in the form that `cells_text` takes, and what orders them.

        A timestamp is the session's wall-clock time, as Spark shows it, unless it is `zoned`.
        """
        cells = (self._typed(header, header in zoned) for header in headers)
        order = sql.struct(*map(self._column, self.order_by), self._id.alias(ID)).alias(ORDER)
        return self._frame.select(
            self._id.alias(ID), order, *(cell.alias(cell_name(at)) for at, cell in enumerate(cells))
        )

    def sample(
        self, headers: Sequence[str], size: int, seed: int, zoned: Sequence[str] = ()
    ) -> tuple[list[Any], pl.DataFrame]:
        """The ids and text of `size` rows, in their order. Only the ids decide which rows."""
        lot = sql.pmod(sql.xxhash64(sql.lit(seed), ID), sql.lit(self.rows))
        # Without the filter, every partition would put forward `size` rows of its own.
        drawn = self.typed(headers, zoned).filter(lot < 1.2 * size + 200)
        return self._fetch(drawn.orderBy(lot, ID).limit(size).orderBy(ORDER), headers)

    def row(self, headers: Sequence[str], wanted: Any) -> tuple[list[Any], pl.DataFrame]:
        """As `sample`, for the row with this id, if there is one."""
        found = sql.col(ID) == sql.lit(wanted).try_cast(self.id_type)
        return self._fetch(self.typed(headers).filter(found), headers)

    def unique_shares(self, headers: Sequence[str]) -> dict[str, float]:
        """For each column, its different values as a share of its filled cells."""
        if not headers:
            return {}
        filled = sql.posexplode(sql.array(*map(self._filled_hash, headers)))
        share = sql.count_distinct("col") / sql.count("col")
        shares = self._frame.select(filled).dropna().groupBy("pos").agg(share).collect()
        return {headers[at]: share for at, share in sorted(shares)}

    @cached_property
    def _survey(self) -> _Survey:
        stamps = [
            header
            for header, field in self._fields.items()
            if isinstance(field.dataType, types.TimestampType | types.TimestampNTZType)
        ]
        clocks = (self._column(header).cast("timestamp_ntz") for header in stamps)
        rows, filled, distinct, *timed = self._frame.agg(
            sql.count("*"),
            sql.count(self._id),
            sql.count_distinct(self._id),
            *(sql.bool_or(each != each.cast("date").cast("timestamp_ntz")) for each in clocks),
        ).collect()[0]
        if filled < rows:
            raise TableError(
                f"The id column {self.id_column!r} is null in {counted(rows - filled, 'row')}, "
                f"so findings could not name them. Give a column that is never null. "
                + _HOW_TO_NUMBER
            )
        if distinct < rows:
            value, holders = self._frame.groupBy(self._id).count().filter("count > 1").first()
            raise TableError(
                f"The id column {self.id_column!r} is not unique: {value!r} is in {holders:,} "
                f"rows. Give a column that is, and these repeats will be judged like any other. "
                + _HOW_TO_NUMBER
            )
        return _Survey(rows, frozenset(h for h, held in zip(stamps, timed, strict=True) if held))

    def _column(self, header: str) -> Column:
        return sql.col(self._fields[header].name)

    def _typed(self, header: str, zoned: bool) -> Column:
        column, kind = self._column(header), self._fields[header].dataType
        if isinstance(kind, types.TimestampType) and zoned:
            return _with_offset(column)
        if isinstance(kind, types.TimestampType | types.TimestampNTZType):
            return column.cast("timestamp_ntz" if header in self._survey.timed else "date")
        readable = _readable(kind, zoned)
        return column if readable.simpleString() == kind.simpleString() else column.cast(readable)

    def _order_header(self, name: Any) -> str:
        if (header := _header_for(name, self.headers)) is None:
            raise unknown_name("column to order by", str(name), self.headers)
        if isinstance(kind := self._fields[header].dataType, (*_NESTED, *_TEXT_BY_SPARK)):
            raise UsageError(
                f"Rows cannot be ordered by {header!r}, which is of type {kind.simpleString()}. "
                "Give order_by a column of numbers, dates or text."
            )
        return header

    def _filled_hash(self, header: str) -> Column:
        column = self._column(header)
        filled = column.cast("string") != ""
        if isinstance(self._fields[header].dataType, types.FloatType | types.DoubleType):
            filled &= ~sql.isnan(column)
        return sql.when(filled, sql.xxhash64(column.cast("string")))

    def _fetch(self, typed: DataFrame, headers: Sequence[str]) -> tuple[list[Any], pl.DataFrame]:
        typed = typed.drop(ORDER)
        names, is_large = typed.columns[1:], self.wants_large_text

        def as_text(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                texts = (each.to_arrow().cast(pa.string()) for each in cells_text(batch, names))
                table = pa.table([batch[ID], *texts], [ID, *names])
                yield from (with_large_text(table) if is_large else table).to_batches()

        fields = [typed.schema[ID], *(types.StructField(n, types.StringType()) for n in names)]
        fetched = typed.mapInArrow(as_text, types.StructType(fields)).toArrow()
        cells = pl.DataFrame(fetched.drop_columns(ID).rename_columns(list(headers)))
        return fetched[ID].to_pylist(), cells.rechunk()


def _id_header(name: str | None, headers: list[str]) -> str:
    choices = f"Choose from {listed([*map(repr, headers)], 30)}. {_HOW_TO_NUMBER}"
    if not isinstance(name, str):
        raise UsageError(
            f"Spark's rows have no order, so id_column must name a unique column. {choices}"
        )
    if (header := _header_for(name, headers)) is None:
        raise UsageError(f"There is no id column {name!r}. {choices}")
    return header


def _header_for(name: Any, headers: list[str]) -> str | None:
    """Spark's names ignore case."""
    matches = [name] if name in headers else [h for h in headers if h.lower() == str(name).lower()]
    return matches[0] if len(matches) == 1 else None


def _readable(kind: Any, zoned: bool) -> Any:
    """The type to cast to, at any depth, so that Arrow's form of it reads as text.

    It allows nulls throughout, as a cast from a Variant must.
    """
    match kind:
        case types.ArrayType():
            return types.ArrayType(_readable(kind.elementType, zoned))
        case types.MapType():
            inner = (_readable(each, zoned) for each in (kind.keyType, kind.valueType))
            return types.MapType(*inner)
        case types.StructType():
            fields = ((each.name, _readable(each.dataType, zoned)) for each in kind)
            return types.StructType([types.StructField(*each) for each in fields])
        case types.TimestampType() if not zoned:
            return types.TimestampNTZType()
    return types.StringType() if isinstance(kind, _TEXT_BY_SPARK) else kind


def _with_offset(moment: Column) -> Column:
    """Spark writes it, since Java has names for zones that Polars lacks, such as GMT+05:30."""
    text = sql.date_format(moment, "yyyy-MM-dd HH:mm:ss.SSSSSSxxx")
    return sql.regexp_replace(text, r"(\.000)?000(?=[+-]\d\d:)", "")
