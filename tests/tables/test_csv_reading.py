import csv
import gzip
import io
import sys

import pytest

from cellsift.errors import TableError, UsageError
from cellsift.tables import content
from cellsift.tables.reading import is_table_file, read_table

PEOPLE = [
    ("000", "Ann", "Paris"),
    ("001", "Bob", "Rome"),
    ("002", "Cy", "Oslo"),
    ("003", "Di", "Bern"),
    ("004", "Ed", "Riga"),
    ("005", "Flo", "Kyiv"),
]
BODY = "".join(",".join(row) + "\n" for row in PEOPLE)
PLAIN = "id,name,city\n" + BODY


def assert_is_people(table):
    assert table.cells.columns == ["id", "name", "city"]
    assert table.cells.rows() == PEOPLE
    assert not table.odd_rows


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        *[(name, 2, 7) for name in ["comma", "semi", "tab", "pipe", "bom", "crlf", "mixed_eol"]],
        ("trailing_delim", 2, 7),
        ("blank", 2, 8),
        ("title", 5, 10),
        ("title_padded", 4, 9),
        ("title_semi", 4, 9),
    ],
)
def test_the_same_table_however_it_was_saved(files, name, first, last):
    table = read_table(files / f"{name}.csv")
    assert_is_people(table)
    assert table.source_rows[[0, -1]].tolist() == [first, last]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (PLAIN.replace("\n", "\r"), 2),
        (PLAIN.replace("\n", "\r\r\n"), 3),
        (PLAIN.rstrip(), 2),
        (PLAIN.replace(",", ", "), 2),
        (PLAIN.replace(",", ", ").replace("Rome", '"Rome"'), 2),
        (PLAIN.replace(",", ", ").replace(", Bob", ",Bob"), 2),
        (PLAIN.replace("\n", ",\n"), 2),
        (PLAIN.replace("\n", ",,,\r\n"), 2),
        ("id,name,city,\n" + BODY, 2),
        ("id ,name ,city \n" + BODY, 2),
        ("sep=;\r\n" + PLAIN.replace(",", ";"), 2),
        ("\ufeffsep=^\n" + PLAIN.replace(",", "^"), 2),
        (PLAIN + ',,\n  \n,\n"","",""\n\n', 2),
        (PLAIN + ",,\n,,\n", 2),
        ("\n\n" + PLAIN, 4),
        ("Sales report\n" + PLAIN, 3),
        ("# Exported: 2026-01-05\n# Source: CRM, Europe\n" + PLAIN, 4),
        ("Report,Sales\nOwner,Ann\n\n" + PLAIN, 5),
        ("Exported,2026-01-05\n" + PLAIN, 3),
        ("Sales in Paris, Rome, Oslo, Bern, Riga\n\n" + PLAIN, 4),
        ('"Sales\nreport",,\n' + PLAIN, 3),
    ],
)
def test_more_ways_to_save_it(saved, text, first):
    table = read_table(saved(text))
    assert_is_people(table)
    assert table.source_rows[0] == first


@pytest.mark.parametrize(
    "name",
    [
        *["apos", "apos2", "inch", "inch2", "hash_full", "hash_hdr", "qnl", "spaces"],
        *["semi_deccomma", "late_quote", "alltext", "yearhdr", "onecol", "onecol_email"],
    ],
)
def test_every_cell_keeps_its_text(files, name):
    with (files / f"{name}.csv").open(newline="") as file:
        header, *rows = csv.reader(file, delimiter=";" if name == "semi_deccomma" else ",")
    table = read_table(files / f"{name}.csv")
    assert table.cells.columns == header
    assert table.cells.rows() == list(map(tuple, rows))
    assert not table.odd_rows


@pytest.mark.parametrize(
    ("name", "source_row", "text", "cells"),
    [
        ("short_mid", 5, "7,Short", ("7", "Short", "")),
        ("long_mid", 5, "7,Smith, J,Rome", ("7", "Smith", " J,Rome")),
        ("long_last", 8, "7,Smith, J,Rome", ("7", "Smith", " J,Rome")),
        ("late_long", 30002, "7,a,b,X", ("7", "a", "b,X")),
        ("hash_short", 5, "#N/A", ("#N/A", "", "")),
        ("hash_short_inline", 5, "#N/A", ("#N/A", "", "")),
        ("footer", 8, "Total 6", ("Total 6", "", "")),
    ],
)
def test_an_odd_row_is_reported_and_harms_no_other(files, name, source_row, text, cells):
    table = read_table(files / f"{name}.csv")
    [odd] = table.odd_rows
    assert (table.source_rows[odd.row], odd.text) == (source_row, text)
    assert table.cells.row(odd.row) == cells
    assert set(PEOPLE) < set(table.cells.rows())


def test_a_short_and_a_long_row_do_not_cancel_out(saved):
    table = read_table(saved(PLAIN + ",,\n6,Gus\n7,Hal,Oslo,\n"))
    assert [(odd.row, odd.text) for odd in table.odd_rows] == [(6, "6,Gus"), (7, "7,Hal,Oslo,")]
    assert "2 fields" in table.odd_rows[0].reason


def test_rows_joined_by_ditto_marks_are_reported(saved):
    joined = '6,",Oslo\n7,Hal,Riga\n8,",Bern'
    address = '9,"1 Elm St, Flat 2\nLeeds, UK",Leeds'
    [odd] = read_table(saved(f"{PLAIN}{joined}\n{address}\n")).odd_rows
    assert (odd.row, odd.text) == (6, joined)
    assert "joins 3 lines" in odd.reason


def test_a_spaced_file_keeps_spaces_that_are_not_padding(saved):
    table = read_table(saved('a, b\n 1,  2\n3, "x, y"\n'))
    assert table.cells.rows() == [(" 1", " 2"), ("3", "x, y")]


def test_a_long_first_row_is_not_taken_for_the_header(saved):
    table = read_table(saved("name,city\nLee,Ann,Jo,Paris\nBob,Rome\nCy,Oslo\n"))
    assert table.cells.columns == ["name", "city"]
    assert [odd.row for odd in table.odd_rows] == [0]


@pytest.mark.parametrize("cell", ['"Big" Joe', 'a "b" c', '5" x 7"', "x^2", "\ufeffa", "a\0"])
def test_odd_text_is_left_as_written(saved, cell):
    assert read_table(saved(f"a,b\n{cell},1\nc,2\n")).cells["a"].to_list() == [cell, "c"]


def test_a_line_break_in_a_cell_does_not_shift_the_row_numbers(saved):
    assert read_table(saved('a,b\n1,"x\ny"\n2,z\n')).source_rows.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("id,name,name\n1,a,b\n", ["id", "name", "name_2"]),
        ("a,a,a_2\n1,2,3\n", ["a", "a_3", "a_2"]),
        (",name\n0,Ann\n1,Bob\n", ["column_1", "name"]),
        (",name,city\nx,Ann,Rome\ny,Bob,Oslo\n", ["column_1", "name", "city"]),
        ("a, b ,c\n1,2,3\n", ["a", " b ", "c"]),
        ("*,^a$\n1,2\n", ["*", "^a$"]),
        ("id,tags\n1,a;b;c\n2,d;e;f\n3\n4,g;h;i\n", ["id", "tags"]),
        ("id;price, net\n1;0,5\n2;1,5\n", ["id", "price, net"]),
        ("Sales, Q1\n\nid;price\n1;0,5\n2;1,5\n", ["id", "price"]),
        ("Sales\nshop,2024-01-01,2024-02-01\nA,1,2\n", ["shop", "2024-01-01", "2024-02-01"]),
        ("Who,,Where,\nid,name,city,zip\n1,Ann,Rome,00100\n", ["id", "name", "city", "zip"]),
        ("Sales,\nname,qty\nAnn,1\nBob,2\n", ["name", "qty"]),
        (",name,1\nx,Ann,Rome\ny,Bob,Oslo\n", ["column_1", "name", "1"]),
        ("a,b,,1\nw,x,y,z\nw,x,y,z\n", ["a", "b", "column_3", "1"]),
        ("name\nAnn\nBob\nCy\nLee,Di\n", ["name"]),
        ("# a\n# b\n# c\n# d\nid,name\n1,Ann\n", ["id", "name"]),
        ("tags\nred\nred;blue\ngreen\n", ["tags"]),
    ],
)
def test_column_names(saved, text, columns):
    assert read_table(saved(text)).cells.columns == columns


def test_the_notes_show_what_was_taken(files):
    notes = read_table(files / "title_semi.csv").notes
    assert notes == ("separator semicolon", "header in row 3 (id, name, city)")
    assert "header in row 1 (Ann, Paris)" in read_table(files / "nohdr_text.csv").notes
    assert "1 empty row skipped" in read_table(files / "blank.csv").notes


def test_options_override_what_is_found(files):
    headless = read_table(files / "nohdr_text.csv", header_row=0)
    assert headless.cells.columns == ["column_1", "column_2"]
    assert headless.source_rows.tolist() == [1, 2, 3, 4, 5, 6]
    assert read_table(files / "semi.csv", header_row=3).cells.columns == ["001", "Bob", "Rome"]
    whole = read_table(files / "onecol_comma.csv", separator="tab").cells
    assert whole["name"].to_list() == ["Lee, Ann", "Ray, Bob", "Moe, Cy"]


@pytest.mark.parametrize(
    ("name", "encoding", "message"),
    [
        ("cp1252", "cp1252", "line 8.*not UTF-8.*--encoding.*cp1252"),
        ("utf16", "utf-16", "line 1.*not UTF-8.*--encoding.*utf-16"),
    ],
)
def test_other_encodings_need_the_option(files, name, encoding, message):
    with pytest.raises(TableError, match=message):
        read_table(files / f"{name}.csv")
    assert read_table(files / f"{name}.csv", encoding=encoding).cells.rows()[-2:] == [
        ("7", "José Müller", "Besançon"),
        ("8", "O’Neil", "5 €"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,name\n1,Ann\n2,"open\n3,Cy\n', "line 3.*quote"),
        ('id,name\n1,"open\n3,"Lee, Ann"\n', "line 2.*quote"),
        ('id,name\n1,"say ""hi"" and\n3,Cy\n', "line 2.*quote"),
        ('id,"name\n1,Ann\n', "line 1.*quote"),
        ("name\nLee, Ann\nRay, Bob\n", "line 2.*one column"),
        ("\nname\nLee, Ann\nRay, Bob\n", "line 3.*one column"),
        ("price\n1,5\n2,5\n", "line 2.*one column"),
        ("name,city\nr1,Ann,Rome\nr2,Bob,Oslo\n", "line 2: 3 fields.*has 2"),
        ("", "is empty"),
        (" \n,,\n", "is empty"),
    ],
)
def test_an_ambiguous_file_gets_a_message(saved, text, message):
    with pytest.raises(TableError, match=message):
        read_table(saved(text))


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"separator": "::"},
        {"header_row": -1},
        {"table": "orders"},
    ],
)
def test_senseless_options(files, options):
    with pytest.raises(UsageError, match=f"--{next(iter(options)).replace('_', '-')}"):
        read_table(files / "comma.csv", **options)


def test_missing_things(files):
    with pytest.raises(TableError, match="no file"):
        read_table(files / "absent.csv")
    with pytest.raises(TableError, match="folder"):
        read_table(files)
    with pytest.raises(TableError, match="nothing in row 40"):
        read_table(files / "comma.csv", header_row=40)


def test_a_header_alone_is_a_table_without_rows(saved):
    assert read_table(saved("a,b\n")).cells.shape == (0, 2)


def test_gzip_streams_and_misleading_names(saved, monkeypatch):
    packed = gzip.compress(PLAIN.encode())
    assert_is_people(read_table(saved(packed, "TABLE.CSV.GZ")))
    assert_is_people(read_table(saved(PLAIN.replace(",", "\t"), "export [1].xls")))
    assert_is_people(read_table(io.StringIO(PLAIN)))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    piped = read_table("-")
    assert_is_people(piped)
    assert (piped.name, piped.path) == ("standard input", None)


def test_a_large_file_is_mapped_and_reads_alike(files, monkeypatch):
    held = read_table(files / "late_long.csv")
    monkeypatch.setattr(content, "_MAPPED_FROM", 1)
    mapped = read_table(files / "late_long.csv")
    assert mapped.origin.content.held is None
    assert mapped.cells.equals(held.cells)


def test_what_a_folder_scan_takes():
    taken = ["a.csv", "A.CSV", "a.tsv.gz", "a.xlsx", "a.ods", "a.jsonl", "a.parquet"]
    passed = ["a.csv.labels.jsonl", "~$a.xlsx", "._a.csv", "README.txt", "a.json", "a.cellsift"]
    assert [name for name in taken + passed if is_table_file(name)] == taken
