"""What a feed does of itself passes."""

import numpy as np
import polars as pl
import pytest

from cellsift import Guard
from tests.guard.feed import changed, day, days, told


def test_growth_weekends_seasons_and_new_months_pass():
    guard = Guard().fit(days(9))
    for at in range(9, 36):
        assert told(guard.check(day(at))) == [], at
        guard.remember(day(at))


def test_a_model_that_is_never_updated_passes_later_weeks(guard):
    assert [told(guard.check(day(at))) for at in (29, 40, 57)] == [[], [], []]


def test_a_day_that_comes_late_passes_and_takes_its_place(guard):
    guard.remember(day(23))
    assert guard.check(day(22)).passed
    guard.remember(day(22))
    assert guard.check(day(24)).passed
    assert told(guard.check(day(23, seed=1)))[0][0] == "stale_dates"


def test_the_order_and_case_of_headers_and_the_order_of_rows_do_not_matter(guard, tuesday):
    batch = tuesday.select(tuesday.columns[::-1]).rename({"city": " CITY"}).sort("product")
    assert guard.check(batch).passed


def test_a_few_wrong_cells_pass_and_are_in_the_result(guard, tuesday):
    verdict = guard.check(changed(tuesday, "product", lambda cell: cell + "x", 0.005))
    assert verdict.passed
    assert verdict.result.errors.filter(column="product").height >= 1


@pytest.mark.parametrize("history", [1, 6])
def test_false_stops_do_not_grow_with_the_number_of_columns(history):
    rng = np.random.default_rng(0)

    def batch():
        numbers = {f"n{at}": rng.lognormal(2, 1, 120).round(2) for at in range(40)}
        words = {f"w{at}": rng.choice([*"ABCD"], 120, p=[0.6, 0.25, 0.1, 0.05]) for at in range(40)}
        return pl.DataFrame(numbers | words)

    guard = Guard().fit([batch() for _ in range(history)])
    assert [told(guard.check(batch())) for _ in range(8)] == [[]] * 8


def test_a_huge_batch_is_not_stopped_for_a_trifle():
    def batch(seed, share):
        rng = np.random.default_rng(seed)
        kinds = rng.choice(["paid", "open", ""], 60_000, p=[share, 0.99 - share, 0.01])
        return pl.DataFrame({"state": kinds, "amount": rng.normal(100 + share, 10, 60_000)})

    assert Guard().fit([batch(seed, 0.6) for seed in range(5)]).check(batch(9, 0.57)).passed


def test_a_snapshot_may_hold_the_same_rows_as_the_last():
    def register(size):
        return pl.DataFrame({"name": [f"host-{at}" for at in range(size)], "site": "Oslo"})

    assert Guard().fit(register(300)).check(register(300)).passed
    assert Guard().fit([*map(register, (300, 301, 303))]).check(register(304)).passed
    assert Guard().fit([*map(register, (300, 300, 303))]).check(register(303)).passed


def test_dates_of_birth_need_not_advance():
    def batch(seed):
        born = np.random.default_rng(seed).integers(-9000, 12_000, 200).astype("M8[D]")
        return pl.DataFrame({"born": born})

    for count in (1, 2, 3, 8):
        guard = Guard().fit([*map(batch, range(count))])
        assert all(guard.check(batch(seed)).passed for seed in range(20, 26))


def test_a_season_seen_a_year_ago_passes():
    def month(at, rows):
        dates = np.datetime64("2022-01") + np.full(rows, at, "m8[M]")
        return pl.DataFrame(
            {
                "sold": dates.astype("M8[D]") + (np.arange(rows) % 28).astype("m8[D]"),
                "n": range(rows),
            }
        )

    sizes = [3000 if at % 12 == 11 else 1000 + 7 * (at % 5) for at in range(23)]
    guard = Guard().fit([month(at, rows) for at, rows in enumerate(sizes)])
    assert "volume" not in guard.check(month(23, 3100)).incidents["kind"]


DEGENERATE = {
    "one cell": {"a": ["x"]},
    "all blank": {"a": ["", ""], "b": ["", ""]},
    "odd headers": {"*": ["1", "2"], "^a$": ["{0}", "{"], "row": ["2024-01-01", ""]},
    "extremes": {"a": ["1e99", "-1e99", "0", "1e-300", "inf"], "b": ["9999-12-31"] * 5},
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first", DEGENERATE)
@pytest.mark.parametrize("second", DEGENERATE)
def test_degenerate_batches_get_a_verdict(first, second, tmp_path):
    old, new = pl.DataFrame(DEGENERATE[first]), pl.DataFrame(DEGENERATE[second])
    guard = Guard().fit([old, old])
    assert guard.check(new).passed or first != second
    guard.accept_change(new)
    guard.save(tmp_path / "model")
    assert "column" not in "".join(Guard.load(tmp_path / "model").check(new).incidents["kind"])
