"""Read a block of JSON Lines with whole-column operations, if each line is an object of scalars.

Polars' own reader would respell numbers, and pass over a key that is given twice.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.support.arrays import Ints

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
    split = (
        lines.str.strip_suffix("\r").str.strip_suffix("}").str.strip_prefix('{"').str.split(comma)
    )
    counts = split.list.len().to_numpy().astype(np.intp)
    members, firsts = split.explode(), np.cumsum(counts) - counts
    found: list[Members] = []
    for position in range(counts.max()):
        rows = np.flatnonzero(counts > position)
        found += _by_key(members.gather(firsts[rows] + position), rows, colon)
    return sorted(found, key=lambda each: each.rows[0])


def _by_key(members: pl.Series, rows: Ints, colon: str) -> Iterator[Members]:
    key = members[0].partition('"')[0]
    if members.str.starts_with(key + colon).all():
        yield _read(key, rows, members, colon)
        return
    keys = members.str.splitn('"', 2).struct[0]
    groups = pl.DataFrame({"key": keys}).with_row_index().group_by("key", maintain_order=True)
    for key, places in groups.agg("index").iter_rows():
        yield _read(key, rows[places], members.gather(places), colon)


def _read(key: str, rows: Ints, members: pl.Series, colon: str) -> Members:
    is_string, is_null = members.str.ends_with('"'), members.str.ends_with("null")
    strings, nulls = int(is_string.sum()), int(is_null.sum())
    bare = len(members) - strings - nulls
    texts = members.str.strip_prefix(key + colon + '"' * (not bare))
    if strings:
        texts = (texts.str.strip_prefix('"') if bare else texts).str.strip_suffix('"')
        if len(escaped := (texts.str.contains("\\", literal=True) & is_string).arg_true()):
            texts = texts.scatter(
                escaped, ('"' + texts.gather(escaped) + '"').str.json_decode(pl.String)
            )
    if nulls:
        texts = texts.scatter(is_null.arg_true(), "")
    return Members(json.loads(f'"{key}"'), rows, texts, bare - strings)
