import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.pipeline import REFERENCE_ROWS
from cellsift.profile.table import TableProfile
from cellsift.smells import SMELL_KINDS, SMELL_SCHEMA, find_smells
from cellsift.tables.reading import read_table
from cellsift.tables.table import Table

ISO = [f"2021-03-{day:02}" for day in range(1, 21)]
NUMBERS = [str(n) for n in range(20, 40)]


@pytest.mark.parametrize(
    ("kind", "values", "count", "example"),
    [
        ("spreadsheet_damage", [*NUMBERS, "#REF!", "#DIV/0!", "#REF!"], 3, "#REF!"),
        ("spreadsheet_damage", ["TP53", "BRCA1", "EGFR", "MYC", "2-Sep", "1-Mar"], 2, "2-Sep"),
        ("spreadsheet_damage", ["4006381333931", "4006381333948", "4.00638E+12"], 1, "4.00638E+12"),
        ("garbled_encoding", ["Zürich", "MÃ¼nchen", "Köln", "MÃ¼nchen"], 2, "MÃ¼nchen"),
        ("lost_leading_zeros", ["02134", "10001", "60601", "94105", "2139"], 1, "2139"),
        ("mixed_units", ["5 kg", "7 kg", "12 kg", "3 lb", "9 lb"], 2, "3 lb"),
        ("mixed_units", ["$5", "$7", "$12", "€3"], 1, "€3"),
        ("mixed_units", ["$5", "($7)", "−$12", "(€3)"], 1, "(€3)"),
        ("mixed_date_formats", [*ISO, "21. März 2021"], 1, "21. März 2021"),
        ("mixed_date_formats", [*ISO, "3/21/2021", "Mar 22, 2021"], 2, "3/21/2021"),
        ("mixed_date_formats", ["25/03/2021", "26/03/2021", "03/27/2021"], 1, "03/27/2021"),
        ("mixed_digit_grouping", ["1,200", "3,400", "15,000", "2500", "80"], 1, "2500"),
        ("mixed_digit_grouping", ["1.25", "3.5", "15.75", "2,5"], 1, "2,5"),
        ("mixed_types", [*NUMBERS, "twelve", "<5"], 2, "twelve"),
        ("placeholders", [*NUMBERS, "N/A", "N/A"], 2, "N/A"),
        ("mixed_null_markers", [*NUMBERS, "N/A", "-", "", "null"], 3, "null"),
        ("mixed_case", ["Paris", "Paris", "PARIS", "Rome"], 1, "PARIS"),
        ("mixed_spacing", ["Paris", "Paris ", "New  York", "Rome"], 2, "Paris "),
        ("integers_as_floats", [f"{n}.0" for n in NUMBERS], 20, "20.0"),
        ("constant_column", ["x"] * 6, 6, "x"),
    ],
)
def test_each_smell_is_reported_once_with_its_count(smells_of, kind, values, count, example):
    [smell] = smells_of({"v": values})
    assert (smell["kind"], smell["columns"], smell["count"]) == (kind, ["v"], count)
    assert example in smell["examples"]
    assert smell["advice"]


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(["1,5", "2,25", "1.200,50", "13,125", "980"], id="decimal commas"),
        pytest.param(["1,200", "15,000.50", "980", "1,234,567"], id="grouped thousands"),
        pytest.param(["1.125", "1200.5", "3.25", "2500"], id="three decimals"),
        pytest.param(["25.03.2021", "01.04.2021", "3.4.2021"], id="day first"),
        pytest.param(["Москва", "東京", "Αθήνα", "القاهرة", "São Paulo"], id="other scripts"),
        pytest.param(["Jan-21", "Feb-21", "Mar-21", "Apr-21"], id="months"),
        pytest.param(["02134", "10001", "00501"], id="codes with zeros"),
        pytest.param(["0", "7", "120", "4500"], id="counts"),
        pytest.param(["1 day", "2 days", "14 days"], id="plural unit"),
        pytest.param(["12A", "12", "14", "15B", "16"], id="house numbers"),
        pytest.param(["5.00", "12.00", "7.00", "9.00", "3.00"], id="round prices"),
        pytest.param([*NUMBERS, "31W", "31W"], id="roads"),
        pytest.param([*NUMBERS, "CM11", "KB9"], id="postcodes"),
        pytest.param([f"773-227-63{n}" for n in NUMBERS] + ["7732-27-6332"], id="phones"),
        pytest.param(["EU", "NA", "AS", "NA"], id="NA among codes"),
        pytest.param(["Mild", "None", "Severe", "None"], id="None as a level"),
        pytest.param([*ISO * 20, "3/21/2021", "3/22/2021"], id="two slips"),
        pytest.param([f"item{n}" for n in range(300)] + ["item7 "], id="one slip"),
    ],
)
def test_a_column_written_one_way_is_not_smelly(smells_of, values):
    assert smells_of({"v": values}) == []


def test_redundant_rows_and_columns(smells_of):
    ids = [*NUMBERS, "20", "20"]
    found = smells_of({"id": ids, "copy": ids, "blank": [""] * 22, "spaces": [" "] * 22})
    assert [(smell["kind"], smell["columns"], smell["count"]) for smell in found] == [
        ("duplicate_rows", ["id", "copy", "blank", "spaces"], 2),
        ("duplicate_columns", ["id", "copy"], 22),
        ("empty_column", ["blank", "spaces"], 22),
    ]


def test_damage_to_a_few_cells_is_reported_after_what_is_widespread(smells_of):
    table = {
        "id": [str(row) for row in range(200)],
        "total": ["#REF!", *map(str, range(300, 499))],
        "state": ["open", "Open", "held", "open"] * 50,
        "unused": [""] * 200,
    }
    kinds = [smell["kind"] for smell in smells_of(table)]
    assert kinds == ["mixed_case", "spreadsheet_damage", "empty_column"]
    table["total"][:40] = ["#REF!"] * 40
    assert smells_of(table)[0]["kind"] == "spreadsheet_damage"


def test_a_placeholder_in_many_columns_is_one_finding(smells_of):
    table = {name: [*NUMBERS[at:], *["*"] * at] for at, name in enumerate("abcd", 1)}
    found = smells_of(table | {"e": ["N/A", *NUMBERS[1:]]}, "placeholders")
    assert [(smell["columns"], smell["count"]) for smell in found] == [([*"abcd"], 4), (["e"], 1)]
    assert "10 cells in 4 columns hold '*'" in found[0]["reason"]


def test_a_ragged_row_raises_no_smell(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("id,name,city\n1,Ann,Oslo\n2,Smith, J,Rome\n3,Bo,Lima\n4,Cy,Bern\n")
    table = read_table(path)
    assert table.odd_rows
    assert find_smells(table).is_empty()


def test_long_cells_are_cut_short_but_not_taken_for_equal(smells_of):
    texts = ["word " * 100_000 + str(row) for row in range(6)]
    found = smells_of({"a": texts, "b": texts[::-1], "c": texts}, ignore_kinds=["split_value"])
    redundant = [smell for smell in found if smell["kind"] != "multiple_value"]
    assert [(smell["kind"], smell["columns"]) for smell in redundant] == [
        ("duplicate_columns", ["a", "c"])
    ]
    assert max(len(example) for smell in found for example in smell["examples"]) == 2001


def test_a_wide_table_is_judged_on_fewer_rows(smells_of):
    table = {f"n{at}": [str(at + row % 7) for row in range(4000)] for at in range(199)}
    [smell] = smells_of(table | {"city": ["Rome", "ROME"] * 2000}, "mixed_case")
    assert "sample of 3,000 rows" in smell["reason"]


def test_a_profile_that_is_given_is_read_and_not_made_again(monkeypatch):
    cells = pl.DataFrame({"year": ["2021"] * 20, "city": ["Rome", "ROME"] * 10, "day": ISO})
    table = read_table(cells)
    expected = find_smells(table)
    profile = TableProfile(cells.select("day", "year", "city"))
    monkeypatch.delattr(TableProfile, "__init__")
    assert expected.height == 2
    assert find_smells(table, profile=profile).equals(expected)


def test_ignore_takes_kinds_and_columns(smells_of):
    table = {"id": NUMBERS, "a": ["x", "X"] * 10, "b": ["y ", "y"] * 10}
    assert [smell["columns"] for smell in smells_of(table)] == [["a"], ["b"]]
    assert [smell["columns"] for smell in smells_of(table, ignore_kinds=["mixed_case"])] == [["b"]]
    assert len(smells_of(table | {"mixed_case": ISO}, ignore=["mixed_case"])) == 2
    # Without its id the rows would repeat, but they are still different rows.
    assert [smell["columns"] for smell in smells_of(table, ignore=["id", "b"])] == [["a"]]


def test_a_large_table_says_what_is_sampled_and_checks_the_rest_in_full(smells_of):
    rows = 5 * REFERENCE_ROWS
    table = {
        "id": [str(min(row, rows - 2)) for row in range(rows)],
        "city": ["Rome", "Rome", "ROME", "Oslo", "Oslo"] * (rows // 5 - 1) + ["Rome"] * 5,
        **{f"rare{n}": ["x"] * n + ["y"] + ["x"] * (rows - n - 1) for n in range(3)},
    }
    found = {smell["kind"]: smell for smell in smells_of(table)}
    assert set(found) == {"duplicate_rows", "mixed_case"}
    assert found["duplicate_rows"]["count"] == 1
    assert "sample" not in found["duplicate_rows"]["reason"]
    assert "sample of 20,000 rows" in found["mixed_case"]["reason"]


_CELL = st.one_of(st.text(max_size=8), st.text("019.,-/ |(E+\0\n", max_size=10), st.just("N/A"))
_HEADER = st.one_of(
    st.sampled_from(["*", "^a.*$", "lat", "lon", "year", "month", "tags"]), st.text()
)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.data())
def test_any_table_gives_well_formed_findings(data):
    rows = data.draw(st.integers(0, 7))
    columns = data.draw(
        st.dictionaries(
            _HEADER, st.lists(_CELL, min_size=rows, max_size=rows), min_size=1, max_size=4
        )
    )
    cells = pl.DataFrame([pl.Series(name, cells, pl.String) for name, cells in columns.items()])
    found = find_smells(Table(cells, np.arange(rows)))
    assert found.schema == SMELL_SCHEMA
    for smell in found.rows(named=True):
        assert smell["kind"] in SMELL_KINDS
        assert set(smell["columns"]) <= set(cells.columns)
        assert 0 < smell["count"] <= rows
        assert 0.5 <= smell["probability"] <= 1
