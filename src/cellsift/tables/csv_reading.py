"""Read delimited text at Polars' speed without trusting it with anything irregular.

Polars pads short rows silently and pairs up stray quotes across rows. So the file is checked a
block at a time; a block that is not strictly regular is rewritten record by record until it is,
and Polars parses the result.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from cellsift.support import progress
from cellsift.support.arrays import Ints
from cellsift.tables import limits
from cellsift.tables.content import Content, Data, as_utf8, codec_for, release
from cellsift.tables.csv_layout import Layout, find_layout, unclosed_quote
from cellsift.tables.csv_records import Record, quoted
from cellsift.tables.headers import empty_rows, named_cells, skipped_note
from cellsift.tables.table import OddRow, Table

BLOCK_BYTES = 1 << 18
BATCH_BYTES = 1 << 24
_QUOTE, _RETURN, _NEWLINE, _SPACE = b'"\r\n '


@dataclass(frozen=True)
class CsvOrigin:
    content: Content
    codec: str
    layout: Layout
    has_mark: bool
    """Whether the file opens with a byte order mark."""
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
    codec = codec_for(encoding, data)
    data = as_utf8(data, codec, content.name)
    layout = find_layout(data, content.name, separator, header_row)
    body = _Body(data, layout, content.name)
    grid = pl.concat([_parse(batch, layout) for batch in body.batches()], rechunk=False)
    starts, rows = np.concatenate(body.starts), np.concatenate(body.numbers)
    odd_numbers = np.array([number for number, _, _ in body.odd], dtype=np.int64)
    # In a table of one column, `""` is an empty cell and only a blank line is an empty row.
    if len(layout.headers) > 1 and (empty := empty_rows(grid)).size:
        kept = np.ones(grid.height, dtype=bool)
        kept[empty] = False
        grid, starts, rows = grid.filter(kept), starts[kept], rows[kept]
    odd_rows = tuple(
        OddRow(row, text, reason)
        for row, (_, text, reason) in zip(
            np.searchsorted(rows, odd_numbers).tolist(), body.odd, strict=True
        )
    )
    cells, places = named_cells(grid, layout.headers)
    origin = CsvOrigin(content, codec, layout, data[:3] == "\ufeff".encode(), places, starts)
    notes = layout.notes + skipped_note(rows)
    return Table(cells, rows, content.name, notes, odd_rows, origin, content.path)


@dataclass
class _Body:
    """Turns the data rows into regular CSV, and keeps track of where each came from."""

    data: Data
    layout: Layout
    name: str
    starts: list[Ints] = field(default_factory=lambda: [np.arange(0)])
    numbers: list[Ints] = field(default_factory=lambda: [np.arange(0)])
    odd: list[tuple[int, str, str]] = field(default_factory=list)
    """The source row, text and fault of each odd row."""

    def __post_init__(self) -> None:
        self.position = self.layout.start
        self.number = self.layout.header.number + 1 if self.layout.header else 1
        self.count = 0

    def batches(self) -> Iterator[list[bytes]]:
        batch: list[bytes] = []
        size = 0
        while self.position < len(self.data):
            batch.append(self._regular_block() or self._rewritten_block())
            size += len(batch[-1])
            if size >= BATCH_BYTES:
                release(self.data)
                progress.report("Reading", self.position, len(self.data))
                yield batch
                batch, size = [], 0
        yield batch

    def _regular_block(self) -> bytes | None:
        block = self.data[self.position : self.position + BLOCK_BYTES]
        ends = None if self.layout.dialect.spaced else _regular_ends(block, self.layout)
        if ends is None:
            return None
        self._keep(self.position + np.append(0, ends[:-1]), self.number + np.arange(len(ends)))
        self.position += int(ends[-1])
        self.number += len(ends)
        return block[: ends[-1]]

    def _rewritten_block(self) -> bytes:
        stop = self.position + BLOCK_BYTES // 4
        lines, starts, numbers = [], [], []
        for record in self.layout.dialect.records(self.data, self.position):
            if line := self._rewritten(record):
                lines.append(line)
                starts.append(record.start)
                numbers.append(self.number)
            self.position = record.end
            self.number += 1
            if self.position >= stop:
                break
        self._keep(np.array(starts, dtype=np.int64), np.array(numbers, dtype=np.int64))
        return b"".join(lines)

    def _keep(self, starts: Ints, numbers: Ints) -> None:
        self.starts.append(starts)
        self.numbers.append(numbers)
        self.count += len(starts)
        self._check_size()

    def _check_size(self) -> None:
        rows = max(self.count, len(self.odd))
        limits.check_shape(self.name, rows, len(self.layout.headers), len(self.data))

    def _rewritten(self, record: Record) -> bytes | None:
        """The record with the header's number of fields, or None if it is blank."""
        dialect, width = self.layout.dialect, len(self.layout.headers)
        separator, fields = dialect.separator, record.fields
        if record.unclosed is not None:
            raise unclosed_quote(self.data, record.unclosed, self.name)
        text = separator.join(fields)
        if len(fields) > limits.MAX_COLUMNS or len(text) > limits.MAX_CELL_BYTES:
            limits.check_shape(self.name, 1, len(fields))
            limits.check_cell_size(self.name, self.number, max(map(len, fields)))
        if len(fields) == 1 and not text.strip():
            return None
        plain = b'"' not in text and not dialect.spaced
        values = fields if plain else [dialect.value(field) for field in fields]
        if self.layout.trailing and len(values) > width and not values[-1]:
            values = values[:-1]
        if len(values) != width:
            if not b"".join(values).strip():
                return None
            self.odd.append((self.number, text.decode(), _fault(len(values), width)))
            self._check_size()
        if len(values) > width:
            # Surplus fields stay in the last cell, so that no text is lost.
            surplus = (separator + b" " * dialect.spaced).join(values[width - 1 :])
            values, plain = [*values[: width - 1], surplus], False
        line = separator.join(values if plain else map(quoted, values))
        return line + separator * (width - len(values) + self.layout.trailing) + b"\n"


def _fault(found: int, expected: int) -> str:
    fields = "field" if found == 1 else "fields"
    return f"the row has {found} {fields} where the table has {expected}"


def _regular_ends(block: bytes, layout: Layout) -> Ints | None:
    """Where the block's whole records end, if all are well quoted and of the right width."""
    codes = np.frombuffer(block, dtype=np.uint8)
    separator = layout.dialect.separator[0]
    is_separator, is_newline = codes == separator, codes == _NEWLINE
    outside = None
    if b'"' in block:
        quotes = np.flatnonzero(codes == _QUOTE)
        if not _well_quoted(codes, quotes, separator):
            return None
        runs = np.diff(quotes, prepend=0, append=len(codes))
        outside = np.repeat(np.arange(len(runs)) & 1 == 0, runs)
        is_separator &= outside
        is_newline &= outside
    ends = np.flatnonzero(is_newline) + 1
    if not ends.size:
        return None
    if b"\r" in block:
        lone_return = (codes[:-1] == _RETURN) & ~is_newline[1:]
        if (lone_return if outside is None else lone_return & outside[:-1]).any():
            return None
    starts = np.append(0, ends[:-1])
    width = len(layout.headers) + layout.trailing
    separators = np.add.reduceat(is_separator[: ends[-1]].view(np.uint8), starts, dtype=np.uint32)
    if (separators != width - 1).any():
        return None
    if width == 1 and (codes[starts] <= _SPACE).any():
        return None
    if layout.trailing and not is_separator[ends - 2 - (codes[ends - 2] == _RETURN)].all():
        return None
    return ends


def _well_quoted(codes: Ints, quotes: Ints, separator: int) -> bool:
    """Whether every quote opens a field, closes one, or is half of a doubled quote."""
    may_touch = np.zeros(256, dtype=bool)
    may_touch[[separator, _QUOTE, _RETURN, _NEWLINE]] = True
    before_opening = codes.take(quotes[::2] - 1, mode="clip")
    after_closing = codes.take(quotes[1::2] + 1, mode="clip")
    return bool(may_touch.take(before_opening).all() and may_touch.take(after_closing).all())


def _parse(batch: list[bytes], layout: Layout) -> pl.DataFrame:
    separator = layout.dialect.separator.decode()
    names = [str(place) for place in range(len(layout.headers) + layout.trailing)]
    # A header of our own also stops Polars from taking a first cell for a compression mark.
    header = separator.join(names).encode() + b"\n"
    grid = pl.read_csv(
        b"".join([header, *batch]),
        separator=separator,
        schema=dict.fromkeys(names, pl.String),
        empty_string_is_null=False,
    )
    return grid.drop(names[-1]) if layout.trailing else grid
