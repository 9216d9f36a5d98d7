"""Write JSON: a copy that differs only in the changed values, or a whole new table."""

import json
import re
from collections.abc import Collection, Iterator

import polars as pl

from cellsift.tables.content import as_utf8
from cellsift.tables.edits import Edit, edits_by_row, spliced
from cellsift.tables.json_reading import DECODER, JsonOrigin, skip

_BEFORE_MEMBER = re.compile(r"[\s,]*")
_BEFORE_VALUE = re.compile(r"[\s:]*")
_BARE_VALUE = re.compile(r"true|false|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_BATCH_ROWS = 50_000


def patched_json(origin: JsonOrigin, changes: pl.DataFrame) -> Iterator[bytes]:
    """The source's text in UTF-8, with only the changed values rewritten."""
    text = str(as_utf8(origin.content.load(), origin.codec, origin.content.name), "utf-8")

    def edits() -> Iterator[Edit[str]]:
        for row, new_cells in edits_by_row(changes):
            spans, end = _value_spans(text, int(origin.starts[row]))
            replaced, added = [], []
            for column, new in new_cells.items():
                key = origin.keys[column]
                value = _value_json(new, key in origin.unquoted)
                if key in spans:
                    replaced.append((*spans[key], value))
                elif new:
                    added.append(f"{json.dumps(key)}: {value}")
            yield from sorted(replaced)
            if added:
                yield end, end, ", " * bool(spans) + ", ".join(added)

    return (piece.encode() for piece in spliced(text, edits()))


def whole_json(cells: pl.DataFrame, unquoted: Collection[str], as_array: bool) -> Iterator[bytes]:
    """An object for each row. Values in the `unquoted` columns are numbers where they can be."""
    keys = [(json.dumps(name, ensure_ascii=False), name in unquoted) for name in cells.columns]
    between = ",\n" if as_array else "\n"
    yield b"[\n" * as_array
    for number, batch in enumerate(cells.iter_slices(_BATCH_ROWS)):
        members = (
            [f"{key}: {_value_json(text, bare)}" for text in column]
            for (key, bare), column in zip(keys, batch.iter_columns(), strict=True)
        )
        lines = ("{" + ", ".join(row) + "}" for row in zip(*members, strict=True))
        yield (between * bool(number) + between.join(lines)).encode()
    yield b"\n]\n" if as_array else b"\n"


def _value_spans(text: str, start: int) -> tuple[dict[str, tuple[int, int]], int]:
    """Where each value lies in the object at `start`, and where its members end."""
    spans, end = {}, start + 1
    while text[position := skip(_BEFORE_MEMBER, text, end)] != "}":
        key, position = DECODER.raw_decode(text, position)
        position = skip(_BEFORE_VALUE, text, position)
        end = DECODER.raw_decode(text, position)[1]
        spans[key] = position, end
    return spans, end


def _value_json(text: str, unquoted: bool) -> str:
    if not text:
        return "null"
    if unquoted and (_BARE_VALUE.fullmatch(text) or _is_nested_json(text)):
        return text
    return json.dumps(text, ensure_ascii=False)


def _is_nested_json(text: str) -> bool:
    try:
        return text[0] in "[{" and text.isprintable() and isinstance(json.loads(text), list | dict)
    except (ValueError, RecursionError):
        return False
