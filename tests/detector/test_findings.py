"""What a scan finds with no labels, and what it says about it."""

import numpy as np
import polars as pl
import pytest

import cellsift


@pytest.fixture(scope="module")
def planted(sales, edited):
    other_city = next(city for city in sales["city"] if city != sales["city"][20])
    cells = {
        (10, "city"): sales["city"][10][:-2] + sales["city"][10][-1],
        (20, "city"): other_city,
        (30, "city"): "",
        (40, "item"): "N/A",
        (50, "total"): f"{float(sales['total'][50]) + 20:.2f}",
        (60, "shipped"): sales["shipped"].min(),
        (70, "ordered"): "2025-02-30",
        (80, "weight"): "-12.5",
        (90, "weight"): "2250.0",
        (100, "order_id"): sales["order_id"][5],
        (110, "city"): "Ã©" + sales["city"][110],
        (120, "item"): sales["item"][120].upper(),
        (130, "ordered"): "03/25/2025",
    }
    assert cells[60, "shipped"] < sales["ordered"][60]
    return cells, cellsift.scan(edited(sales, cells))


def test_a_clean_table_is_left_alone(sales):
    assert cellsift.scan(sales).errors.is_empty()


def test_every_planted_error_is_found_and_nothing_else(planted, flagged):
    cells, result = planted
    assert flagged(result) == set(cells)


@pytest.mark.parametrize(
    ("row", "kind", "evidence"),
    [
        (10, "typo", "one slip from"),
        (20, "conflict", "other rows with zip"),
        (30, "missing", "other rows with zip"),
        (40, "placeholder", "other rows with"),
        (50, "conflict", "×"),
        (60, "conflict", "before ordered"),
        (70, "format", "no day of the calendar"),
        (80, "outlier", "never negative"),
        (90, "outlier", "times larger"),
        (100, "duplicate", "is in 2 rows"),
        (110, "encoding", "other rows with zip"),
        (120, "format", "only in case"),
        (130, "format", "in another layout"),
    ],
)
def test_kind_and_reason(planted, row, kind, evidence):
    finding = planted[1].errors.row(by_predicate=pl.col("row") == row, named=True)
    assert finding["kind"] == kind
    assert evidence in finding["reason"]


def test_the_count_in_a_reason_is_true(planted, sales, edited):
    dirty, (zip_code, city) = edited(sales, planted[0]), sales.select("zip", "city").row(20)
    peers = dirty.filter(zip=zip_code, city=city).height
    reason = planted[1].errors.filter(row=20)["reason"].item()
    assert reason == f"{peers} other rows with zip '{zip_code}' have city '{city}'"


def test_suggestions_restore_the_clean_values(planted, sales):
    suggested = dict(planted[1].errors.select("row", "suggestion").rows())
    for row, column in ((10, "city"), (20, "city"), (30, "city"), (50, "total"), (120, "item")):
        assert suggested[row] == sales[column][row]


def test_errors_are_the_cells_at_or_above_the_threshold_likeliest_first(planted):
    result = planted[1]
    assert result.errors["probability"].is_sorted(descending=True)
    assert (result.probabilities.to_numpy() >= 0.5).sum() == result.errors.height


def test_column_order_and_header_case_change_nothing(planted, sales, edited):
    dirty = edited(sales, planted[0])
    twin = cellsift.scan(dirty.select(dirty.columns[::-1]).rename(str.upper))
    restored = twin.probabilities.rename(str.lower).select(dirty.columns)
    assert restored.equals(planted[1].probabilities)


def test_a_value_that_two_columns_rule_out(edited, flagged):
    rng = np.random.default_rng(0)
    zones, sizes, fees = (
        rng.integers(6, size=900),
        rng.integers(5, size=900),
        rng.integers(4, size=30),
    )
    table = pl.DataFrame(
        {
            "zone": [f"zone {each}" for each in zones],
            "size": np.array(["tiny", "small", "medium", "large", "huge"])[sizes],
            "carrier": np.array(["post", "van", "rail", "air"])[fees[zones * 5 + sizes]],
        }
    )
    wrong = "post" if table["carrier"][7] != "post" else "air"
    result = cellsift.scan(edited(table, {(7, "carrier"): wrong}))
    assert flagged(result) == {(7, "carrier")}
    assert " and " in result.errors["reason"].item()


def test_a_few_dates_in_another_form(sales, edited, flagged):
    cells = {(row, "ordered"): f"03/{row:02}/2025" for row in range(2, 9)}
    assert flagged(cellsift.scan(edited(sales.drop("shipped"), cells))) == set(cells)


def test_a_null_marker_used_throughout_is_a_smell_until_it_is_labelled(sales, edited, flagged):
    cells = {(row, "weight"): "N/A" for row in range(0, 600, 10)}
    detector = cellsift.Detector().fit(edited(sales, cells))
    result = detector.detect()
    assert result.errors.is_empty()
    assert result.smells.filter(kind="placeholders")["columns"].to_list() == [["weight"]]
    for row in (0, 10):
        detector.label(row, errors=["weight"])
    assert flagged(detector.detect()) == set(cells)


@pytest.mark.parametrize(
    "words",
    [
        ["Москва", "Казань", "Самара"],
        ["北京市朝阳区", "上海市浦东区", "广州市天河区"],
        ["القاهرة", "الرياض", "بيروت"],
    ],
)
def test_other_scripts_are_as_clean_and_as_well_checked(words, edited, flagged):
    table = pl.DataFrame(
        {"place": words * 100, "amount": [f"{at * 7 % 90},50" for at in range(300)]}
    )
    assert cellsift.scan(table).errors.is_empty()
    typo = words[0][:2] + words[0][3:]
    assert flagged(cellsift.scan(edited(table, {(0, "place"): typo}))) == {(0, "place")}


def test_a_ragged_row_is_one_finding(tmp_path, sales):
    lines = sales.write_csv().splitlines()
    lines[5] = lines[5].rsplit(",", 3)[0]
    (path := tmp_path / "short.csv").write_text("\n".join(lines))
    errors = cellsift.scan(path).errors
    assert errors.select("row", "source_row", "column", "kind", "value").rows() == [
        (4, 6, None, "structure", lines[5])
    ]


def test_threshold_ignore_and_accept(planted, sales, edited, flagged):
    cells, dirty = set(planted[0]), edited(sales, planted[0])
    chosen = cellsift.scan(dirty, ignore=["weight", "duplicate"], accept={"item": ["N/A"]})
    hidden = {(80, "weight"), (90, "weight"), (100, "order_id"), (40, "item")}
    assert flagged(chosen) == cells - hidden
    assert all(chosen.probabilities[column][row] == 0 for row, column in hidden)
    assert cellsift.scan(dirty, threshold=1).errors.is_empty()
    assert cellsift.scan(dirty.head(30), threshold=0).errors["reason"].is_not_null().sum() == 300
