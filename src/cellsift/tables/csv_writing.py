"""Write delimited text: a copy that differs only in the changed fields, or a whole new table."""

from collections.abc import Iterator

import polars as pl

from cellsift.tables.content import as_utf8
from cellsift.tables.csv_reading import CsvOrigin
from cellsift.tables.csv_records import Dialect, quoted, unquoted
from cellsift.tables.edits import Edit, edits_by_row, spliced

_BATCH_ROWS = 200_000


def patched_csv(origin: CsvOrigin, changes: pl.DataFrame) -> Iterator[bytes]:
    """The source's text in UTF-8, with only the changed fields rewritten."""
    data = as_utf8(origin.content.load(), origin.codec, origin.content.name)
    dialect, last = origin.layout.dialect, len(origin.layout.headers) - 1

    def edits() -> Iterator[Edit[bytes]]:
        for row, new_cells in edits_by_row(changes):
            record = dialect.record_at(data, int(origin.starts[row]))
            fields = record.fields
            end = record.start + len(dialect.separator.join(fields))
            for column, new in new_cells.items():
                place = origin.places[column]
                fields += [b""] * (place + 1 - len(fields))
                if place == last:
                    # A long row's last cell stands for all its surplus fields.
                    del fields[last + 1 : len(fields) - (origin.layout.trailing and not fields[-1])]
                fields[place] = _field_like(fields[place], new.encode(), place, dialect)
            line = dialect.separator.join(fields)
            yield record.start, end, line if line.strip() or last else quoted(line)

    return spliced(data, edits())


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
