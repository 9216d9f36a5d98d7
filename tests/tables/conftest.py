from pathlib import Path

import polars as pl
import pytest
import xlsxwriter


@pytest.fixture(scope="session")
def files():
    """The folder of CSV files as people save them."""
    return Path(__file__).parent / "files"


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes under a name, and gives the path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Saves sheets of rows. A cell is a value, or a pair of a value and its number format."""

    def save(name="book.xlsx", options=None, **sheets):
        with xlsxwriter.Workbook(tmp_path / name, options) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    for place, cell in enumerate(row):
                        value, form = cell if isinstance(cell, tuple) else (cell, "General")
                        if value is not None:
                            sheet.write(number, place, value, book.add_format({"num_format": form}))
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def changes():
    """Makes the frame of changes from (row, column, new) triples."""
    schema = {"row": pl.Int64, "column": pl.String, "new": pl.String}
    return lambda *triples: pl.DataFrame(triples, schema=schema, orient="row")
