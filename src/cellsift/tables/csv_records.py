"""The grammar of delimited text, shared by the reader and the writer.

The `csv` module would do, but it drops the quotes of `"Big" Joe`, and it does not tell where a
field lies in the file, which a repair needs in order to leave the other bytes alone.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cellsift.tables.content import Data
from cellsift.tables.limits import MAX_COLUMNS

_LINE = re.compile(rb"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_QUOTED = rb'"[^"]*+(?:""[^"]*+)*"'
_WHOLLY_QUOTED = re.compile(_QUOTED)
_LINE_END = re.compile(rb"\r\n?|\n|")
_LONE_QUOTE = re.compile(rb' ?"[^"\r\n]*+(?:""[^"\r\n]*+)*(?![^\r\n])')


class Record(NamedTuple):
    fields: list[bytes]
    """As written, with their quotes: joined by the separator they give back the text."""
    start: int
    end: int
    """Just past the line end."""
    unclosed: int | None = None
    """Where a quote opens that nothing closes."""


@dataclass(frozen=True)
class Dialect:
    separator: bytes
    spaced: bool = False
    """Whether a space follows each separator."""

    def records(self, data: Data, start: int) -> Iterator[Record]:
        size = len(data)
        while start < size:
            record = self.record_at(data, start)
            yield record
            start = record.end

    def record_at(self, data: Data, start: int) -> Record:
        line = _match(_LINE, data, start)
        if b'"' not in (text := line[1]):
            return Record(text.split(self.separator, MAX_COLUMNS), start, line.end())
        fields: list[bytes] = []
        position, unclosed = start, None
        while True:
            field = _match(self._field, data, position)
            fields.append(field[1])
            if field[2] is not None and unclosed is None:
                unclosed = position if _LONE_QUOTE.match(data, position) else None
            position = field.end()
            if not field[3] or len(fields) > MAX_COLUMNS:
                return Record(fields, start, _match(_LINE_END, data, position).end(), unclosed)

    def value(self, field: bytes) -> bytes:
        """A field's text. Quotes that do not enclose the whole of it are part of it."""
        if self.spaced:
            field = field.removeprefix(b" ")
        if field[:1] == b'"' and _WHOLLY_QUOTED.fullmatch(field):
            return field[1:-1].replace(b'""', b'"')
        return field

    def written(self, value: bytes) -> bytes:
        """`value` as a field, in quotes only if it needs them."""
        return quoted(value) if self._needs_quotes.search(value) else value

    @cached_property
    def _field(self) -> re.Pattern[bytes]:
        separator = re.escape(self.separator)
        space = b" ?" if self.spaced else b""
        ends = separator + rb"\r\n"
        enclosed = _QUOTED + rb"(?![^" + ends + rb"])"
        bare = rb'(")?[^' + ends + rb"]*+"
        return re.compile(b"(%s(?:%s|%s))(%s)?" % (space, enclosed, bare, separator))

    @cached_property
    def _needs_quotes(self) -> re.Pattern[bytes]:
        leading_space = b"|^ " if self.spaced else b""
        return re.compile(rb'["\r\n' + re.escape(self.separator) + b"]" + leading_space)


def quoted(value: bytes) -> bytes:
    return b'"' + value.replace(b'"', b'""') + b'"'


def _match(pattern: re.Pattern[bytes], data: Data, position: int) -> re.Match[bytes]:
    match = pattern.match(data, position)
    assert match is not None, "these patterns match the empty text"
    return match
