"""Read JSON Lines, or one JSON array of objects. Numbers keep the text they were written with."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from cellsift.errors import TableError
from cellsift.tables import limits
from cellsift.tables.content import Content, Data, as_utf8, codec_for, line_at
from cellsift.tables.formats import extension
from cellsift.tables.frame_reading import table_of
from cellsift.tables.table import OddRow, Table
from cellsift.tables.text import JsonNumber, text_series, value_text

_BATCH_ROWS = 20_000
_OPENING = re.compile(r"\ufeff?\s*(\[?)\s*")
_BETWEEN = re.compile(r"\s*,?\s*")


class _Repeating(dict[str, Any]):
    """An object that gives a key twice."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    return members if len(members) == len(pairs) else _Repeating(members)


DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=JsonNumber,
    parse_int=JsonNumber,
    parse_constant=JsonNumber,
    strict=False,
)


@dataclass(frozen=True)
class JsonOrigin:
    content: Content
    codec: str
    is_array: bool
    keys: dict[str, str]
    """Each column's key in the file."""
    unquoted: frozenset[str]
    """The keys whose values are mostly not strings."""
    starts: list[int]
    """Each row's offset in the decoded text."""


def read_json(content: Content, data: Data, encoding: str | None) -> Table:
    name, codec = content.name, codec_for(encoding)
    text = str(as_utf8(data, codec, name), "utf-8")
    is_array = text[: skip(_OPENING, text, 0)].rstrip().endswith("[")
    columns = _Columns(name, len(text))
    starts: list[int] = []
    lines, odd_rows = [], []
    line, previous, line_end = 1, 0, "\n" if "\n" in text else "\r"
    for record, start, end in _records(text, name, is_array):
        if isinstance(record, _Repeating):
            odd_rows.append(OddRow(len(starts), text[start:end], "the row gives a key twice"))
        line, previous = line + text.count(line_end, previous, start), start
        starts.append(start)
        lines.append(line)
        columns.add(record)
    columns.flush()
    if not starts:
        raise TableError(f"{name} is empty. Check the export or the step that made it.")
    if (
        len(starts) == 1
        and not is_array
        and extension(content.file_name) == ".json"
        and _wraps_table(record)
    ):
        raise TableError(
            f"{name} is one JSON object with a table nested in it. Save the rows alone, as an "
            'array of objects or one object to a line (in pandas, orient="records").'
        )
    table = table_of(list(columns.texts), list(columns.texts.values()), name)
    keys = dict(zip(table.cells.columns, columns.texts, strict=True))
    unquoted = frozenset(key for key, lead in columns.unquoted_lead.items() if lead > 0)
    return replace(
        table,
        source_rows=table.source_rows if is_array else np.array(lines),
        notes=("a JSON array" if is_array else "JSON Lines",),
        odd_rows=tuple(odd_rows),
        origin=JsonOrigin(content, codec, is_array, keys, unquoted, starts),
        path=content.path,
    )


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _records(text: str, name: str, is_array: bool) -> Iterator[tuple[dict[str, Any], int, int]]:
    position = skip(_OPENING, text, 0)
    stop = len(text)
    if is_array:
        stop = text.rfind("]")
        if stop < 0 or text[stop + 1 :].strip():
            raise _malformed(text, position, name, "it is not one array, closed at the end")
    while position < stop:
        try:
            record, end = DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            where = error.pos if is_array else position
            raise _malformed(text, where, name, error.msg.removesuffix(" at").lower()) from None
        if not isinstance(record, dict):
            raise _malformed(text, position, name, "the value is not an object")
        yield record, position, end
        position = skip(_BETWEEN, text, end)


def _wraps_table(record: dict[str, Any]) -> bool:
    """Such as `{"count": 2, "rows": [{...}, {...}]}`, or pandas' object for each column."""
    values = record.values()
    return all(isinstance(value, dict | list) for value in values) or any(
        isinstance(value, list) and value and isinstance(value[0], dict) for value in values
    )


def _malformed(text: str, position: int, name: str, cause: str) -> TableError:
    before = text[:position].encode()
    return TableError(
        f"{name}, line {line_at(before, len(before))}: this is not a row of JSON ({cause}). "
        'Each row must be an object such as {"id": 1}; mend or remove the line.'
    )


class _Columns:
    """Gathers records into text columns, a batch at a time so that few objects live at once."""

    def __init__(self, name: str, size: int) -> None:
        self.name, self.size = name, size
        self.texts: dict[str, pl.Series] = {}
        self.unquoted_lead: Counter[str] = Counter()
        self._pending: list[dict[str, Any]] = []
        self._count = 0

    def add(self, record: dict[str, Any]) -> None:
        self._pending.append(record)
        if len(self._pending) == _BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        keys: dict[str, Any] = dict(self.texts)
        for record in self._pending:
            keys |= record
        limits.check_shape(self.name, self._count + len(self._pending), len(keys), self.size)
        for key in keys:
            if key not in self.texts:
                self.texts[key] = pl.repeat("", self._count, dtype=pl.String, eager=True)
            values = [record.get(key) for record in self._pending]
            kinds = Counter(map(type, values))
            self.unquoted_lead[key] += len(values) - kinds[type(None)] - 2 * kinds[str]
            if kinds[str] + kinds[JsonNumber] < len(values):
                values = [value_text(value) for value in values]
            self.texts[key].append(text_series(values))  # type: ignore[arg-type]
        self._count += len(self._pending)
        self._pending = []
