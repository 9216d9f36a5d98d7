"""Write a table as a new workbook of one sheet."""

import io
import re
from contextlib import suppress

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import InvalidWorksheetName

from cellsift.errors import OutputError
from cellsift.tables.limits import MAX_COLUMNS
from cellsift.tables.text import number_text

_MOST_ROWS = 1_048_576
_MOST_CHARACTERS = 32_767
_NUMBER = re.compile(r"-?[0-9.]{1,15}")


def whole_workbook(cells: pl.DataFrame, sheet: str | None) -> bytes:
    if cells.height >= _MOST_ROWS or cells.width > MAX_COLUMNS:
        raise OutputError(
            f"A sheet holds {_MOST_ROWS:,} rows by {MAX_COLUMNS:,} columns, and this table is "
            "larger. Write .csv or .parquet instead."
        )
    output = io.BytesIO()
    workbook = xlsxwriter.Workbook(output, {"in_memory": True, "use_zip64": True})
    with suppress(InvalidWorksheetName):
        workbook.add_worksheet(sheet)
    worksheet = (workbook.worksheets() or [workbook.add_worksheet()])[0]
    for place, column in enumerate(cells.iter_columns()):
        texts = column.to_list()
        check_cell_length(max(map(len, [column.name, *texts])))
        worksheet.write_string(0, place, column.name)
        numeric = 2 * sum(map(_is_number, texts)) > sum(map(bool, texts))
        for row, text in enumerate(texts, 1):
            if numeric and _is_number(text):
                worksheet.write_number(row, place, float(text))
            elif text:
                worksheet.write_string(row, place, text)
    workbook.close()
    return output.getvalue()


def check_cell_length(characters: int) -> None:
    if characters > _MOST_CHARACTERS:
        raise OutputError(
            f"A cell has {characters:,} characters, and a workbook's hold {_MOST_CHARACTERS:,}. "
            "Write .csv or .parquet instead."
        )


def _is_number(text: str) -> bool:
    """Whether it is a number that shows as this very text, unlike `007` or `1.50`."""
    try:
        return bool(_NUMBER.fullmatch(text)) and text != "-0" and number_text(float(text)) == text
    except ValueError:
        return False
