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
_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_WHOLLY_QUOTED = re.compile(_QUOTED)
_LINE_END = re.compile(rb"\r\n?|\n|")
_LONE_QUOTE = re.compile(rb' ?"[^"\r\n]*+(?:""[^"\r\n]*+)*+(?![^\r\n])')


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
        text = line[1]
        if (quote := text.find(b'"')) < 0:
            return Record(text.split(self.separator, MAX_COLUMNS), start, line.end())
        *fields, opening = text[:quote].split(self.separator, MAX_COLUMNS)
        unclosed = None
        for field in self._field.finditer(data, start + quote - len(opening)):
            written, bare_quote, separator = field.groups()
            fields.append(written)
            if bare_quote and unclosed is None and _LONE_QUOTE.match(data, field.start()):
                unclosed = field.start()
            if not separator or len(fields) > MAX_COLUMNS:
                break
        return Record(fields, start, _match(_LINE_END, data, field.end()).end(), unclosed)

    def field_pattern(self, place: int) -> re.Pattern[bytes]:
        """Matches a record up to its field at `place`, which is the first group."""
        field = self._field_source(bare_opening=b"")
        return re.compile(b"(?:%s%s){%d}(%s)" % (field, re.escape(self.separator), place, field))

    def values(self, fields: list[bytes]) -> list[bytes]:
        """The fields' text. Quotes that do not enclose the whole of a field are part of it."""
        if self.spaced:
            fields = [fields[0], *(field.removeprefix(b" ") for field in fields[1:])]
        return [unquoted(field) if field[:1] == b'"' else field for field in fields]

    def written(self, value: bytes) -> bytes:
        """`value` as a field, in quotes only if it needs them."""
        return quoted(value) if self._needs_quotes.search(value) else value

    @cached_property
    def _field(self) -> re.Pattern[bytes]:
        field = self._field_source(bare_opening=b'(")?')
        return re.compile(b"(%s)(%s)?" % (field, re.escape(self.separator)))

    def _field_source(self, bare_opening: bytes) -> bytes:
        space = b" ?" if self.spaced else b""
        text = b"[^" + re.escape(self.separator) + rb"\r\n]"
        return b"(?>%s(?:%s(?!%s)|%s%s*+))" % (space, _QUOTED, text, bare_opening, text)

    @cached_property
    def _needs_quotes(self) -> re.Pattern[bytes]:
        leading_space = b"|^ " if self.spaced else b""
        return re.compile(rb'["\r\n' + re.escape(self.separator) + b"]" + leading_space)


def quoted(value: bytes) -> bytes:
    return b'"' + value.replace(b'"', b'""') + b'"'


def unquoted(field: bytes) -> bytes:
    return field[1:-1].replace(b'""', b'"') if _WHOLLY_QUOTED.fullmatch(field) else field


def _match(pattern: re.Pattern[bytes], data: Data, position: int) -> re.Match[bytes]:
    match = pattern.match(data, position)
    assert match is not None, "these patterns match the empty text"
    return match
