import datetime as dt
import re
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
import xlsxwriter

import cellsift
from cellsift.errors import OutputError, TableError
from cellsift.tables.reading import read_table
from cellsift.tables.writing import with_changes, write_cells, write_copy

DAY, MOMENT = "dd/mm/yyyy", "yyyy-mm-dd hh:mm"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("from_1904", [False, True])
def test_cells_read_as_they_show(workbook, from_1904):
    shown = [
        (12, "12"),
        (12.5, "12.5"),
        (1.2e-12, "1.2e-12"),
        (0.00001, "0.00001"),
        (0.1 + 0.7, "0.8"),
        (123456789012345, "123456789012345"),
        ("007", "007"),
        (" NA ", " NA "),
        (True, "TRUE"),
        ((dt.date(2024, 1, 31), DAY), "2024-01-31"),
        ((dt.datetime(2024, 1, 31, 9, 5), MOMENT), "2024-01-31 09:05:00"),
        ((dt.time(9, 5), "hh:mm"), "09:05:00"),
        ((1.5, "[h]:mm"), "36:00:00"),
    ]
    rows = [["id", "value"], *[[1, cell] for cell, _ in shown]]
    table = read_table(workbook(options={"date_1904": from_1904}, Data=rows))
    assert table.cells["value"].to_list() == [text for _, text in shown]


def test_midnight_among_moments_keeps_its_time(workbook):
    rows = [["at"], *[[(dt.datetime(2024, 1, 2, hour), MOMENT)] for hour in (0, 1, 2)]]
    assert read_table(workbook(Data=rows)).cells["at"][0] == "2024-01-02 00:00:00"


def test_errors_and_formulas_without_results(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b"], [1, "#N/A"], [2, "#DIV/0!"], [3, "=A4*2"]]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert table.cells["b"].to_list() == ["#N/A", "#DIV/0!", ""]
    assert "no saved result" in table.notes[-1]


def test_a_title_and_margins_keep_excels_row_numbers(workbook):
    rows = [[], [None, "Stock"], [], [None, "id", "qty"], [None, 1, 5], [], [None, 2, "six"]]
    path = workbook(Data=rows)
    table = read_table(path)
    assert table.cells.to_dicts() == [{"id": "1", "qty": "5"}, {"id": "2", "qty": "six"}]
    assert table.source_rows.tolist() == [5, 7]
    assert read_table(path, header_row=0).source_rows.tolist() == [2, 4, 5, 7]
    assert read_table(path, header_row=5).cells.columns == ["1", "5"]


def test_sheets(workbook):
    path = workbook(Notes=[["Read me"], ["first"]], Q1=[["a", "b"], [1, 2]], Q2=[["c"], [3]], No=[])
    table = read_table(path)
    assert (table.sheet, table.path) == ("Q1", path)
    assert table.notes[0] == "sheet 'Q1' (--sheet can pick 'Notes', 'Q2', 'No')"
    assert {read_table(path, sheet=wanted).sheet for wanted in ["Q2", "q2", 3, "3"]} == {"Q2"}
    with pytest.raises(TableError, match=r"no sheet 'Q3'.*'Notes', 'Q1'"):
        read_table(path, sheet="Q3")
    with pytest.raises(TableError, match="is empty"):
        read_table(path, sheet="No")


def test_xls(files, tmp_path, changes):
    table = read_table(files / "stock.xls")
    assert table.cells.rows() == [
        ("007", "12", "2024-01-03"),
        ("008", "1.2e-12", "2024-01-04"),
        ("009", "#N/A", "2024-01-05"),
    ]
    assert table.source_rows.tolist() == [4, 5, 6]
    with pytest.raises(OutputError, match=r"Name the output \.xlsx"):
        write_copy(table, changes(), tmp_path / "out.xls")
    write_copy(table, changes((2, "qty", "3")), tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx")["Stock"]["B4"].value == 3


def ods(path, *rows):
    """Each row is its attributes and its cells' XML."""
    body = "".join(f"<table:table-row{tag}>{cells}</table:table-row>" for tag, cells in rows)
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    return repack(path, parts)


def ods_text(text, attributes=""):
    opening = f'<table:table-cell office:value-type="string"{attributes}>'
    return f"{opening}<text:p>{text}</text:p></table:table-cell>"


def test_ods_as_libreoffice_saves_it(files):
    table = read_table(files / "orders.ods")
    assert (table.sheet, table.sheets, table.source_rows[0]) == ("R&D", ("Notes", "R&D"), 4)
    assert table.cells.select("qty", "day", "time", "big", "err").rows()[1:4:2] == [
        ("12 oz", "1st Feb", "09:05:00", "1.2e-12", "#DIV/0!"),
        ("2024-01-02", "2024-01-07", "36:00:00", "1.2e-12", ""),
    ]


def test_an_ods_copy_cuts_repeated_rows_and_cells(tmp_path, changes):
    header = "".join(map(ods_text, "abcde"))
    same = ods_text("x", ' table:number-columns-repeated="3"')
    path = ods(tmp_path / "book.ods", ("", header), (' table:number-rows-repeated="3"', same))
    write_copy(read_table(path), changes((1, "b", "y"), (1, "e", "z")), tmp_path / "out.ods")
    rows = read_table(tmp_path / "out.ods").cells.rows()
    assert [",".join(row) for row in rows] == ["x,x,x,,", "x,y,x,,z", "x,x,x,,"]


def test_an_ods_copy_keeps_everything_else(files, tmp_path, changes):
    table, copy = read_table(files / "orders.ods"), tmp_path / "out.ods"
    on_formulas = [(0, "double", "9"), (4, "arr", "3")]
    others = [
        (1, "qty", "12"),
        (1, "day", "2024-02-01"),
        (3, "time", "10:00:00"),
        (4, "pct", "0.2"),
    ]
    assert write_copy(table, changes(*on_formulas, *others), copy).rows() == others
    assert read_table(copy).cells.equals(with_changes(table, changes(*others)))
    before, after = members(table.path), members(copy)
    assert {name for name in before if before[name] != after[name]} == {"content.xml", "meta.xml"}
    xml = after["content.xml"].decode()
    assert '"percentage" office:value="0.2"' in xml
    assert re.search(r'"float" office:value="12"><office:annotation.*?check me', xml)
    date_styles = re.findall(r'style-name="(\w+)"[^>]*date-value="2024-(?:01-04|02-01)"', xml)
    assert date_styles == date_styles[:1] * 2
    assert ElementTree.fromstring(xml).tag.endswith("document-content")
    with pytest.raises(OutputError, match="cannot hold"):
        write_copy(table, changes((0, "name", "\x01")), copy)


def test_a_copy_of_a_workbook_with_macros_keeps_its_extension(workbook, tmp_path, changes):
    parts = members(workbook(Data=[["a", "b"], [1, 2]], Other=[]))
    plain = b"openxmlformats-officedocument.spreadsheetml.sheet.main"
    types = parts["[Content_Types].xml"].replace(plain, b"ms-excel.sheet.macroEnabled.main")
    table = read_table(repack(tmp_path / "in.xlsm", parts | {"[Content_Types].xml": types}))
    for name, sheets in [("out.xlsm", ["Data", "Other"]), ("out.xlsx", ["Data"])]:
        write_copy(table, changes((0, "a", "5")), tmp_path / name)
        assert openpyxl.load_workbook(tmp_path / name).sheetnames == sheets
    with pytest.raises(OutputError, match="reshaped"):
        write_cells(table.cells, tmp_path / "joined.xlsm", like=table)


def test_a_damaged_workbook(workbook, saved):
    with pytest.raises(TableError, match="damaged"):
        read_table(saved(workbook(Data=[["a"], [1]]).read_bytes()[:900], "cut.xlsx"))


@pytest.fixture
def rich(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "rich.xlsx") as book:
        book.add_worksheet("Notes").write_formula("A1", "=SUM(Data!B:B)", None, 7)
        sheet = book.add_worksheet("Data")
        day, yellow = book.add_format({"num_format": DAY}), book.add_format({"bg_color": "yellow"})
        sheet.write("A1", "Orders")
        sheet.write_row("A3", ["name", "qty", "day", "double"])
        for number, name in enumerate(["Ann", "Bob", "Cy", "Di"], 4):
            sheet.write_row(f"A{number}", [name, number])
            sheet.write(f"C{number}", dt.date(2024, 1, number), day)
            sheet.write_formula(f"D{number}", f"=B{number}*2", None, number * 2)
        sheet.write("B5", "12 oz", yellow)
        sheet.write("C5", "1st Feb")
        sheet.write("B7", dt.date(2024, 1, 2), day)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$B$4:$B$7"})
        sheet.insert_chart("F3", chart)
    return tmp_path / "rich.xlsx"


def test_a_copy_keeps_everything_else(rich, tmp_path, changes):
    wanted = changes(
        (0, "name", "=1+1 <b>"),
        (0, "double", "9"),
        (1, "qty", "12"),
        (1, "day", "2024-02-01"),
        (2, "name", ""),
        (2, "qty", "007"),
        (3, "qty", "1.2"),
    )
    made = write_copy(read_table(rich), wanted, tmp_path / "out.xlsx")
    assert made.rows() == [change for change in wanted.rows() if change[1] != "double"]
    before, after = members(rich), members(tmp_path / "out.xlsx")
    assert [name for name in before if before[name] != after[name]] == ["xl/worksheets/sheet2.xml"]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["Data"]
    assert (sheet["A4"].value, sheet["A4"].data_type) == ("=1+1 <b>", "s")
    assert (sheet["A1"].value, sheet["D4"].value) == ("Orders", "=B4*2")
    assert (sheet["B5"].value, sheet["B5"].fill.fgColor.rgb) == (12, "FFFFFF00")
    assert (sheet["C5"].value, sheet["C5"].number_format) == (dt.datetime(2024, 2, 1), DAY)
    assert [sheet[cell].value for cell in ["A6", "B6", "B7"]] == [None, "007", 1.2]
    assert read_table(tmp_path / "out.xlsx").cells["double"].to_list() == ["8", "10", "12", "14"]


def test_filling_cells_that_the_file_leaves_out(workbook, tmp_path, changes):
    rows = [["a", "b", "c", "d"], [1, 2, (dt.date(2024, 1, 2), DAY), 4], [None, 6]]
    wanted = changes((1, "d", "8"), (1, "a", "5"), (1, "c", "2024-03-04"))
    path = workbook(options={"date_1904": True}, Data=rows)
    write_copy(read_table(path), wanted, tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx").cells.row(1) == ("5", "6", "2024-03-04", "8")
    xml = members(tmp_path / "out.xlsx")["xl/worksheets/sheet1.xml"]
    assert re.findall(rb'<c r="(.)3"', xml) == [b"A", b"B", b"C", b"D"]


def test_a_sheet_with_prefixes_and_no_references(workbook, tmp_path, changes):
    parts = members(workbook(Data=[["a", "b"], [1, 2], [3, 4]]))
    xml = re.sub(rb' r="\w+"', b"", parts["xl/worksheets/sheet1.xml"])
    xml = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")
    path = repack(tmp_path / "odd.xlsx", parts | {"xl/worksheets/sheet1.xml": xml})
    write_copy(read_table(path), changes((1, "b", "x")), tmp_path / "out.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)[1:] == [
        (1, 2),
        (3, "x"),
    ]


def test_text_too_long_for_a_cell(rich, tmp_path, changes):
    with pytest.raises(OutputError, match="32,767"):
        write_copy(read_table(rich), changes((0, "name", "x" * 40_000)), tmp_path / "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()


@pytest.mark.parametrize(
    "renaming",
    [
        lambda name, xml: (name.replace("xl/", "book/"), xml.replace(b"xl/", b"book/")),
        lambda name, xml: (name.replace("xl/", ""), xml.replace(b"xl/", b"")),
        lambda name, xml: (name.replace("book.x", "b.x"), xml.replace(b"book.x", b"b.x")),
        lambda name, xml: (name.replace("Strings.x", ".x"), xml.replace(b"Strings.x", b".x")),
        lambda name, xml: (name.replace("xl/", "XL/"), xml),
        lambda name, xml: (name.replace("/", "\\"), xml),
        lambda name, xml: (name, re.sub(rb'(Target="\w+)/', rb"\1\\", xml)),
    ],
    ids=["folder", "no folder", "name", "strings", "case", "backslashes", "backslashes in links"],
)
def test_parts_are_found_through_their_links(renaming, workbook, tmp_path, changes):
    parts = members(workbook(Data=[["a", "b"], ["x", 2]]))
    path = repack(tmp_path / "odd.xlsx", dict(renaming(*part) for part in parts.items()))
    write_copy(read_table(path), changes((0, "b", "3")), tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx").cells.rows() == [("x", "3")]
    assert list(members(tmp_path / "out.xlsx")) == list(members(path))


def test_a_password_is_not_taken_for_damage(files, saved, tmp_path):
    old = (files / "stock.xls").read_bytes()
    second_record = old.index(b"\x09\x08\x10\x00") + 20
    file_pass = old[:second_record] + b"\x2f\x00\x02\x00\x01\x00" + old[second_record + 6 :]
    manifest = {"META-INF/manifest.xml": "<manifest:encryption-data/>", "content.xml": b"\x9c"}
    locked = repack(tmp_path / "locked.ods", members(files / "orders.ods") | manifest)
    for path in files / "locked.xlsx", saved(file_pass, "locked.xls"), locked:
        with pytest.raises(TableError, match="protected by a password"):
            read_table(path)


def test_a_stand_in_for_a_result_is_not_read_as_zero(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["n", "never", "saved"])
        for row in 1, 2:
            sheet.write_row(row, 0, [0, f"=A{row + 1}+1"])
            sheet.write_formula(row, 2, "=ROW()-2", None, row - 1)
    table = read_table(tmp_path / "book.xlsx")
    assert table.cells.rows() == [("0", "", "0"), ("0", "", "1")]
    assert "2 formulas with no saved result" in table.notes[-1]
    assert covered(table) == {"never": [0, 1]}


def covered(table):
    return {name: rows.tolist() for name, rows in table.covered.items()}


def test_the_hidden_parts_of_merged_cells_are_not_filled(tmp_path, changes):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(["abc", "xx1", "xx2", "yy3"]):
            sheet.write_row(number, 0, row)
        sheet.merge_range("A2:B3", "x", book.add_format())
    spans = ' table:number-rows-spanned="2" table:number-columns-spanned="2"'
    hidden = "<table:covered-table-cell/>"
    rows = [
        "".join(map(ods_text, "abc")),
        ods_text("x", spans) + hidden + ods_text("1"),
        2 * hidden + ods_text("2"),
        "".join(map(ods_text, "yy3")),
    ]
    for path in tmp_path / "book.xlsx", ods(tmp_path / "book.ods", *(("", row) for row in rows)):
        table, copy = read_table(path), path.with_stem("out")
        assert covered(table) == {"a": [1], "b": [0, 1]}
        made = write_copy(table, changes((0, "a", "z"), (1, "a", "z"), (0, "b", "z")), copy)
        assert made.rows() == [(0, "a", "z")]
        assert read_table(copy).cells.rows()[:2] == [("z", "", "1"), ("", "", "2")]


@pytest.mark.parametrize("old", [None, "twelve"])
def test_a_new_value_takes_its_columns_format_and_keeps_its_fill(old, tmp_path, changes):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet, day = book.add_worksheet(), book.add_format({"num_format": DAY})
        sheet.write_row(0, 0, ["id", "qty", "day"])
        for row in 1, 2, 3:
            sheet.write_row(row, 0, [row, row])
            sheet.write(row, 2, dt.date(2024, 1, row), day)
        sheet.write(3, 1, old, book.add_format({"num_format": DAY, "bg_color": "yellow"}))
        sheet.write(3, 2, old, book.add_format({"num_format": "0.00", "bg_color": "yellow"}))
    wanted = changes((2, "qty", "12"), (2, "day", "2024-01-03"))
    write_copy(read_table(tmp_path / "book.xlsx"), wanted, tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx").cells.row(2) == ("3", "12", "2024-01-03")
    _, quantity, day = openpyxl.load_workbook(tmp_path / "out.xlsx").active[4]
    assert (quantity.value, day.value) == (12, dt.datetime(2024, 1, 3))
    assert quantity.fill.fgColor.rgb == day.fill.fgColor.rgb == "FFFFFF00"


def test_an_ods_number_does_not_take_an_empty_cells_date_style(tmp_path, changes):
    number = '<table:table-cell table:style-name="n" office:value-type="float" office:value="1"/>'
    cells = [ods_text("b"), number, '<table:table-cell table:style-name="day"/>']
    path = ods(tmp_path / "book.ods", *(("", ods_text("a") + cell) for cell in cells))
    write_copy(read_table(path), changes((1, "b", "12")), tmp_path / "out.ods")
    xml = members(tmp_path / "out.ods")["content.xml"].decode()
    assert re.findall(r'style-name="(\w+)"', xml) == ["n", "n"]


def test_tabs_in_ods_have_their_own_element(tmp_path, changes):
    rows = ods_text("a") + ods_text("b"), ods_text("x<text:tab/>y<text:line-break/>z") * 2
    table = read_table(ods(tmp_path / "book.ods", *(("", row) for row in rows)))
    write_copy(table, changes((0, "b", "1\t2")), tmp_path / "out.ods")
    assert b"1<text:tab/>2" in members(tmp_path / "out.ods")["content.xml"]
    assert read_table(tmp_path / "out.ods").cells.rows() == [("x\ty\nz", "1\t2")]


def test_the_hidden_part_of_a_merged_cell_is_not_flagged(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["zip", "city"])
        for row in range(200):
            sheet.write_row(
                row + 1, 0, [f"z{row // 20}", ["Rome", "Oslo", "Bern", "Riga"][row // 20 % 4]]
            )
        sheet.merge_range("B2:B3", "Rome", book.add_format())
        sheet.write_blank("B30", None, book.add_format())
    assert cellsift.scan(tmp_path / "book.xlsx").errors["source_row"].to_list() == [30]
