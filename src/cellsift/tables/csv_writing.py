"""Write delimited text: a copy that differs only in the changed fields, or a whole new table."""

from collections.abc import Iterator

import polars as pl

from cellsift.tables.content import Data, as_utf8
from cellsift.tables.csv_layout import Layout
from cellsift.tables.csv_reading import CsvOrigin
from cellsift.tables.csv_records import Dialect, quoted, unquoted
from cellsift.tables.edits import Edit, spliced

_BATCH_ROWS = 200_000


def patched_csv(origin: CsvOrigin, changes: pl.DataFrame) -> Iterator[bytes]:
    """The source's text in UTF-8, with only the changed fields rewritten."""
    data = origin.content.load()
    if origin.codec != "utf-8":
        data = as_utf8(data, origin.codec, origin.content.name)
    located = changes.select(
        start=pl.Series(origin.starts[changes["row"].to_numpy()]),
        place=pl.col("column").replace_strict(origin.places, return_dtype=pl.Int64),
        new=pl.col("new").cast(pl.Binary),
    )
    return spliced(data, _edits(data, origin.layout, located.sort("start", "place")))


def _edits(data: Data, layout: Layout, located: pl.DataFrame) -> Iterator[Edit[bytes]]:
    dialect, separator, last = layout.dialect, layout.dialect.separator, len(layout.headers) - 1
    patterns = {place: dialect.field_pattern(place) for place in located["place"].unique()}
    lengthened: dict[int, int] = {}
    for row_start, place, new in located.iter_rows():
        if found := patterns[place].match(data, row_start):
            start, end = found.span(1)
            field = _field_like(found[1], new, place, dialect)
            if place == last and data[end : end + 1] == separator:
                # A long row's last cell stands for all its surplus fields.
                *fields, final = dialect.record_at(data, start).fields
                surplus = fields if layout.trailing and not final else [*fields, final]
                end = start + len(separator.join(surplus))
            # A blank line would not be a row.
            yield start, end, field if last or field.strip() else quoted(new)
        else:
            fields = dialect.record_at(data, row_start).fields
            end = row_start + len(separator.join(fields))
            missing = place - lengthened.get(row_start, len(fields) - 1)
            lengthened[row_start] = place
            yield end, end, separator * missing + _field_like(b"", new, place, dialect)


def _field_like(old: bytes, value: bytes, place: int, dialect: Dialect) -> bytes:
    space = b" " if dialect.spaced and place else b""
    old = old.removeprefix(space)
    # Quotes stay where the file has them by habit, and go where the old value needed them.
    by_habit = old[:1] == b'"' and old == quoted(before := unquoted(old)) != dialect.written(before)
    return space + (quoted(value) if by_habit else dialect.written(value))


def whole_csv(
    cells: pl.DataFrame, separator: str, line_end: str, has_header: bool
) -> Iterator[bytes]:
    # With one column, quotes keep an empty cell from being a blank line, and a semicolon from
    # being taken for the separator.
    single = cells.width == 1
    for start in range(0, max(cells.height, 1), _BATCH_ROWS):
        batch = cells.slice(start, _BATCH_ROWS)
        yield (
            (batch if single else batch.select(pl.all().replace("", None)))
            .write_csv(
                separator=separator,
                line_terminator=line_end,
                include_header=has_header and start == 0,
                quote_style="always" if single else "necessary",
            )
            .encode()
        )
