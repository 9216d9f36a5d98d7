"""Work out from a file's first rows what separates its fields and where its table starts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cellsift.errors import TableError, UsageError
from cellsift.tables import limits
from cellsift.tables.content import Data, line_at, text_start
from cellsift.tables.csv_records import Dialect, Record, unquoted
from cellsift.tables.headers import SAMPLED_ROWS, Row, choose_header, header_note
from cellsift.tables.stacked_headers import stacked_header

# In order of preference where two fit equally: commas are the likeliest to be mere text.
_SEPARATORS = {"tab": b"\t", "semicolon": b";", "pipe": b"|", "comma": b","}
_NAMED_SEPARATORS = {**_SEPARATORS, "space": b" ", "\\t": b"\t"}
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\w"\r\n\x80-\xff])"?\1*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLED_BYTES = 1 << 16
_FEWEST_SAMPLED_ROWS = 10


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header: Row | None
    headers: list[str]
    """One for each column; empty where it has no name."""
    trailing: bool
    """Whether data rows end with a separator that the header lacks."""
    start: int
    """The offset of the first data row."""
    line_end: bytes

    @property
    def notes(self) -> tuple[str, str]:
        separator = self.dialect.separator
        names = {mark: name for name, mark in _SEPARATORS.items()}
        shown = names.get(separator, repr(separator.decode()))
        spaced = " and a space" if self.dialect.spaced else ""
        return f"separator {shown}{spaced}", header_note(self.header)


@dataclass(frozen=True)
class _Reading:
    """The first rows as one dialect reads them."""

    dialect: Dialect
    records: list[Record]
    header: Row | None
    body: list[Row]

    @property
    def top(self) -> Row:
        return self.header or self.body[0]

    @property
    def top_record(self) -> Record:
        return self.records[self.top.number - 1]

    @property
    def usual_width(self) -> int:
        """The commonest number of fields; the header wins a tie."""
        rows = [self.header, *self.body] if self.header else self.body
        return Counter(len(row.fields) for row in rows).most_common(1)[0][0]

    @property
    def is_one_column(self) -> bool:
        return self.usual_width == len(self.top.fields) == 1

    @property
    def fit(self) -> tuple[float, int]:
        """1 where every row is as wide as the others and no name holds another separator."""
        width, rows = self.usual_width, self.body + [self.top] * bool(self.header)
        share = sum(len(row.fields) == width for row in rows) / len(rows)
        others = b"".join(_SEPARATORS.values())
        mixed = any(
            unquoted(field) == field and field.translate(None, others) != field
            for field in map(bytes.lstrip, self.top_record.fields)
        )
        return share - 0.5 * mixed - (width == 1), width

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows nearly every separator that is not before a quote or nothing."""
        records = self.records[self.top.number - 1 :]
        openings = Counter(field[:1] for record in records for field in record.fields[1:])
        others = openings.total() - openings[b" "] - openings[b'"'] - openings[b""]
        return openings[b" "] > 5 * others


def find_layout(data: Data, name: str, separator: str | None, header_row: int | None) -> Layout:
    start = text_start(data)
    chosen = None if separator is None else _parse_separator(separator)
    # Excel obeys this line and hides it, so it is not counted as a row.
    if hint := _SEPARATOR_LINE.match(data, start):
        start, chosen = hint.end(), chosen or hint[1]
    if chosen:
        reading = _read_with(chosen, data, start, name, header_row)
    else:
        reading = _best_reading(data, start, name, header_row)
    header, top = reading.header, reading.top_record
    if top.unclosed is not None:
        raise unclosed_quote(data, top.unclosed, name)

    headers = list(header.fields) if header else []
    width = reading.usual_width
    while len(headers) > width and not headers[-1]:
        headers.pop()
    trailing = width == len(headers) + 1 > 1 and not any(
        row.fields[-1] for row in reading.body if len(row.fields) == width
    )
    if header_row is None:
        _refuse_unnamed_fields(reading, data, name, trailing)
    headers += [""] * (width - trailing - len(headers))
    limits.check_shape(name, 1, len(headers))
    ending = data[max(top.start, top.end - 2) : top.end]
    line_end = next((end for end in (b"\r\n", b"\r") if ending.endswith(end)), b"\n")
    return Layout(
        reading.dialect, header, headers, trailing, top.end if header else start, line_end
    )


def unclosed_quote(data: Data, offset: int, name: str) -> TableError:
    return TableError(
        f'{name}, line {line_at(data, offset)}: a field opens with a quote (") that is never '
        "closed, so the rows after it cannot be told apart. Close the quote or remove it."
    )


def _parse_separator(separator: str) -> bytes:
    mark = _NAMED_SEPARATORS.get(str(separator).lower()) or str(separator).encode(errors="replace")
    if len(mark) != 1 or mark.isalnum() or mark in b'"\r\n':
        raise UsageError(
            f"{separator!r} cannot separate fields. Give --separator one ASCII punctuation "
            f"mark, or one of: {', '.join(_SEPARATORS)}, space."
        )
    return mark


def _best_reading(data: Data, start: int, name: str, header_row: int | None) -> _Reading:
    head = data[start : start + _SAMPLED_BYTES]
    marks = [mark for mark in _SEPARATORS.values() if mark in head or mark == b","]
    first_line = head.partition(b"\n")[0]
    readings: dict[bytes, _Reading] = {}
    failure = None
    for mark in sorted(marks, key=lambda mark: mark not in first_line):
        try:
            readings[mark] = reading = _read_with(mark, data, start, name, header_row)
        except TableError as error:
            failure = error
            continue
        if reading.fit[0] == 1 and sum(other in first_line for other in marks) == 1:
            return reading
    split = [
        readings[mark] for mark in marks if mark in readings and not readings[mark].is_one_column
    ]
    if split:
        return max(split, key=lambda reading: reading.fit)
    if failure:
        raise failure
    return readings[b","]


def _read_with(mark: bytes, data: Data, start: int, name: str, header_row: int | None) -> _Reading:
    plain = _read_as(Dialect(mark), data, start, name, header_row)
    if mark != b" " and any(field[:1] == b" " for field in plain.top_record.fields[1:]):
        spaced = _read_as(Dialect(mark, spaced=True), data, start, name, header_row)
        if spaced.is_spaced:
            return spaced
    return plain


def _read_as(
    dialect: Dialect, data: Data, start: int, name: str, header_row: int | None
) -> _Reading:
    records: list[Record] = []
    rows: list[Row] = []
    for number, record in enumerate(dialect.records(data, start), 1):
        records.append(record)
        limits.check_shape(name, 1, len(record.fields))
        limits.check_cell_size(name, number, max(map(len, record.fields)))
        fields = [value.decode() for value in dialect.values(record.fields)]
        if number >= (header_row or 0) and "".join(fields).strip():
            rows.append(Row(number, fields))
        long_enough = record.end - start > _SAMPLED_BYTES and len(rows) >= _FEWEST_SAMPLED_ROWS
        if len(rows) == SAMPLED_ROWS or long_enough or number > (header_row or 0) + 10_000:
            break
    if not rows and not header_row:
        raise TableError(f"{name} is empty. Check the export or the step that made it.")
    header = choose_header(rows, header_row, name)
    if header and header_row is None:
        header = stacked_header(header, rows)
    return _Reading(dialect, records, header, _below(header, rows))


def _below(header: Row | None, rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if header is None or row.number > header.number]


def _refuse_unnamed_fields(reading: _Reading, data: Data, name: str, trailing: bool) -> None:
    """Stop where most rows have more fields than the line that may be their header."""
    header, width = reading.header, reading.usual_width
    assert header is not None
    earlier = reading.records[: header.number - 1]
    if earlier and all(len(record.fields) == 1 for record in earlier):
        # `name` above `Lee, Ann` may be a title, or the header of one column with commas in it.
        lines = [record.fields[0].strip() for record in earlier]
        uneven = sum(len(row.fields) != width for row in reading.body) > len(reading.body) / 3
        loose = any(field[:1] == b" " for field in reading.records[len(earlier)].fields)
        if not (loose or uneven) or not lines[-1] or lines[-1].startswith((b"#", b"```")):
            return
        narrow, wide = next(n for n, line in enumerate(lines, 1) if line), header.number
    elif width > len(header.fields) and not trailing:
        narrow = header.number
        wide = next(row.number for row in reading.body if len(row.fields) == width)
    else:
        return
    above, below = reading.records[narrow - 1], reading.records[wide - 1]
    separator = reading.dialect.separator.decode()
    mend = "If names are missing from the header, add them."
    if len(above.fields) == 1:
        other = "comma" if separator == "\t" else "tab"
        mend = f"If the table has one column with {separator!r} in it, pass --separator {other}."
    raise TableError(
        f"{name}, line {line_at(data, below.start)}: {len(below.fields)} fields separated by "
        f"{separator!r}, but the header on line {line_at(data, above.start)} has "
        f"{len(above.fields)}. {mend} If that line is a title, pass --header-row {wide}."
    )
