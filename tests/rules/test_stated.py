"""Each kind of stated rule flags exactly the cells that break it."""

import polars as pl
import pytest

import cellsift
from cellsift import pipeline
from cellsift.representation.relations.tally import count


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        ('"allowed" | values = ["open", "closed"]', ["open", "closed"], ["Open", "lost", "open "]),
        ('"allowed" | values = [1, 2.5, true]', ["1", "1.0", "2.50", "TRUE"], ["2", "false"]),
        ('"range" | min = 0 | max = 1500', ["0", "1,500", "$12.50"], ["-1", "(3)", "1501", "abc"]),
        ('"range" | min = 0.5', ["0.5", "1e9"], ["0.49", "−4.0"]),
        (
            '"range" | min = 2024-01-01 | max = "2024-12-31"',
            ["2024-01-01", "2024-12-31 23:10", "2024-06-30", "25 March 2024"],
            ["2023-12-31", "2025-01-01", "2024-02-30"],
        ),
        ("\"pattern\" | regex = '[A-Z]\\d|x'", ["A1", "x"], ["A12", "aA1", "xx", "A1\n"]),
        ('"type" | name = "integer"', ["1", "-20", "1,000"], ["1.5", "12 kg", "one", "<5"]),
        ('"type" | name = "number"', ["1.5", "2e3", "-4"], ["1.5.1", "12 kg", "nan", "inf"]),
        ('"type" | name = "date"', ["2024-02-29", "2024-03-01"], ["2023-02-29", "soon"]),
        ('"type" | name = "boolean"', ["Yes", "false", "0"], ["maybe", "2"]),
        ('"type" | name = "email"', ["ann@example.org"], ["ann.example.org", "ann@"]),
        ('"unique"', ["a", "b", "A"], ["c", "c"]),
    ],
)
def test_a_rule_flags_what_breaks_it_and_never_an_empty_cell(breaking, rule, right, wrong):
    cells = [*wrong, *right, "", " ", "", " "]
    found = breaking(f'column = "x" | kind = {rule}', x=cells)
    assert set(found) == set(range(len(wrong)))
    assert all("your rule" in each["reason"] for each in found.values())


def test_only_not_empty_flags_an_empty_cell(breaking):
    found = breaking('kind = "not_empty" | column = "x"', x=["a", "", "  ", "N/A"], y=[*"abcd"])
    assert {row: each["kind"] for row, each in found.items()} == {1: "missing", 2: "missing"}


def test_a_suggestion_obeys_the_rule(breaking):
    cells = ["opne"] * 40 + ["open", "CLOSED", "clossed", "lost"]
    found = breaking('kind = "allowed" | column = "x" | values = ["open", "closed"]', x=cells)
    suggested = {each["value"]: each["suggestion"] for each in found.values()}
    assert suggested == {"opne": "open", "CLOSED": "closed", "clossed": "closed", "lost": None}


def test_the_minority_of_a_group_takes_the_blame_and_a_tie_shares_it(breaking):
    zips, cities = [*"1111", *"22", "", "", "3"], [*"aab", "", *"cd", *"ef", "g"]
    found = breaking(
        'kind = "determines" | keys = ["zip"] | column = "city"', zip=zips, city=cities
    )
    assert {row: each["suggestion"] for row, each in found.items()} == {2: "a", 4: None, 5: None}


def test_several_columns_may_be_unique_together(breaking):
    rule = 'kind = "unique" | column = "line" | keys = ["order"]'
    assert set(breaking(rule, order=[*"11122"], line=[*"12212"])) == {1, 2}


@pytest.mark.parametrize(
    ("holds", "rows"),
    [
        ("shipped >= ordered", {1}),
        ("shipped - ordered <= INTERVAL '20 days'", {2}),
        ("ordered < '2024-12-25'", {2}),
        ('total = "unit price" * count', {3}),
        ("count >= 3", {1}),
        ("zip LIKE '0%'", {3}),
        ("zip > 2109", {0, 1}),
        ("zip <> 'select'", set()),
    ],
)
def test_an_expression_reads_numbers_and_dates_as_such(breaking, holds, rows):
    columns = {
        "ordered": ["13/11/2024", "02/12/2024", "28/12/2024", "14/01/2024"],
        "shipped": ["02/12/2024", "30/11/2024", "25/01/2025", ""],
        "unit price": ["$0.10", "$1,200.00", "$1.10", "$2.00"],
        "count": ["3", "2", "10", "100"],
        "total": ["$0.30", "$2,400.00", "$11.00", "$20.00"],
        "zip": ["02108", "02109", "02110", "80202"],
    }
    assert (
        set(breaking(f'kind = "expression" | column = "count" | holds = """{holds}"""', **columns))
        == rows
    )


def test_a_model_keeps_its_rules_and_the_referenced_keys(rules_file, tmp_path):
    (airports := tmp_path / "airports.csv").write_text("faa;name\nDEN;Denver\nBOS;Logan\n")
    rules = rules_file(
        'kind = "references" | column = "dest" | table = "airports.csv" | key = "faa"'
    )
    detector = cellsift.Detector(rules=rules).fit(pl.DataFrame({"dest": ["DEN", "BOS"] * 9}))
    for source in (rules, airports):
        with pytest.raises(cellsift.CellsiftError, match="it is an input"):
            detector.save(source)
    with pytest.raises(cellsift.CellsiftError, match="it is an input"):
        detector.detect().save_fixed(airports)
    detector.save(tmp_path / "model")
    rules.unlink(), airports.unlink()
    batch = pl.DataFrame({"Dest": ["BOS", "XXX", ""]})
    errors = cellsift.Detector.load(tmp_path / "model").detect(batch).errors.filter(probability=1)
    assert errors.select("row", "column").rows() == [(1, "Dest")]
    assert "faa in airports.csv" in errors["reason"][0]


def test_a_label_or_an_accepted_value_outranks_a_rule(rules_file):
    rules = rules_file('kind = "range" | column = "x" | max = 5')
    detector = cellsift.Detector(rules=rules, accept={"x": ["7"]})
    detector.fit(pl.DataFrame({"x": ["1", "7", "8", "9"]})).label(2)
    assert detector.detect().errors.filter(probability=1)["row"].to_list() == [3]
    assert detector.probabilities()[1:, 0].tolist() == [0, 0, 1]


def test_parts_of_a_table_are_judged_as_the_whole_is(rules_file, monkeypatch):
    rules = rules_file(
        'kind = "unique" | column = "id"', 'kind = "determines" | keys = "zip" | column = "city"'
    )
    ids, zips = [*range(599), 0], [row % 300 for row in range(600)]
    table = pl.DataFrame({"id": ids, "zip": zips, "city": [*zips[:-2], 1, zips[-1]]})
    monkeypatch.setattr(pipeline, "_BATCH_CELLS", 1)
    detector = cellsift.Detector(rules=rules).fit(table)
    certain = detector.detect(table).errors.filter(probability=1).select("row", "column").rows()
    assert set(certain) == {(0, "id"), (599, "id"), (298, "city"), (598, "city")}
    stated, cells = detector.model.stated, detector.model.pipeline.table
    whole = stated.with_tallies([count(each, cells) for each in stated.tallied])
    assert sorted(whole.breaks(cells.tail(2))["row"]) == [0, 1]
