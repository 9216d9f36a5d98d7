"""What the user has decided about a problem, in terms that hold for any batch of the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import polars as pl


@dataclass(frozen=True)
class Decision:
    """A new text is None where there is no repair, and the old text where the cell is right."""

    problem: str
    approved: bool
    """Or else dismissed."""
    column: str | None
    """None for a problem about whole rows."""
    kind: str
    reason: str
    cells: int
    """The problem's kind, sentence and size when it was decided."""
    values: Mapping[str, str | None] = field(default_factory=dict)
    """Old and new texts that hold for any cell of the column."""
    rows: Mapping[str, tuple[str, str | None]] = field(default_factory=dict)
    """Old and new texts that hold for one row alone, by its fingerprint."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The texts of the cells that were left undecided, by their rows' fingerprints."""
    row_columns: tuple[str, ...] = ()
    """The columns that the fingerprints cover, so that a column added later changes none."""
    is_rewrite: bool = False
    """Whether it also settles any other cell that is flagged under the problem's id."""


def fingerprints(columns: Sequence[pl.Series], rows: pl.Series) -> list[str]:
    """A digest of each of these rows' text. Unlike Polars' hash, it is the same in any release."""
    if rows.is_empty():
        return []
    some = pl.DataFrame([series.alias(str(at)).gather(rows) for at, series in enumerate(columns)])
    texts = some.select(pl.concat_str(pl.all(), separator="\x1f").cast(pl.Binary)).to_series()
    return [blake2b(text, digest_size=8).hexdigest() for text in texts.to_list()]
