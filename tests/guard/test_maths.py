"""Summaries merge, sketches compare, and intervals keep their promise."""

import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.guard.forecast import Timeline, forecast
from cellsift.guard.intervals import FALSE_STOP_CHANCE, Statistic, alarms, t_quantile
from cellsift.guard.scales import Ratio, Share
from cellsift.profile.batch_summary import RowSketch
from cellsift.profile.column import ColumnProfile
from cellsift.profile.column_summary import LEVELS, ColumnSummary, summarise_column

CELLS = st.lists(
    st.sampled_from(["", "N/A", "0", "-1.5", "12", "7.0", " 3", "Ã©", "x"]), min_size=1, max_size=20
)
NUMBERS = ColumnProfile("n", 0, pl.Series(["1.5", "2.25", "3"]))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(CELLS, CELLS)
def test_merged_parts_have_the_counts_of_the_whole(first, second):
    parts = [pl.Series(first), pl.Series(second), pl.Series(first + second)]
    *halves, whole = summarise_column(parts, NUMBERS)
    merged = ColumnSummary.merged(halves)
    for name in ("rows", "real", "marks", "values", "forms"):
        assert getattr(merged, name) == getattr(whole, name)
    assert merged.sums["size"] == pytest.approx(whole.sums["size"])
    assert merged.quantiles[:: len(LEVELS) - 1] == whole.quantiles[:: len(LEVELS) - 1]
    assert ColumnSummary.from_plain(json.loads(json.dumps(vars(merged), allow_nan=False))) == merged


def test_merged_quantiles_are_close_though_the_parts_differ():
    numbers = np.sort(np.random.default_rng(0).lognormal(0, 1, 4000)).round(4)
    parts = [pl.Series(part).cast(pl.String) for part in np.split(numbers, [100, 900, 3500])]
    merged = ColumnSummary.merged(summarise_column(parts, NUMBERS))
    assert np.searchsorted(numbers, merged.quantiles) / 4000 == pytest.approx(LEVELS, abs=0.02)


def rows(start, stop):
    return pl.DataFrame({"b": [f"{n}" for n in range(start, stop)], "a": "é"})


def test_a_sketch_is_the_same_in_every_release_and_any_order():
    assert RowSketch.of(rows(0, 2)) == RowSketch(5021374045, [2226547255, 2794826790])
    whole = RowSketch.of(rows(0, 9000))
    assert RowSketch.of(rows(0, 9000).reverse().select("a", "b")) == whole
    assert RowSketch.merged([RowSketch.of(rows(0, 10)), RowSketch.of(rows(10, 9000))]) == whole


def test_sketches_estimate_the_rows_that_batches_share():
    found, tried = RowSketch.of(rows(7000, 17_000)).shared_with([RowSketch.of(rows(0, 10_000))])
    assert found / tried == pytest.approx(0.3, abs=0.08)


@pytest.mark.parametrize(
    ("tail", "freedom", "exact"), [(0.005, 8, 3.355), (0.0005, 8, 5.041), (0.0005, 11, 4.437)]
)
def test_t_quantiles_match_the_tables(tail, freedom, exact):
    assert t_quantile(tail, freedom) == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize(
    ("basis", "signal"),
    [
        ("level", lambda at: 5 + 0 * at),
        ("trend", lambda at: 0.5 * at),
        ("cycle", lambda at: 0.1 * at - 2 * (at % 7 > 4)),
    ],
)
def test_the_forecast_follows_the_series(basis, signal):
    times = np.arange(19)
    series = signal(times) + np.random.default_rng(0).normal(0, 0.05, 19)
    found = forecast(series, times, Timeline(times, 19, (7,)))
    assert (found.basis, found.centre) == (basis, pytest.approx(signal(np.int64(19)), abs=0.2))


@pytest.mark.parametrize("batches", [1, 4, 20])
def test_noise_and_assumed_swings_seldom_raise_an_alarm(batches):
    rng, rows, trials = np.random.default_rng(batches), np.full(batches + 1, 80.0), 200

    def statistics(factor):
        for share in (0.002, 0.05, 0.5):
            odds = share / (1 - share) * np.exp(rng.normal(0, 0.3, batches + 1))
            values = rng.binomial(80, odds / (1 + odds)) / 80
            yield Statistic("empty", "a", "{}", values, rows, Share(), 0.3)
        values = np.exp(rng.normal(0, np.hypot(0.1, 80**-0.5), batches + 1))
        values[-1] *= factor
        yield Statistic("scale", "b", "{}", values, rows, Ratio(1), 0.1)

    timeline = Timeline(np.arange(batches), batches, (7,))
    healthy, broken = (
        np.mean([bool(alarms(statistics(factor), timeline)) for _ in range(trials)])
        for factor in (1, 4)
    )
    assert healthy <= FALSE_STOP_CHANCE + 3 * np.sqrt(FALSE_STOP_CHANCE / trials)
    assert broken > 0.95
