"""Headers of several rows, where a name spans the rows below it or the columns to its right."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from cellsift.tables.headers import Row, looks_like_names

_MOST_LEVELS = 5


def stacked_header(header: Row, rows: Sequence[Row], joined: Collection[int] = ()) -> Row:
    """The last row of the header that `header` is part of, with a name for every column.

    `joined` are the numbers of the rows that a merged cell joins to the row above.
    """
    by_number, levels = {row.number: row for row in rows}, [header]
    while len(levels) < _MOST_LEVELS and (above := by_number.get(levels[0].number - 1)):
        if not _is_upper_level(above, levels):
            break
        levels.insert(0, above)
    while len(levels) < _MOST_LEVELS and (below := by_number.get(levels[-1].number + 1)):
        if not _is_lower_level(below, levels, is_joined=below.number in joined):
            break
        levels.append(below)
    return Row(levels[-1].number, _names(levels)) if len(levels) > 1 else header


def _named(levels: Sequence[Row]) -> set[int]:
    return {place for level in levels for place in level.filled}


def _is_upper_level(row: Row, levels: Sequence[Row]) -> bool:
    """Titles and export details start at the table's left edge, and name no column."""
    filled = row.filled
    is_detail = row.fields[filled[0]].rstrip().endswith(":") or row.fields[0].startswith("#")
    is_title = len(filled) == 1 and filled[0] <= min(_named(levels))
    fits = len(row.fields) == len(levels[0].fields)
    return fits and looks_like_names(row) and not (is_detail or is_title)


def _is_lower_level(row: Row, levels: Sequence[Row], *, is_joined: bool) -> bool:
    """Whether it only divides names that span several columns, and leaves the others be."""
    filled, named = set(row.filled), _named(levels)
    if len(row.fields) != len(levels[0].fields) or named <= filled:
        return False
    divides = [place for place in filled if place not in named or place + 1 in filled - named]
    only_divides = len(divides) == len(filled) > 1 and min(filled) in named
    return looks_like_names(row) and (is_joined or only_divides)


def _names(levels: Sequence[Row]) -> list[str]:
    """A column takes its lowest name. Where that is shared, the names above it are put first."""
    width = len(levels[0].fields)
    paths: list[list[str]] = [[] for _ in range(width)]
    own, starts = [""] * width, {width}
    for level in levels:
        # A name reaches to the next one on its level or on any above.
        starts.update(level.filled)
        for start, stop in pairwise(sorted(starts)):
            if (name := level.fields[start]).strip():
                own[start] = name
                for path in paths[start:stop]:
                    path.append(name.strip())
    uses = Counter(own)
    return [
        " ".join(path) if name and uses[name] > 1 else name
        for name, path in zip(own, paths, strict=True)
    ]
