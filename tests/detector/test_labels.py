"""Asking, labelling, and what labels teach."""

import copy

import numpy as np
import polars as pl
import pytest

import cellsift
from cellsift.evaluation import evaluate


def test_ask_holds_still_until_something_changes(sales):
    detector = cellsift.Detector().fit(sales)
    first = detector.ask()
    assert detector.ask() == first
    detector.skip(first)
    second = detector.ask()
    detector.label(second, errors=[])
    assert len({first, second, detector.ask()}) == 3
    detector.unlabel(second)
    detector.unlabel(first)
    assert detector.ask() == first


def test_labels_are_final_and_replaceable(sales):
    detector = cellsift.Detector().fit(sales)
    detector.label(3, corrections={"city": "Ely"})
    result = detector.detect()
    assert result.errors.filter(row=3).select("probability", "suggestion").row(0) == (1, "Ely")
    assert result.fixed()["city"][3] == "Ely"
    detector.label(3, errors=[])
    assert detector.detect().errors.is_empty()


def test_one_cell_leaves_the_rest_of_its_row_unknown(sales, edited, flagged):
    detector = cellsift.Detector().fit(edited(sales, {(3, "city"): "Dnver", (3, "weight"): "-4.0"}))
    detector.label_cell(3, "weight", wrong=False)
    assert flagged(detector.detect()) == {(3, "city")}


def test_the_order_of_labels_does_not_matter(sales):
    dirty, answers = cellsift.inject(sales, 0.05).dirty, {4: ["city"], 90: [], 17: ["total"]}
    results = []
    for rows in ([4, 90, 17], [17, 4, 90]):
        detector = cellsift.Detector().fit(dirty)
        for row in rows:
            detector.label(row, errors=answers[row])
        results.append((detector.ask(), detector.probabilities().tolist()))
    assert results[0] == results[1]


def test_a_copy_keeps_its_own_labels(sales):
    detector = cellsift.Detector().fit(sales)
    snapshot = copy.copy(detector)
    detector.label(0, errors=["zip"])
    assert not snapshot.labels
    assert snapshot.detect().errors.is_empty()


def test_labels_overturn_common_is_right(sales):
    dirty = sales.with_columns(
        weight=pl.when(pl.int_range(600) % 5 > 0).then(pl.col("weight") + " kg").otherwise("weight")
    )
    detector = cellsift.Detector()
    before, after = evaluate(dirty, sales, [0, 6], detector)
    assert before.recall < 0.1
    assert after.f1 > 0.95
    assert "labelled cell" in detector.detect().errors["reason"][-1]


def test_labels_show_which_sources_to_trust():
    rng, dirty, clean = np.random.default_rng(0), [], []
    for part in range(60):
        true, stale = (str(each) for each in rng.choice(np.arange(100, 999), 2, replace=False))
        copied = stale if rng.random() < 0.7 else true
        for source in range(9):
            own = str(rng.integers(100, 999)) if rng.random() < 0.08 else true
            dirty.append((f"shop {source}", f"P-{part:03}", copied if source < 5 else own))
            clean.append((*dirty[-1][:2], true))
    dirty, clean = (
        pl.DataFrame(t, ["shop", "part", "stock"], orient="row") for t in (dirty, clean)
    )
    before, after = evaluate(dirty, clean, [0, 10], cellsift.Detector())
    assert before.f1 < 0.5
    assert after.f1 > 0.85


@pytest.mark.parametrize(
    "table",
    [
        {"a": ["x"], "b": ["1"]},
        {"a": ["x", "y", "x", "z"]},
        {"a": ["", "", ""], "b": ["", "", ""]},
        {"same": ["k"] * 12, "blank": [""] * 12, "n": [str(n) for n in range(12)]},
        {"*": ["a", "b", "c"], "^x$": ["1", "2", "\0"]},
    ],
)
@pytest.mark.parametrize("all_wrong", [False, True])
def test_degenerate_tables_can_be_labelled_to_the_end(table, all_wrong, tmp_path):
    frame = pl.DataFrame(table)
    detector = cellsift.Detector().fit(frame)
    assert detector.detect().probabilities.shape == frame.shape
    while (row := detector.ask()) is not None:
        assert detector.inspect(row)["column"].to_list() == frame.columns
        detector.label(row, errors=frame.columns if all_wrong else [])
    assert len(detector.labels) == frame.height
    assert detector.detect().errors.height == all_wrong * frame.height * frame.width
    detector.save(tmp_path / "model")
    assert cellsift.Detector.load(tmp_path / "model").labels == detector.labels


def test_more_labels_than_rows(sales):
    (score,) = evaluate(sales.head(4), sales.head(4), [20], cellsift.Detector())
    assert (score.labels, score.f1) == (4, 1)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda d, t: d.label(600), "no row 600.*0 to 599"),
        (lambda d, t: d.label(-1), "no row -1"),
        (lambda d, t: d.label(None), "no row None"),
        (lambda d, t: d.label(0, errors=["cty"]), "no column 'cty'. Did you mean 'city'"),
        (lambda d, t: d.label_cell(0, "town", wrong=True), "no column 'town'"),
        (lambda d, t: cellsift.Detector().ask(), r"fit\(table\) first"),
        (lambda d, t: cellsift.Detector(threshold=50), "from 0 to 1"),
        (lambda d, t: cellsift.scan(t, ignore=["tipo"]), "Did you mean 'typo'"),
        (lambda d, t: cellsift.scan(t, accept={"town": ["x"]}), "no column 'town'"),
        (lambda d, t: cellsift.scan(t, seperator=";"), "Did you mean 'separator'"),
        (lambda d, t: cellsift.scan(t.clear()), "no rows"),
        (lambda d, t: evaluate(t, t.head(5), [0], d), "600 rows.*5 rows"),
    ],
)
def test_bad_input_names_its_cause(sales, act, message):
    detector = cellsift.Detector().fit(sales)
    with pytest.raises(cellsift.CellsiftError, match=message):
        act(detector, sales)
    assert not detector.labels


@pytest.mark.parametrize("corrections", [1, 3])
def test_a_fact_about_one_row_stays_in_that_row(sales, flagged, corrections):
    status = np.random.default_rng(0).choice(["delivered", "returned", "lost"], 600)
    detector = cellsift.Detector().fit(sales.with_columns(status=pl.Series(status)))
    rows = np.flatnonzero(status == "delivered")[:corrections].tolist()
    for row in rows:
        detector.label(row, corrections={"status": "returned"})
    assert flagged(detector.detect()) == {(row, "status") for row in rows}


def test_right_rows_and_clean_columns_hide_no_plain_error(sales, edited, flagged):
    wrong = {(300, "weight"): "-999", (301, "city"): sales["city"][301] + " "}
    detector = cellsift.Detector().fit(edited(sales, wrong))
    assert flagged(detector.detect()) == set(wrong)
    for row in range(30):
        detector.label(row)
    assert flagged(detector.detect()) == set(wrong)
