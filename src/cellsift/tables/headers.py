"""Which row is the header, what the columns are called, and which rows and columns are void."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import polars as pl

from cellsift.errors import TableError
from cellsift.support.arrays import Ints
from cellsift.support.wording import counted
from cellsift.values.dates import read_moments
from cellsift.values.numbers import read_amount

SAMPLED_ROWS = 100
_MOST_TITLE_ROWS = 50
_YEAR = re.compile(r"\s*(19|20)\d\d\s*")


@dataclass(frozen=True)
class Row:
    """One of the first rows of a sheet or file. `number` is what a spreadsheet shows."""

    number: int
    fields: Sequence[str]

    @property
    def filled(self) -> list[int]:
        return [place for place, field in enumerate(self.fields) if field.strip()]


def choose_header(rows: Sequence[Row], header_row: int | None, name: str) -> Row | None:
    """The header among `rows`, none of which is empty; None where the user says there is none."""
    if header_row == 0:
        return None
    if header_row is None:
        return _find_header(rows)
    for row in rows:
        if row.number == header_row:
            return row
    raise TableError(
        f"{name} has nothing in row {header_row}. Give --header-row the number that a "
        "spreadsheet shows for the row of column names, or 0 if there is none."
    )


def _find_header(rows: Sequence[Row]) -> Row:
    """The first row, unless it and those after it are titles above a fuller row."""
    first = rows[0]
    widest = max(len(row.fields) for row in rows)
    if len(first.filled) == widest and not _stands_apart(first, rows[1:]):
        return first
    filled = [row.filled for row in rows]
    for position, row in enumerate(rows[1:_MOST_TITLE_ROWS], 1):
        in_use = set().union(*filled[position : position + 10])
        below = rows[position + 1 :]
        # Otherwise a stray separator in the last row of a list would make titles of all the rest.
        believable = position <= len(below) + 2 or (below and _is_set_off(row, rows[position - 1]))
        under_titles = 2 * len(filled[position]) > len(in_use) and all(
            _is_title(above, row, below, apart=row.number - above.number > position - place)
            for place, above in enumerate(rows[:position])
        )
        if believable and under_titles and _suits_most(row, below):
            return row
    return first


def _is_set_off(row: Row, above: Row) -> bool:
    return row.number > above.number + 1 or above.fields[0].startswith("#")


def _stands_apart(row: Row, below: Sequence[Row]) -> bool:
    return bool(below) and all(len(other.fields) != len(row.fields) for other in below)


def _suits_most(header: Row, below: Sequence[Row]) -> bool:
    """Whether most rows have as many fields, but for empty ones at the end."""
    width, named = len(header.fields), header.filled[-1] + 1
    suited = sum(len(row.fields) >= named and not any(row.fields[width:]) for row in below)
    return 2 * suited >= len(below)


def _is_title(above: Row, header: Row, below: Sequence[Row], *, apart: bool) -> bool:
    """`apart` tells that an empty row lies between the two."""
    held, named = len(above.filled), len(header.filled)
    if named < 2:
        return False
    if not looks_like_names(header):
        # A header of dates or numbers is believed only under plain one-cell titles.
        has_text = any(not is_value(header.fields[place]) for place in header.filled)
        plain = held == 1 and above.filled[0] <= header.filled[0]
        return has_text and plain and (apart or named > 2)
    other_width = len(above.fields) not in (len(header.fields), len(header.fields) - 1)
    if above.fields[0].startswith("# ") and len(above.fields) != len(header.fields):
        return True
    if apart:
        return held < named or other_width
    if held < named and value_places([row.fields for row in below]) - set(above.filled):
        # Words above a column of numbers that would otherwise have no name.
        return True
    if named == 2:
        return len(above.fields) == 1
    is_detail = above.filled[0] <= header.filled[0] and not looks_like_names(above)
    return 2 * held <= named or (is_detail and 3 * held <= 2 * named)


def looks_like_names(row: Row) -> bool:
    return not any(is_value(field) and not _YEAR.fullmatch(field) for field in row.fields)


def is_value(text: str) -> bool:
    """Whether it is figures, such as a number, an amount, a date or a time, and holds no name."""
    if not any(map(str.isdecimal, text)):
        return False
    if not any(map(str.isalpha, text)):
        return True
    amount = read_amount(text)
    is_date = any(not moment.rest for moment in read_moments(text).values())
    return is_date or (amount is not None and not amount.unit)


def value_places(rows: Sequence[Sequence[str]]) -> set[int]:
    """The columns in which most of these rows, and more than one, hold such a value."""
    return {
        place
        for place, texts in enumerate(zip_longest(*rows[:20], fillvalue=""))
        if sum(map(is_value, texts)) > max(len(texts) / 2, 1)
    }


def header_note(header: Row | None) -> str:
    if header is None:
        return "no header row"
    names = [field.strip()[:20] for field in header.fields if field.strip()]
    shown = ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
    return f"header in row {header.number} ({shown})"


def distinct_names(headers: Sequence[str]) -> list[str]:
    """Headers as they are, but `column_3` for a missing one and `city_2` for a repeat."""
    if len(headers) > 1 and all(header != header.strip() for header in headers[1:] if header):
        headers = [header.strip() for header in headers]
    taken, names = set(headers), []
    copies: dict[str, int] = {}
    for place, header in enumerate(headers, 1):
        stem = name = header if header.strip() else f"column_{place}"
        if stem in copies or stem != header:
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem}_{copies[stem]}"
        copies.setdefault(stem, 1)
        taken.add(name)
        names.append(name)
    return names


def named_cells(grid: pl.DataFrame, headers: Sequence[str]) -> tuple[pl.DataFrame, dict[str, int]]:
    """Name the grid's columns, less those with no name and no text; also each one's place."""
    places = {
        name: place
        for place, name in enumerate(distinct_names(headers))
        if headers[place].strip() or (grid.to_series(place) != "").any()
    }
    columns = grid.get_columns()
    return pl.DataFrame([columns[place].alias(name) for name, place in places.items()]), places


def rows_holding(grid: pl.DataFrame, texts: Sequence[str]) -> Ints:
    """Positions of the rows that are exactly `texts`."""
    rows: Ints | None = None
    for column, text in zip(grid.iter_columns(), texts, strict=True):
        same = ((column if rows is None else column.gather(rows)) == text).to_numpy()
        rows = np.flatnonzero(same) if rows is None else rows[same]
        if not rows.size:
            break
    return np.arange(0) if rows is None else rows


def skipped_note(source_rows: Ints) -> tuple[str, ...]:
    spanned = int(source_rows[-1] - source_rows[0]) + 1 if source_rows.size else 0
    skipped = spanned - len(source_rows)
    return (f"{counted(skipped, 'empty row')} skipped",) if skipped else ()
