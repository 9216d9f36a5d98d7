"""Find, at NumPy's speed, the rows of a block of delimited text that Polars can be trusted with."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellsift.support.arrays import Ints, Mask
from cellsift.tables.csv_layout import Layout

Codes = NDArray[np.uint8]

_QUOTE, _RETURN, _NEWLINE, _SPACE = b'"\r\n '


class Run(NamedTuple):
    """The rows that a block opens with, up to the first irregular one."""

    text: bytes
    """Those that are not blank, as strict CSV."""
    starts: Ints
    """Their offsets in the block."""
    places: Ints
    """Their positions among all the rows."""
    rows: int
    size: int


def regular_run(block: bytes, layout: Layout) -> Run:
    codes, separator = np.frombuffer(block, dtype=np.uint8), layout.dialect.separator[0]
    is_separator, is_newline = codes == separator, codes == _NEWLINE
    quotes = np.flatnonzero(codes == _QUOTE) if b'"' in block else np.arange(0)
    outside = _outside_quotes(quotes, len(codes))
    if b"\r" in block:
        lone_returns = np.append((codes[:-1] == _RETURN) & ~is_newline[1:], False) & outside
        codes, is_newline = _replaced(codes, lone_returns, _NEWLINE), is_newline | lone_returns
    divides, ends = is_separator & outside, np.flatnonzero(is_newline & outside) + 1
    is_padding = np.zeros(len(codes), dtype=bool)
    if layout.dialect.spaced:
        is_padding[1:] = divides[:-1] & (codes[1:] == _SPACE)
    ends = ends[ends <= _first_stray(quotes, _replaced(codes, is_padding, separator), separator)]
    starts = np.append(0, ends)[:-1]

    width = len(layout.headers) + layout.trailing
    separators = _counts(divides, starts, ends)
    lengths = ends - starts - 1 - (codes.take(ends - 2, mode="clip") == _RETURN)
    blank = lengths == separators
    irregular = separators != width - 1
    if width == 1:
        irregular |= codes[starts] <= _SPACE
    if layout.trailing:
        irregular |= ~divides[starts + lengths - 1]
    if quotes.size and (is_newline & ~outside).any():
        # Two stray quotes make one row of several lines that each have a row's separators.
        lines = _counts(is_newline, starts, ends)
        irregular |= (lines > 1) & (_counts(is_separator, starts, ends) == lines * (width - 1))
    rows = int(np.append(irregular & ~blank, True).argmax())

    size = int(ends[rows - 1]) if rows else 0
    text = codes[:size]
    if blank[:rows].any() or layout.dialect.spaced:
        text = text[~(np.repeat(blank[:rows], (ends - starts)[:rows]) | is_padding[:size])]
    places = np.flatnonzero(~blank[:rows])
    return Run(text.tobytes(), starts[places], places, rows, size)


def _outside_quotes(quotes: Ints, size: int) -> Mask:
    stretches = np.diff(np.concatenate([[0], quotes, [size]]))
    return np.repeat(np.arange(len(stretches)) & 1 == 0, stretches)


def _replaced(codes: Codes, where: Mask, code: int) -> Codes:
    return np.where(where, np.uint8(code), codes) if where.any() else codes


def _first_stray(quotes: Ints, codes: Codes, separator: int) -> int:
    """The offset of the first quote that neither opens nor closes a field, nor is doubled."""
    may_touch = np.zeros(256, dtype=bool)
    may_touch[[separator, _QUOTE, _RETURN, _NEWLINE]] = True
    neighbours = quotes + 1
    neighbours[::2] -= 2
    stray = quotes[~may_touch.take(codes.take(neighbours, mode="clip"))]
    return int(stray[0]) if stray.size else len(codes)


def _counts(marks: Mask, starts: Ints, ends: Ints) -> Ints:
    """How many marks each row holds."""
    if not ends.size:
        return ends
    return np.add.reduceat(marks[: ends[-1]].view(np.uint8), starts, dtype=np.uint32)
