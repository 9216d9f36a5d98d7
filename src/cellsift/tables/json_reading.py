"""Read JSON Lines, or one JSON array of objects. Numbers keep the text they were written with."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from cellsift.errors import TableError
from cellsift.support.arrays import Ints
from cellsift.tables import limits
from cellsift.tables.content import Content, Data, as_utf8, codec_for, line_at
from cellsift.tables.formats import extension
from cellsift.tables.frame_reading import table_of
from cellsift.tables.json_lines import Members, flat_members
from cellsift.tables.table import OddRow, Table
from cellsift.tables.text import JsonNumber, text_series, value_text

_BLOCK_CHARACTERS = 1 << 22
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
    starts: Ints
    """Each row's offset in the decoded text."""


def read_json(content: Content, data: Data, encoding: str | None) -> Table:
    name, codec = content.name, codec_for(encoding)
    text = str(as_utf8(data, codec, name), "utf-8")
    is_array = text[: skip(_OPENING, text, 0)].rstrip().endswith("[")
    columns, reader = _Columns(name, len(text)), _Reader(text, name, is_array)
    for count, members in reader.blocks():
        columns.add(count, members)
    starts, lines = np.concatenate(reader.starts), np.concatenate(reader.lines)
    if not starts.size:
        raise TableError(f"{name} is empty. Check the export or the step that made it.")
    if (
        len(starts) == 1
        and not is_array
        and extension(content.file_name) == ".json"
        and _wraps_table(DECODER.raw_decode(text, starts[0])[0])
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
        source_rows=table.source_rows if is_array else lines,
        notes=("a JSON array" if is_array else "JSON Lines",),
        odd_rows=tuple(reader.odd_rows),
        origin=JsonOrigin(content, codec, is_array, keys, unquoted, starts),
        path=content.path,
    )


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


class _Reader:
    """Goes through the text a block at a time, so that few objects live at once."""

    def __init__(self, text: str, name: str, is_array: bool) -> None:
        self.starts: list[Ints] = [np.arange(0)]
        self.lines: list[Ints] = [np.arange(0)]
        self.odd_rows: list[OddRow] = []
        self._text, self._name, self._is_array = text, name, is_array
        self._position, self._stop = skip(_OPENING, text, 0), len(text)
        self._line_end = "\n" if "\n" in text else "\r"
        self._line, self._count = 1 + text.count(self._line_end, 0, self._position), 0
        if is_array:
            self._stop = text.rfind("]")
            if self._stop < 0 or text[self._stop + 1 :].strip():
                raise self._malformed(self._position, "it is not one array, closed at the end")

    def blocks(self) -> Iterator[tuple[int, list[Members]]]:
        """How many records each block has, and their members."""
        while self._position < self._stop:
            end = min(self._position + _BLOCK_CHARACTERS, self._stop)
            members = None if self._is_array else self._flat_lines(end)
            if members is None:
                members = _members(self._records(end))
            self._count += len(self.starts[-1])
            yield len(self.starts[-1]), members

    def _flat_lines(self, end: int) -> list[Members] | None:
        text, start = self._text, self._position
        end = text.find("\n", end) + 1 or self._stop
        lines = pl.Series([text[start:end]]).str.split("\n").item()
        sizes = lines.str.len_chars().to_numpy().astype(np.intp) + 1
        filled = np.flatnonzero(lines.str.strip_chars_end("\r").ne("").to_numpy())
        members = flat_members(lines.gather(filled))
        if members is None or _repeats_a_key(members):
            return None
        self.starts.append((start + np.cumsum(sizes) - sizes)[filled])
        self.lines.append(self._line + filled)
        self._line, self._position = self._line + len(lines) - 1, end
        self._move_to(skip(_BETWEEN, text, end))
        return members

    def _records(self, end: int) -> list[dict[str, Any]]:
        records: list[dict[str, Any]] = []
        starts, lines = [], []
        while (start := self._position) < end:
            try:
                record, after = DECODER.raw_decode(self._text, start)
            except json.JSONDecodeError as error:
                where = error.pos if self._is_array else start
                raise self._malformed(where, error.msg.removesuffix(" at").lower()) from None
            if not isinstance(record, dict):
                raise self._malformed(start, "the value is not an object")
            if isinstance(record, _Repeating):
                row, fault = self._count + len(records), "the row gives a key twice"
                self.odd_rows.append(OddRow(row, self._text[start:after], fault))
            records.append(record)
            starts.append(start)
            lines.append(self._line)
            self._move_to(skip(_BETWEEN, self._text, after))
        self.starts.append(np.array(starts))
        self.lines.append(np.array(lines))
        return records

    def _move_to(self, position: int) -> None:
        self._line += self._text.count(self._line_end, self._position, position)
        self._position = position

    def _malformed(self, position: int, cause: str) -> TableError:
        before = self._text[:position].encode()
        return TableError(
            f"{self._name}, line {line_at(before, len(before))}: this is not a row of JSON "
            f'({cause}). Each row must be an object such as {{"id": 1}}; mend or remove the line.'
        )


def _members(records: Sequence[dict[str, Any]]) -> list[Members]:
    """Records with the same keys are taken together, so a key that is left out costs nothing."""
    alike = defaultdict(list)
    for row, record in enumerate(records):
        alike[tuple(record)].append(row)
    rows: dict[str, list[int]] = defaultdict(list)
    values: dict[str, list[Any]] = defaultdict(list)
    for keys, some in alike.items():
        columns = zip(*(records[row].values() for row in some), strict=True)
        for key, column in zip(keys, columns, strict=True):
            rows[key] += some
            values[key] += column
    found = []
    for key, own in values.items():
        kinds = Counter(map(type, own))
        texts = own if kinds[str] + kinds[JsonNumber] == len(own) else list(map(value_text, own))
        lead = len(own) - kinds[type(None)] - 2 * kinds[str]
        found.append(Members(key, np.array(rows[key]), text_series(texts), lead))
    return found


def _repeats_a_key(members: Sequence[Members]) -> bool:
    rows = defaultdict(list)
    for each in members:
        rows[each.key].append(each.rows)
    return any(len(own) > 1 and np.bincount(np.concatenate(own)).max() > 1 for own in rows.values())


def _wraps_table(record: dict[str, Any]) -> bool:
    """Such as `{"count": 2, "rows": [{...}, {...}]}`, or pandas' object for each column."""
    values = record.values()
    return all(isinstance(value, dict | list) for value in values) or any(
        isinstance(value, list) and value and isinstance(value[0], dict) for value in values
    )


class _Columns:
    def __init__(self, name: str, size: int) -> None:
        self.name, self.size = name, size
        self.texts: dict[str, pl.Series] = {}
        self.unquoted_lead: Counter[str] = Counter()
        self._count = 0

    def add(self, count: int, members: Sequence[Members]) -> None:
        """The members of `count` more records."""
        by_key: dict[str, list[Members]] = {key: [] for key in self.texts}
        for each in members:
            by_key.setdefault(each.key, []).append(each)
            self.unquoted_lead[each.key] += each.unquoted_lead
        limits.check_keys(self.name, self._count + count, len(by_key), self.size)
        before, empty = (
            pl.repeat("", rows, dtype=pl.String, eager=True) for rows in (self._count, count)
        )
        for key, own in by_key.items():
            column = empty
            if own:
                rows = np.concatenate([each.rows for each in own])
                column = pl.concat([each.texts.alias("") for each in own])
                if not np.array_equal(rows, np.arange(count)):
                    column = empty.clone().scatter(rows, column)
            self.texts.setdefault(key, before.clone()).append(column)
        self._count += count
