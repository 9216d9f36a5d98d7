"""How large a table may be. Past these, reading stops before it exhausts the machine."""

import polars as pl

from cellsift.errors import TableError

MAX_COLUMNS = 16_384
MAX_CELLS = 500_000_000
MAX_CELL_BYTES = 16_000_000
MAX_UNPACKED_BYTES = 8_000_000_000
MAX_PACKING_RATIO = 200
# Small inputs are harmless however well they pack or however sparse they are.
ALWAYS_UNPACKED_BYTES = 100_000_000
ALWAYS_ALLOWED_CELLS = 20_000_000
ALWAYS_ALLOWED_JSON_CELLS = 2_000_000


def check_shape(name: str, rows: int, columns: int, stored_bytes: int | None = None) -> None:
    """`stored_bytes` is given for formats where a cell left out takes no room in the file."""
    if columns > MAX_COLUMNS:
        raise TableError(
            f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Keep the columns to check, or split the table."
        )
    if rows * columns > MAX_CELLS:
        raise TableError(
            f"{name} has more than {MAX_CELLS:,} cells, which is the limit. "
            "Split it by rows, or scan it with Spark."
        )
    if stored_bytes is not None and rows * columns > max(stored_bytes, ALWAYS_ALLOWED_CELLS):
        raise TableError(
            f"{name} spans {rows:,} rows by {columns:,} columns, nearly all empty or repeated; "
            f"the limit for that is {ALWAYS_ALLOWED_CELLS:,} cells. "
            "Remove stray cells and empty columns."
        )


def check_keys(name: str, rows: int, keys: int, stored_bytes: int) -> None:
    """Each key of JSON is a column, so keys that grow with the rows cost their square."""
    check_shape(name, rows, keys)
    if rows * keys > (most := max(2 * stored_bytes, ALWAYS_ALLOWED_JSON_CELLS)):
        raise TableError(
            f"{name} has {keys:,} different keys in {rows:,} rows, so its table would be nearly "
            f"all empty; the limit for a file of its size is {most:,} cells. Keep the keys that "
            "most rows have, or move keys that are data into a value."
        )


def check_cell_size(name: str, row: int, size: int) -> None:
    if size > MAX_CELL_BYTES:
        raise TableError(
            f"{name}, row {row}: a cell holds {size:,} bytes, and the limit is "
            f"{MAX_CELL_BYTES:,}. Shorten it, or leave its column out."
        )


def longest_cell(cells: pl.DataFrame) -> tuple[int, int]:
    """The position of the row that holds the longest cell, and that cell's size in bytes."""
    sizes = cells.select(pl.max_horizontal(pl.all().str.len_bytes())).to_series()
    row = sizes.arg_max()
    return (0, 0) if row is None else (row, sizes[row])


def check_unpacking(name: str, packed: int, unpacked: int) -> None:
    allowed = min(max(packed * MAX_PACKING_RATIO, ALWAYS_UNPACKED_BYTES), MAX_UNPACKED_BYTES)
    if unpacked > allowed:
        raise TableError(
            f"{name} unpacks to more than {allowed:,} bytes, which is the limit for its size. "
            "If you trust it, unpack it or save it as plain CSV, and read that."
        )
