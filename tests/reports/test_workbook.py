from dataclasses import replace

import openpyxl
from openpyxl.utils.escape import unescape

from cellsift.reports import workbook, write_report


def saved(result, tmp_path):
    result.save(tmp_path / "out.xlsx")
    return openpyxl.load_workbook(tmp_path / "out.xlsx")


def values(sheet):
    return [tuple("" if value is None else value for value in row) for row in sheet.values]


def coloured(sheet):
    cells = (cell for row in sheet.iter_rows(min_row=2) for cell in row)
    return {cell.coordinate for cell in cells if cell.fill.fill_type}


def test_the_table_is_whole_with_its_flagged_cells_coloured(towns, tmp_path):
    book = saved(towns, tmp_path)
    assert book.sheetnames == ["Problems", "Table", "Findings", "Smells", "Summary"]
    assert values(book["Table"]) == [("id", "city", "zip"), *towns.findings.table.cells.rows()]
    assert coloured(book["Table"]) == {"B5", "C5", "C122", "B242", "A9", "B9", "C9"}
    assert "No other row has Dnever" in book["Table"]["B5"].comment.text


def test_the_workbook_opens_on_the_problems(towns, tmp_path):
    rows = values(saved(towns, tmp_path).active)
    assert [row[0] for row in rows[1:]] == towns.problems["problem"].to_list()
    assert rows[1][1:5] == ("zip", 1, "No other row has N/A", "proposed")
    assert rows[1][7:] == (5, "N/A", "(empty)")


def test_each_finding_points_to_its_cell(towns, tmp_path):
    rows = values(saved(towns, tmp_path)["Findings"])
    assert len(rows) == 6
    assert rows[2][:6] == (5, "city", "Dnever", "Denver", "typo", 0.97)
    assert rows[2][6:] == ("No other row has Dnever", "B5", towns.errors["problem"][1])
    assert rows[3][3] == "(empty)"


def test_text_never_becomes_a_formula_or_a_link(hostile, tmp_path):
    book = saved(hostile, tmp_path)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert not any(cell.hyperlink for cell in cells)
    table = hostile.findings.table.cells
    texts = [tuple(map(unescape, row)) for row in book["Table"].values]
    assert texts == [tuple(table.columns), *table.rows()]


def test_a_large_table_gives_its_likeliest_rows_and_says_so(towns, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "LIMITS", replace(workbook.LIMITS, whole_table=100, cells=9))
    monkeypatch.setattr(workbook, "MOST_FINDINGS", 2)
    left_out = write_report(towns.findings, tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [row[0] for row in values(book["Table"])] == ["source_row", 5, 9, 242]
    assert book["Table"][values(book["Findings"])[2][-2]].value == "Dnever"
    assert "the 3 likeliest of its 4 flagged rows" in left_out[0]
    assert "lists 2 of 5 findings" in left_out[1]
    assert set(left_out) <= {row[0] for row in values(book.active)}


def test_text_past_excels_limit_is_cut_and_counted(make_result, tmp_path):
    book = saved(make_result({"text": ["x" * 32_767, "y" * 40_000, "😀" * 20_000]}), tmp_path)
    fits, long, emoji = (row[0] for row in values(book["Table"])[1:])
    assert fits == "x" * 32_767
    assert long.endswith("[cut]")
    assert len(emoji.encode("utf-16-le")) <= 2 * 32_767
    assert any("cut in 2 cells" in row[0] for row in values(book.active))
