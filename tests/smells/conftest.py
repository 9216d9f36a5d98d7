import polars as pl
import pytest

from cellsift.smells import find_smells
from cellsift.tables.reading import read_table


@pytest.fixture
def smells_of():
    """The findings for a dict of columns, as dicts; only those of `kind` if it is given."""

    def find(columns, kind=None, **options):
        cells = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
        found = find_smells(read_table(cells), **options).rows(named=True)
        return [smell for smell in found if kind in (None, smell["kind"])]

    return find
