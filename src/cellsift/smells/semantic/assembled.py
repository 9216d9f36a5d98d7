"""Columns that hold, row by row, what other columns hold in pieces."""

import re
from collections.abc import Iterator, Sequence

from cellsift.profile.column import ColumnProfile
from cellsift.smells.semantic.features import spread

_PROBES = 12
_AGREEMENT = 0.8
_MOST_PIECES = 4
_MOST_RIVALS = 8
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_CODE = re.compile(r"(?=.*\d)[\w/ -]{4,30}")
_CODE_MARKS = "-_/ "


def holds_whole(whole: ColumnProfile, parts: Sequence[ColumnProfile]) -> bool:
    """Whether its cells have, in any order and layout, the words and numbers of the parts."""
    rows = [row for row in _probe_rows(whole) if any(part.cells[row] for part in parts)]
    misses = 0
    for row in rows:
        tokens = _tokens(whole.cells[row])
        run = "".join(filter(str.isalnum, whole.cells[row].casefold()))
        wanted = [token for part in parts for token in _tokens(part.cells[row])]
        # Digits may be cut short or run together, as in rounded coordinates and in 20240131.
        misses += not all(t in tokens or (len(t) > 1 and t[:3] in run) for t in wanted)
        if misses > (1 - _AGREEMENT) * len(rows):
            return False
    return bool(rows)


def _is_real(column: ColumnProfile, row: int) -> bool:
    return bool(column.is_real[column.codes[row]])


def _probe_rows(column: ColumnProfile) -> Sequence[int]:
    rows = spread(range(column.rows), 4 * _PROBES)
    return spread([row for row in rows if _is_real(column, row)], _PROBES)


def _tokens(cell: str) -> list[str]:
    return [token for run in _TOKEN.findall(cell.casefold()) if (token := run.lstrip("0"))]


def composite_codes(columns: Sequence[ColumnProfile]) -> Iterator[tuple[list[int], int]]:
    """The pieces of a code, in order, and the column that holds them end to end."""
    if not columns or columns[0].rows < 5:
        return
    # One row proposes, through a lookup, and the others confirm: no search over pairs of columns.
    row = max(
        spread(range(columns[0].rows), _PROBES),
        key=lambda row: sum(_is_real(column, row) for column in columns),
    )
    holders: dict[str, list[int]] = {}
    for position, column in enumerate(columns):
        if _is_real(column, row):
            holders.setdefault(column.cells[row].strip(), []).append(position)
    for position, whole in enumerate(columns):
        if whole.is_real.sum() >= 5 and _CODE.fullmatch(whole.cells[row].strip()):
            rows = [row, *_probe_rows(whole)]
            rests = [whole.cells[probe].strip() for probe in rows]
            pieces = _cut(rests, rows, columns, holders, [])
            # A column with a fixed prefix or suffix is a copy of that column, not a composite.
            varied = [columns[piece] for piece in pieces if columns[piece].is_real.sum() > 1]
            # A code narrows down from left to right; what follows a key is only attached to it.
            if len(varied) > 1 and varied[0].is_real.sum() < varied[0].real_rows:
                yield pieces, position


def _cut(
    rests: list[str],
    rows: list[int],
    columns: Sequence[ColumnProfile],
    holders: dict[str, list[int]],
    used: list[int],
) -> list[int]:
    """The columns whose cells, one after another, make up `rests`; none if that cannot be done."""
    if not any(rests):
        return used
    if len(used) == _MOST_PIECES:
        return []
    for size in range(1, len(rests[0]) + bool(used)):
        for position in holders.get(rests[0][:size], [])[:_MOST_RIVALS]:
            if position in used:
                continue
            heads = [columns[position].cells[row].strip() for row in rows]
            if all(map(str.startswith, rests, heads)):
                tails = [
                    rest[len(head) :].lstrip(_CODE_MARKS)
                    for rest, head in zip(rests, heads, strict=True)
                ]
                if pieces := _cut(tails, rows, columns, holders, [*used, position]):
                    return pieces
    return []
