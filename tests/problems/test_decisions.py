"""Problems, and decisions on them, as a user of the API meets them."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

import cellsift
from cellsift.errors import UsageError
from cellsift.inspection import Inspector


def padded(text):
    return text + " "


def other_city(city):
    return "Austin" if city == "Denver" else "Denver"


WRONG = {
    **{(row, "city"): padded for row in (10, 20, 30, 40)},
    **{(row, "city"): other_city for row in (50, 60)},
    **{(row, "status"): "delivred" for row in (3, 6)},
}


@pytest.fixture(scope="module")
def fitted(orders_with):
    return cellsift.Detector().fit(orders_with(WRONG))


@pytest.fixture
def detector(fitted):
    return copy.copy(fitted)


def problem_at(result, row, column):
    return result.errors.filter(row=row, column=column)["problem"].item()


def about(result, problem):
    return result.problems.filter(problem=problem).row(0, named=True)


def changed(result):
    return {
        (row, column): new for row, column, new in result.changes["row", "column", "new"].rows()
    }


def test_like_cells_make_one_problem(detector):
    result = detector.detect()
    spaces = about(result, problem_at(result, 10, "city"))
    assert (spaces["column"], spaces["cells"], spaces["repair"]) == ("city", 4, "applied")
    assert spaces["reason"].startswith("4 values of city end in a space")
    assert about(result, problem_at(result, 50, "city"))["repair"] == "proposed"
    assert result.problems["cells"].sum() == result.errors.height
    assert result.problems["repair"][0] == "proposed"


def test_ids_outlast_sorting_and_more_rows(detector, orders_with):
    first = detector.detect()
    more = pl.concat([orders_with(WRONG), orders_with(rows=90, seed=1, first=2000)]).reverse()
    second = cellsift.scan(more)
    for row, column in WRONG:
        assert problem_at(second, 489 - row, column) == problem_at(first, row, column)


def test_a_decision_is_applied_and_taken_back_without_judging_again(
    detector, orders_with, monkeypatch
):
    before, snapshot = detector.detect(), copy.copy(detector)
    monkeypatch.delattr(Inspector, "_chances")
    conflict, spaces = problem_at(before, 50, "city"), problem_at(before, 10, "city")
    detector.approve(conflict)
    detector.dismiss(spaces)
    after = detector.detect()
    assert after.fixed()["city"][50] == orders_with()["city"][50]
    assert (about(after, conflict)["repair"], after.probabilities["city"][50]) == ("applied", 1)
    assert (10, "city") not in changed(after)
    assert after.probabilities["city"][10] == 0
    assert after.dismissed["problem", "cells"].rows() == [(spaces, 4)]
    assert spaces not in after.problems["problem"]
    assert snapshot.detect().errors.equals(before.errors)
    detector.reopen(conflict)
    detector.reopen(spaces)
    assert detector.detect().errors.equals(before.errors)
    assert detector.detect().probabilities.equals(before.probabilities)


def test_one_row_is_inspected_under_the_decisions(detector):
    detector.dismiss(problem_at(detector.detect(), 10, "city"))
    detector.approve(problem_at(detector.detect(), 50, "city"), repair="Ely")
    assert detector.inspect(10).filter(column="city")["probability", "kind"].row(0) == (0, None)
    assert detector.inspect(50).filter(column="city")["suggestion"].item() == "Ely"


def test_a_cell_left_out_stays_flagged_and_unchanged(detector):
    spaces = problem_at(detector.detect(), 10, "city")
    detector.approve(spaces, leave_out=[20])
    result = detector.detect()
    assert ((10, "city") in changed(result), (20, "city") in changed(result)) == (True, False)
    rest = about(result, problem_at(result, 20, "city"))
    assert (rest["cells"], rest["repair"], rest["approved"]) == (1, "proposed", False)
    detector.approve(rest["problem"])
    assert (20, "city") in changed(detector.detect())


def test_a_typed_repair_replaces_the_suggestion(detector):
    result = detector.detect()
    detector.approve(problem_at(result, 3, "status"), repair="lost")
    detector.approve(problem_at(result, 50, "city"), repair={50: "Ely"})
    changes = changed(detector.detect())
    assert [changes[3, "status"], changes[6, "status"], changes[50, "city"]] == [
        "lost",
        "lost",
        "Ely",
    ]


def test_another_spelling_may_survive(detector):
    problem = problem_at(result := detector.detect(), 3, "status")
    assert result.spellings(problem) == [("delivered", 132), ("delivred", 2)]
    detector.label_cell(0, "status", wrong=False)
    detector.approve(problem, spelling="delivred")
    result = detector.detect()
    assert result.fixed()["status"].value_counts().filter(status="delivred")["count"].item() == 133
    assert result.fixed()["status"][0] == "delivered"
    assert result.errors.filter(row=3, column="status").is_empty()


def test_a_mapping_replays_on_the_next_batch_and_a_guess_waits(detector, orders_with, tmp_path):
    result = detector.detect()
    detector.approve(problem_at(result, 3, "status"), repair="Delivered")
    detector.approve(guess := problem_at(result, 50, "city"))
    detector.dismiss(problem_at(result, 10, "city"))
    detector.save(tmp_path / "model")
    loaded = cellsift.Detector.load(tmp_path / "model")
    assert loaded.decisions == detector.decisions
    wrong = {(9, "status"): "delivred", (5, "city"): other_city, (7, "city"): padded}
    batch = orders_with(wrong, rows=60, seed=5, first=5000)
    result = loaded.detect(batch)
    assert changed(result) == {(9, "status"): "Delivered"}
    assert result.errors.filter(row=7).is_empty()
    waiting = about(result, problem_at(result, 5, "city"))
    assert (waiting["repair"], waiting["problem"] != guess) == ("proposed", True)
    loaded.approve(waiting["problem"])
    assert (5, "city") in changed(loaded.detect(batch))
    assert (50, "city") in changed(loaded.detect())


def test_a_fact_about_a_row_follows_the_row(detector, orders_with):
    detector.approve(problem_at(detector.detect(), 50, "city"))
    again = cellsift.Detector().fit(orders_with(WRONG).reverse().with_columns(note=pl.lit("x")))
    again.decisions = detector.decisions
    assert (349, "city") in changed(again.detect())


def test_a_correction_outranks_a_decision(detector):
    detector.approve(problem_at(detector.detect(), 3, "status"))
    detector.label_cell(3, "status", wrong=True, correction="pending")
    changes = changed(result := detector.detect())
    assert (changes[3, "status"], changes[6, "status"]) == ("pending", "delivered")
    with pytest.raises(UsageError, match="You labelled"):
        detector.dismiss(problem_at(result, 3, "status"))


def test_broken_rows_are_a_problem_too(tmp_path):
    lines = [f"{row},Denver" for row in range(50)]
    (path := tmp_path / "t.csv").write_text(
        "\n".join(["id,city", *lines, "7,a,b", "8,c,d", *lines])
    )
    detector = cellsift.Detector().fit(path)
    problem = detector.detect().problems.filter(kind="structure")["problem"].item()
    detector.dismiss(problem, leave_out=[51])
    assert detector.detect().errors.filter(kind="structure")["row"].to_list() == [51]
    detector.label_structure(51, wrong=False)
    assert detector.detect().errors.filter(kind="structure").is_empty()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, p: d.approve("nosuch"), "no problem 'nosuch'"),
        (lambda d, p: d.approve(0), "no problem 0"),
        (lambda d, p: d.reopen(p), "nothing to take back"),
        (lambda d, p: d.approve(p, leave_out=[11]), "no cell in row 11"),
        (lambda d, p: d.dismiss(p, leave_out=[10, 20, 30, 40]), "Every cell"),
        (lambda d, p: d.approve(p, spelling="x"), "not spellings of one name"),
        (lambda d, p: d.approve(p, repair={"Ely": "x"}), "no cell with the text"),
    ],
)
def test_a_bad_decision_is_explained_and_not_kept(detector, call, message):
    with pytest.raises(UsageError, match=message):
        call(detector, problem_at(detector.detect(), 10, "city"))
    assert not detector.decisions


def test_threads_lose_no_label(detector):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            cells = [(row, column) for row in range(150) for column in ("id", "zip", "city")]
            list(pool.map(lambda cell: detector.label_cell(*cell, wrong=False), cells))
    finally:
        sys.setswitchinterval(interval)
    assert [len(label.right) for label in detector.labels.values()] == [3] * 150


def test_a_fitted_detector_can_be_sent_to_another_process(detector, orders):
    detector.label(1)
    detector.dismiss(problem_at(detector.detect(), 10, "city"))
    for each in (detector, cellsift.Detector().fit(orders)):
        assert pickle.loads(pickle.dumps(each)).detect().errors.equals(each.detect().errors)


def test_ignoring_a_column_spares_the_kind_of_that_name(orders_with):
    table = orders_with(WRONG).rename({"status": "format"})
    result = cellsift.scan(table, ignore=["format"])
    assert set(result.errors["column"]) >= {"city"}
    assert "format" in result.errors["kind"]
    assert (result.findings.skipped, result.findings.skipped_kinds) == (("format",), ())
    errors = cellsift.scan(table, ignore=["kind:format"]).errors
    assert ("format" in errors["kind"], "format" in errors["column"]) == (False, True)
