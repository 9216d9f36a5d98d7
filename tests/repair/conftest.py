from types import SimpleNamespace

import polars as pl
import pytest

from cellsift.profile.table import TableProfile
from cellsift.repair.suggestions import Repairer

HINTS = {
    "peer_value": pl.String,
    "peer_share": pl.Float64,
    "peer_count": pl.Int64,
    "neighbour": pl.String,
    "expected": pl.String,
    "proposed": pl.String,
}
VERDICTS = {"example": pl.Int64, "column": pl.String, "wrong": pl.Boolean, "correction": pl.String}


class Bench:
    """A table whose column "value" is mended, with some of its rows labelled."""

    def __init__(self, values, corrections=None, right=(), column="value", **others):
        self.cells = pl.DataFrame({"value": values, **others})
        self.column = column
        said = [(row, True, new) for row, new in (corrections or {}).items()]
        said += [(row, False, None) for row in right]
        verdicts = [(at, column, wrong, new) for at, (_, wrong, new) in enumerate(said)]
        self.repairer = Repairer(
            TableProfile(self.cells),
            self.cells.select(
                pl.all().gather(pl.Series([row for row, *_ in said], dtype=pl.Int64))
            ),
            pl.DataFrame(verdicts, VERDICTS, orient="row"),
        )

    def suspects(self, rows, probability=1.0, **hints):
        return pl.DataFrame({"row": list(rows)}, {"row": pl.Int64}).with_columns(
            column=pl.lit(self.column),
            value=pl.lit(self.cells[self.column]).gather("row"),
            probability=probability,
            **{name: pl.lit(hints.get(name), kind) for name, kind in HINTS.items()},
        )

    def suggest(self, row, **hints):
        found = self.repairer.suggest(self.suspects([row], **hints), self.cells)
        return SimpleNamespace(**found.row(0, named=True))

    def fix(self, row, **hints):
        """What `fix` would write in the cell unasked, were it flagged; None for nothing."""
        found = self.suggest(row, **hints)
        return found.suggestion if found.safe else None


@pytest.fixture
def bench():
    return Bench
