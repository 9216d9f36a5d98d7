import pytest
import xlsxwriter

from cellsift.tables.reading import read_table

LEVELS = [
    ["Region", "Town", "Now", "", "", "", "Later", "", "", ""],
    ["", "", "Low", "", "High", "", "Low", "", "High", ""],
    ["", "", *["count", "share"] * 4],
]
NAMES = ["Region", "Town"] + [
    f"{when} {level} {what}"
    for when in ("Now", "Later")
    for level in ("Low", "High")
    for what in ("count", "share")
]
BODY = [["East", f"Town {row}", *range(row, row + 8)] for row in range(6)]


@pytest.mark.parametrize("header_row", [None, 3, 5])
def test_three_rows_with_merged_cells(tmp_path, header_row):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:J1", "Survey, 2024")
        for area in "A3:A5", "B3:B5", "C3:F3", "G3:J3", "C4:D4", "E4:F4", "G4:H4", "I4:J4":
            sheet.merge_range(area, "")
        for number, row in enumerate(LEVELS + BODY, 2):
            sheet.write_row(number, 0, row)
    table = read_table(tmp_path / "book.xlsx", header_row=header_row)
    assert table.cells.columns == NAMES
    assert (table.source_rows[0], table.cells.height, table.covered) == (6, 6, {})


def test_the_same_sheet_saved_as_csv(saved):
    rows = [["Survey", *[""] * 9], *LEVELS, *BODY]
    table = read_table(saved("".join(",".join(map(str, row)) + "\n" for row in rows)))
    assert (table.cells.columns, table.cells.height) == (NAMES, 6)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("id,name,city,Size,\n,,,width,height\n", ["id", "name", "city", "width", "height"]),
        ("id,2023,,2024,\n,in,out,in,out\n", ["id", "2023 in", "2023 out", "2024 in", "2024 out"]),
        ("id,a,b,c,d\n,,,kg,m\n", ["id", "a", "b", "c", "d"]),
        ("By:,Ann,,,\n,a,b,c,d\n", ["column_1", "a", "b", "c", "d"]),
        ("Sales,,,,\n,a,b,c,d\n", ["column_1", "a", "b", "c", "d"]),
    ],
)
def test_two_rows(saved, header, columns):
    assert read_table(saved(header + "1,2,3,4,5\n" * 5)).cells.columns == columns
