"""Read a Parquet file, or a folder of them that holds one table."""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from cellsift.errors import TableError
from cellsift.support.inputs import files_behind
from cellsift.support.wording import counted
from cellsift.tables import limits
from cellsift.tables.content import Content, Data
from cellsift.tables.folders import parquet_parts, partition_values
from cellsift.tables.frame_reading import POLARS_FAILURES, FrameOrigin, table_of
from cellsift.tables.parquet.file import Element, ParquetFile, Physical
from cellsift.tables.table import Table
from cellsift.tables.text import offset_text

# Parquet stores repeated text once, so it is allowed to unpack further than gzip is.
_ALLOWANCE = 10
_ARROW_SCHEMA = "ARROW:schema"
# A zone such as +05:30 in Arrow's schema, after its length. Polars knows only whole hours.
_ODD_ZONE = re.compile(rb"\x06\0\0\0([+-]\d\d:(?!00)\d\d)\0")
_NAMES_FOR_UTC = ("Zulu", "UCT", "GMT0", "GMT+0", "GMT-0")


@dataclass(frozen=True)
class Part:
    content: Content
    frame: pl.DataFrame
    """The file's own columns, with their types."""


@dataclass(frozen=True)
class ParquetOrigin(FrameOrigin):
    parts: Sequence[Part] = ()
    folder: Path | None = None


def read_parquet(content: Content, data: Data) -> Table:
    part, frame = _read_part(content, data)
    with refusing_damage(content.name):
        table = table_of(frame.columns, frame.get_columns(), content.name)
    return replace(table, origin=ParquetOrigin(frame, True, parts=[part]), path=content.path)


def read_parquet_folder(folder: Path) -> Table:
    """Each `key=value` in a file's path is a column, whose text stays as the path has it."""
    folder = folder.resolve()
    parts, frames, rows = [], [], 0
    for path in parquet_parts(folder):
        content = replace(Content.of_file(path), name=path.relative_to(folder.parent).as_posix())
        part, frame = _read_part(content, content.load())
        keys = partition_values(path.relative_to(folder))
        added = {key: pl.lit(text) for key, text in keys.items() if key not in frame.columns}
        parts.append(part)
        frames.append(frame.with_columns(**added))
        limits.check_shape(folder.name, rows := rows + frame.height, frame.width)
    _check_alike(parts)
    try:
        whole = pl.concat(frames, how="diagonal_relaxed")
    except POLARS_FAILURES:
        raise TableError(
            f"The files in {folder.name} give a column types that do not mix. Read them one at a "
            "time, or write the folder again with one schema."
        ) from None
    with refusing_damage(folder.name):
        table = table_of(whole.columns, whole.get_columns(), folder.name)
    origin = ParquetOrigin(whole, True, parts=parts, folder=folder)
    notes = (counted(len(parts), "Parquet file"),)
    files = files_behind(part.content.path for part in parts)
    return replace(table, notes=notes, origin=origin, path=folder, inputs=files)


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (*POLARS_FAILURES, OSError, LookupError, TypeError, ValueError) as error:
        raise TableError(
            f"{name} is a damaged Parquet file, or has a type that cannot be read "
            f"({str(error).partition(chr(10))[0][:160]}). Export it again, or as CSV."
        ) from None


def _read_part(content: Content, data: Data) -> tuple[Part, pl.DataFrame]:
    """The part, and its frame with text for the types that Polars cannot show."""
    with refusing_damage(content.name):
        source, offsets = _with_known_zones(data, content)
        plan = _scan(source)
        if any("'ns'" in repr(kind) for kind in plan.collect_schema().values()):
            plan = _scan(source, _schema_for_int96(plan.collect_schema(), ParquetFile(data)))
        height = plan.select(pl.len()).collect().item()
        width = len(plan.collect_schema())
        limits.check_shape(content.name, height, width, len(data) * limits.MAX_PACKING_RATIO)
        frame = plan.collect()
        limits.check_unpacking(content.name, len(data) * _ALLOWANCE, _text_bytes(frame))
        zoned = ((each, offsets.get(getattr(each.dtype, "time_zone", ""))) for each in frame)
        shown = [
            offset_text(each, offset).alias(each.name) if offset else each for each, offset in zoned
        ]
    return Part(content, frame), pl.DataFrame(shown)


def _scan(source: bytes | Path, schema: dict[str, Any] | None = None) -> pl.LazyFrame:
    return pl.scan_parquet(_opened(source), glob=False, hive_partitioning=False, schema=schema)


def _opened(source: bytes | Path) -> io.BytesIO | Path:
    return io.BytesIO(source) if isinstance(source, bytes) else source


def _with_known_zones(data: Data, content: Content) -> tuple[bytes | Path, dict[str, str]]:
    """The file with a name for UTC in place of each odd zone, and the zone for each such name."""
    source = data if isinstance(data, bytes) else content.path
    assert source is not None
    encoded = pl.read_parquet_metadata(_opened(source)).get(_ARROW_SCHEMA, "")
    schema = base64.b64decode(encoded)
    names = dict(zip(dict.fromkeys(_ODD_ZONE.findall(schema)), _NAMES_FOR_UTC, strict=False))
    if not names:
        return source, {}

    def renamed(zone: re.Match[bytes]) -> bytes:
        name = names.get(zone[1], "UTC").encode()
        return (len(name).to_bytes(4, "little") + name).ljust(len(zone[0]), b"\0")

    before, _, after = data[:].rpartition(encoded.encode())
    known = before + base64.b64encode(_ODD_ZONE.sub(renamed, schema)) + after
    return known, {name: zone.decode() for zone, name in names.items()}


def _schema_for_int96(schema: pl.Schema, file: ParquetFile) -> dict[str, Any]:
    """Spark's timestamps run from year 1 to 9999, which nanoseconds cannot count."""
    return {
        name: _in_microseconds(kind)
        if any(each.get(Element.TYPE) == Physical.INT96 for each in column.elements)
        else kind
        for (name, kind), column in zip(schema.items(), file.columns, strict=True)
    }


def _in_microseconds(kind: Any) -> Any:
    match kind:
        case pl.Datetime():
            return pl.Datetime("us", kind.time_zone)
        case pl.List():
            return pl.List(_in_microseconds(kind.inner))
        case pl.Struct():
            return pl.Struct({each.name: _in_microseconds(each.dtype) for each in kind.fields})
        case pl.Map():
            return pl.Map(_in_microseconds(kind.key), _in_microseconds(kind.value))
    return kind


def _text_bytes(frame: pl.DataFrame) -> int:
    """A long text that is stored once may stand in every row."""
    texts = pl.col(pl.String).str.len_bytes(), pl.col(pl.Categorical, pl.Enum).cat.len_bytes()
    return sum(int(sizes.cast(pl.Int64).sum()) for kind in texts for sizes in frame.select(kind))


def _check_alike(parts: Sequence[Part]) -> None:
    """Columns come and go over a table's life, but most of them stay."""
    first, *others = parts
    for other in others:
        shared = set(first.frame.columns) & set(other.frame.columns)
        if 2 * len(shared) <= min(first.frame.width, other.frame.width):
            raise TableError(
                f"{first.content.name} and {other.content.name} have different columns, so their "
                "folder is not one table. Name a table inside it."
            )
