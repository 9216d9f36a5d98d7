"""Read delimited text at Polars' speed without trusting it with anything irregular.

Polars pads short rows silently and pairs up stray quotes across rows. So the file is checked a
block at a time, the irregular rows are rewritten one by one, and Polars parses the result.
"""

import codecs
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from cellsift.support import progress
from cellsift.support.arrays import Ints
from cellsift.support.wording import counted
from cellsift.tables import limits
from cellsift.tables.content import Content, Data, as_utf8, codec_for, release
from cellsift.tables.csv_blocks import regular_run
from cellsift.tables.csv_layout import Layout, find_layout, unclosed_quote
from cellsift.tables.csv_records import Record, quoted
from cellsift.tables.headers import named_cells, rows_holding, skipped_note
from cellsift.tables.non_records import with_non_records
from cellsift.tables.table import OddRow, Table

BLOCK_BYTES = 1 << 18
BATCH_BYTES = 1 << 24
# Checking a block costs about as much as rewriting this many rows.
_WORTHWHILE_ROWS = 8

_Piece = tuple[bytes, Ints, Ints]
"""Rows as strict CSV, with their offsets and their source rows."""


@dataclass(frozen=True)
class CsvOrigin:
    content: Content
    codec: str
    layout: Layout
    has_mark: bool
    """Whether the text opens with a byte order mark."""
    places: dict[str, int]
    """Each column's position among a row's fields."""
    starts: Ints
    """Each data row's offset in the text as UTF-8."""


def read_csv(
    content: Content,
    data: Data,
    encoding: str | None,
    separator: str | None,
    header_row: int | None,
) -> Table:
    codec = codec_for(encoding)
    data = as_utf8(data, codec, content.name)
    layout = find_layout(data, content.name, separator, header_row)
    body = _Body(data, layout, content.name)
    grid, starts, rows = body.read()
    odd_rows = tuple(
        OddRow(int(rows.searchsorted(number)), text, fault) for number, text, fault in body.odd
    )
    cells, places = named_cells(grid, layout.headers)
    origin = CsvOrigin(content, codec, layout, data[:3] == codecs.BOM_UTF8, places, starts)
    notes = layout.notes + skipped_note(rows)
    table = Table(cells, rows, content.name, notes, odd_rows, origin, content.path)
    return with_non_records(table, [layout.headers[place] for place in places.values()])


class _Body:
    """Turns the data rows into strict CSV, and keeps track of where each came from."""

    def __init__(self, data: Data, layout: Layout, name: str) -> None:
        self.odd: list[tuple[int, str, str]] = []
        """The source row, text and fault of each odd row."""
        self._data, self._layout, self._name = data, layout, name
        self._position = layout.start
        self._number = layout.header.number + 1 if layout.header else 1
        self._count = 0
        self._block_bytes = BLOCK_BYTES

    def read(self) -> tuple[pl.DataFrame, Ints, Ints]:
        """The rows that hold any text, with their offsets and their source rows."""
        batches = [self._batch()]
        while self._position < len(self._data):
            progress.report("Reading", self._position, len(self._data))
            batches.append(self._batch())
        grids, starts, numbers = zip(*batches, strict=True)
        return pl.concat(grids, rechunk=False), np.concatenate(starts), np.concatenate(numbers)

    def _batch(self) -> tuple[pl.DataFrame, Ints, Ints]:
        pieces: list[_Piece] = [(b"", np.arange(0), np.arange(0))]
        stop = min(self._position + BATCH_BYTES, len(self._data))
        while self._position < stop:
            pieces += self._next_pieces()
        release(self._data)
        texts, *indexes = zip(*pieces, strict=True)
        grid, (starts, numbers) = _parse(texts, self._layout), map(np.concatenate, indexes)
        # In a table of one column, `""` is an empty cell and only a blank line is an empty row.
        if grid.width > 1 and (empty := rows_holding(grid, [""] * grid.width)).size:
            kept = np.delete(np.arange(grid.height), empty)
            return grid[kept], starts[kept], numbers[kept]
        return grid, starts, numbers

    def _next_pieces(self) -> list[_Piece]:
        """A run of regular rows, and then the row that ended it or was cut by the block."""
        block = self._data[self._position : self._position + self._block_bytes]
        run = regular_run(block, self._layout)
        regular = run.text, self._position + run.starts, self._number + run.places
        self._position += run.size
        self._number += run.rows
        self._count += len(run.places)
        # What follows an irregular row is checked in vain, so blocks shrink where those abound.
        self._block_bytes = min(max(3 * run.size, BLOCK_BYTES // 32), BLOCK_BYTES)
        rewritten = self._rewritten_rows(1 if run.rows >= _WORTHWHILE_ROWS else 64)
        limits.check_shape(self._name, self._count, len(self._layout.headers), len(self._data))
        return [regular, rewritten]

    def _rewritten_rows(self, count: int) -> _Piece:
        lines, starts, numbers = [], [], []
        for record in islice(self._layout.dialect.records(self._data, self._position), count):
            if line := self._rewritten(record):
                lines.append(line)
                starts.append(record.start)
                numbers.append(self._number)
            self._position = record.end
            self._number += 1
        self._count += len(lines)
        return b"".join(lines), np.array(starts, dtype=np.int64), np.array(numbers, dtype=np.int64)

    def _rewritten(self, record: Record) -> bytes | None:
        """The record with the header's number of fields, or None if it is blank."""
        layout, dialect, width = self._layout, self._layout.dialect, len(self._layout.headers)
        separator, fields = dialect.separator, record.fields
        if record.unclosed is not None:
            raise unclosed_quote(self._data, record.unclosed, self._name)
        text = separator.join(fields)
        if len(fields) > limits.MAX_COLUMNS or len(text) > limits.MAX_CELL_BYTES:
            limits.check_shape(self._name, 1, len(fields))
            limits.check_cell_size(self._name, self._number, max(map(len, fields)))
        if len(fields) == 1 and not text.strip():
            return None
        values = dialect.values(fields)
        if layout.trailing and len(values) > width and not values[-1]:
            values = values[:-1]
        if len(values) != width:
            if not b"".join(values).strip():
                return None
            fault = f"the row has {counted(len(values), 'field')} where the table has {width}"
            self.odd.append((self._number, text.decode(), fault))
        elif lines := _swallowed_rows(text, values, layout):
            fault = f"a pair of quotes joins {lines} lines that each have the fields of a whole row"
            self.odd.append((self._number, text.decode(), fault))
        if len(values) > width:
            # Surplus fields stay in the last cell, so that no text is lost.
            surplus = (separator + b" " * dialect.spaced).join(values[width - 1 :])
            values = [*values[: width - 1], surplus]
        line = separator.join(map(quoted, values))
        return line + separator * (width - len(values) + layout.trailing) + b"\n"


def _swallowed_rows(text: bytes, values: list[bytes], layout: Layout) -> int:
    """How many rows a record would be if its quotes were ditto or inch marks; 0 if it is sound."""
    separator, lines = layout.dialect.separator, text.split(b"\n")
    expected = len(layout.headers) + layout.trailing - 1
    if len(lines) == 1 or expected < 2 or any(line.count(separator) != expected for line in lines):
        return 0
    is_prose = not layout.dialect.spaced and any(separator + b" " in value for value in values)
    return 0 if is_prose else len(lines)


def _parse(texts: tuple[bytes, ...], layout: Layout) -> pl.DataFrame:
    separator = layout.dialect.separator.decode()
    names = [str(place) for place in range(len(layout.headers) + layout.trailing)]
    # A header of our own also stops Polars from taking a first cell for a compression mark.
    header = separator.join(names).encode() + b"\n"
    grid = pl.read_csv(
        b"".join([header, *texts]),
        separator=separator,
        schema=dict.fromkeys(names, pl.String),
        empty_string_is_null=False,
    )
    return grid.drop(names[-1]) if layout.trailing else grid
