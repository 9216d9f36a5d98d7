"""Read a block of JSON Lines with whole-column operations, if each line is an object of scalars.

Polars' own reader would respell numbers, and pass over a key that is given twice.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.support.arrays import Ints, Mask

_HEX = "[0-9a-fA-F]"
# Half a surrogate pair has no UTF-8.
_CODE = (
    rf"\\u(?:[0-9a-ce-fA-CE-F]{_HEX}{{3}}|[dD][0-7]{_HEX}{{2}}"
    rf"|[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}})"
)
_KEY = rf'"(?:[^"\\,}}\x00-\x1f]|{_CODE}|\\/)+"'
_STRING = rf'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|{_CODE})*"'
_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_SCALAR = f"(?:{_STRING}|{_NUMBER}|true|false|null|NaN|-?Infinity)"


@dataclass(frozen=True)
class Members:
    """One key's values in some of a block's records."""

    key: str
    rows: Ints
    texts: pl.Series
    unquoted_lead: int
    """How many more of them are bare values than strings."""


def flat_members(lines: pl.Series) -> list[Members] | None:
    """In order of first appearance. None unless all the lines are flat and spaced alike."""
    for colon, comma in ('": ', ', "'), ('":', ',"'), ('": ', ',"'), ('":', ', "'):
        member = f"{_KEY}{colon[1:]}{_SCALAR}"
        line = rf"^\{{{member}(?:{comma[:-1]}{member})*\}}\r?$"
        if lines.head(1).str.contains(line).all() and lines.str.contains(line).all():
            break
    else:
        return None
    # A string that ends in a comma would look like the start of the next member.
    hazards = {comma + end: "\\u002c" + comma[1:] + end for end in ",}"}
    if lines.str.contains(comma + "[,}]").any():
        lines = lines.str.replace_many(hazards)
    split = lines.str.strip_chars_end("}\r").str.strip_prefix('{"').str.split(comma)
    counts = split.list.len().to_numpy().astype(np.intp)
    quoted, firsts = split.explode(), np.cumsum(counts) - counts
    members = quoted.str.strip_suffix('"')
    is_string = _sizes(members) < _sizes(quoted)
    has_escapes = lines.str.contains("\\", literal=True).to_numpy()
    found = []
    for position in range(counts.max()):
        rows = np.flatnonzero(counts > position)
        places = firsts[rows] + position
        for key, own, values in _by_key(members.gather(places), colon):
            texts, lead = _texts(values, is_string[places[own]], has_escapes[rows[own]])
            found.append(Members(json.loads(f'"{key}"'), rows[own], texts, lead))
    return sorted(found, key=lambda each: each.rows[0])


def _by_key(members: pl.Series, colon: str) -> Iterator[tuple[str, Ints, pl.Series]]:
    """Each key, which of the members have it, and what follows it in them."""
    key = members[0].partition('"')[0]
    values = members.str.strip_prefix(key + colon)
    if (_sizes(values) < _sizes(members)).all():
        yield key, np.arange(len(members)), values
        return
    parts = members.str.splitn(colon, 2).struct.rename_fields(["key", "value"]).struct.unnest()
    for part in parts.with_row_index().partition_by("key"):
        yield part["key"][0], part["index"].to_numpy().astype(np.intp), part["value"]


def _texts(values: pl.Series, is_string: Mask, has_escapes: Mask) -> tuple[pl.Series, int]:
    """Strings come with their opening quote alone. `has_escapes` is said of their lines."""
    strings, nulls = int(is_string.sum()), np.arange(0)
    if strings < len(values):
        nulls = (values == "null").arg_true().to_numpy()
    texts = values.str.strip_prefix('"') if strings else values
    if len(escaped := np.flatnonzero(has_escapes & is_string)):
        escaped = escaped[values.gather(escaped).str.contains("\\", literal=True).to_numpy()]
    if len(escaped):
        texts = texts.scatter(escaped, (values.gather(escaped) + '"').str.json_decode(pl.String))
    return texts.scatter(nulls, "") if len(nulls) else texts, len(values) - len(nulls) - 2 * strings


def _sizes(texts: pl.Series) -> Ints:
    return texts.str.len_bytes().to_numpy()
