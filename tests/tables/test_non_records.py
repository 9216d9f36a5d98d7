import pytest

import cellsift
from cellsift.tables.reading import read_table

HEADER = ["name", "city", "qty", "price"]
RECORDS = [[name, "Rome", qty, qty + 0.5] for qty, name in enumerate(["Ann", "Bob", "Cy", "Di"], 1)]


@pytest.fixture(params=["csv", "xlsx"])
def table_of(request, saved, workbook):
    def read(rows):
        if request.param == "xlsx":
            return read_table(workbook(Data=rows))
        return read_table(saved("".join(",".join(map(str, row)) + "\n" for row in rows)))

    return read


@pytest.mark.parametrize(
    ("rows", "source_row", "text", "reason"),
    [
        ([*RECORDS, ["Total", "", 10, 12]], 6, "Total, 10, 12", "totals"),
        ([*RECORDS, ["", "Итого:", 10, ""], RECORDS[0]], 6, "Итого:, 10", "totals"),
        ([["", "", "pcs", "$"], *RECORDS], 2, "pcs, $", "units"),
        ([*RECORDS, HEADER, *RECORDS], 6, "name, city, qty, price", "repeats the header"),
        ([*RECORDS, ["\ufeffname", *HEADER[1:]]], 6, "\ufeffname, city, qty, price", "header"),
    ],
    ids=["total", "in Russian", "units", "header", "header with a mark"],
)
def test_a_row_that_is_no_record_is_kept_and_reported(table_of, rows, source_row, text, reason):
    table = table_of([HEADER, *rows])
    [odd] = table.odd_rows
    assert (table.cells.height, table.source_rows[odd.row], odd.text) == (
        len(rows),
        source_row,
        text,
    )
    assert reason in odd.reason


@pytest.mark.parametrize(
    "rows",
    [
        [*RECORDS, ["Total", "Paris", 10, 12]],
        [["Total", "", 1, 2], *RECORDS, ["Total", "", 10, 12]],
        [["Ed", "", "n/a", "n/a"], *RECORDS],
        [["", "", "n/a", 2], *RECORDS],
        [*RECORDS, ["name", "city", 1, 2]],
    ],
    ids=["a firm", "a category", "placeholders", "a number", "half a header"],
)
def test_a_record_that_resembles_one_is_left_alone(table_of, rows):
    assert not table_of([HEADER, *rows]).odd_rows


def test_its_cells_are_neither_flagged_nor_changed(table_of):
    result = cellsift.scan(table_of([HEADER, *RECORDS * 30, ["Total", "", 300, 360]]))
    found = result.errors.filter(row=120).select("kind", "column")
    assert found.rows() == [("structure", None)]
    assert result.fixed().row(120) == ("Total", "", "300", "360")
