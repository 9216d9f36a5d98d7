"""Each way to break a batch gives one incident, of its kind and on its column."""

from datetime import datetime, timedelta

import polars as pl
import pytest

from cellsift import Guard, inject
from tests.guard.feed import changed, day, days, told


def number(change):
    return lambda cell: f"{change(float(cell)):.2f}"


def later(**step):
    return lambda cell: f"{datetime.fromisoformat(cell) + timedelta(**step):%Y-%m-%d %H:%M}"


IN_A_COLUMN = {
    "blank": ("empty", "price", lambda cell: "", 1),
    "partly blank": ("empty", "product", lambda cell: "", 0.3),
    "blanks filled in": ("empty", "note", lambda cell: cell or "Leave at the door", 1),
    "null marker": ("null_marker", "temp", lambda cell: "N/A", 0.3),
    "stuck number": ("stuck", "temp", lambda cell: "1.5", 1),
    "stuck word": ("stuck", "channel", lambda cell: "Web", 1),
    "stuck key": ("stuck", "order_id", lambda cell: "SO-144000", 1),
    "cents": ("scale", "price", number(lambda x: x * 100), 1),
    "some in cents": ("scale", "price", number(lambda x: x * 100), 0.3),
    "fahrenheit": ("scale", "temp", lambda cell: f"{float(cell) * 1.8 + 32:.1f}", 1),
    "sign": ("sign", "total", lambda cell: f"-{cell}", 1),
    "decimal comma": ("form", "price", lambda cell: cell.replace(".", ","), 1),
    "rounded": ("decimals", "price", lambda cell: cell.partition(".")[0], 1),
    "floats": ("decimals", "quantity", lambda cell: cell + ".0", 1),
    "date form": ("form", "due", lambda cell: "/".join(cell.split("-")[::-1]), 1),
    "entities": ("form", "order_id", lambda cell: cell + "&nbsp;", 0.03),
    "padding": ("form", "city", lambda cell: cell + " ", 1),
    "zeros lost": ("new_category", "zip", lambda cell: cell.lstrip("0"), 1),
    "case": ("case", "city", str.upper, 1),
    "cut short": ("length", "product", lambda cell: cell[:4], 1),
    "mojibake": ("encoding", "product", lambda cell: cell.encode().decode("cp1252"), 1),
    "renamed": ("new_category", "channel", lambda cell: cell.replace("Shop", "POS"), 1),
    "time zone": ("time_of_day", "ordered", later(hours=5), 1),
    "stale": ("stale_dates", "ordered", later(days=-3), 1),
    "future": ("impossible_dates", "due", lambda cell: "2124" + cell[4:], 1),
    "no such day": ("impossible_dates", "due", lambda cell: "2024-02-31", 0.2),
    "no such month": ("impossible_dates", "month", lambda cell: "23", 1),
    "formula": ("learned_rule", "total", number(lambda x: x * 1.07), 1),
}


@pytest.mark.parametrize("name", IN_A_COLUMN)
def test_a_fault_in_one_column(guard, tuesday, name):
    kind, column, change, share = IN_A_COLUMN[name]
    assert told(guard.check(changed(tuesday, column, change, share))) == [(kind, column)]


IN_THE_BATCH = {
    "half the rows": (lambda b: b.gather_every(2), "volume", None),
    "file cut short": (lambda b: b.head(200), "volume", None),
    "every row twice": (lambda b: pl.concat([b, b]), "repeated_rows", None),
    "some rows twice": (lambda b: pl.concat([b, b.head(150)]), "repeated_rows", None),
    "sent again": (lambda b: day(17).reverse(), "seen_before", None),
    "overlap": (lambda b: pl.concat([day(21).tail(250), b.tail(420)]), "seen_before", None),
    "a source lost": (
        lambda b: b.filter(pl.col("channel") != "Web"),
        "missing_category",
        "channel",
    ),
    "column lost": (lambda b: b.drop("note"), "missing_column", "note"),
    "column added": (lambda b: b.with_columns(coupon=pl.lit("x")), "new_column", "coupon"),
    "column renamed": (lambda b: b.rename({"temp": "celsius"}), "missing_column", "temp"),
    "swap": (lambda b: b.rename({"city": "product", "product": "city"}), "swapped", "city"),
    "shift": (
        lambda b: b.with_columns(
            city=pl.lit(""), product="city", channel="product", quantity="channel"
        ),
        "swapped",
        "city",
    ),
    "both dates stale": (lambda b: day(15, seed=1), "stale_dates", "ordered"),
    "loose": (lambda b: b.with_columns(pl.col("city").shuffle(1)), "learned_rule", "city"),
    "keys reused": (
        lambda b: b.with_columns(pl.col("order_id").gather(pl.int_range(pl.len()) // 2)),
        "repeated_keys",
        "order_id",
    ),
}


@pytest.mark.parametrize("name", IN_THE_BATCH)
def test_a_fault_in_the_batch(guard, tuesday, name):
    damage, kind, column = IN_THE_BATCH[name]
    assert told(guard.check(damage(tuesday))) == [(kind, column)]


def test_an_incident_says_what_was_expected_and_what_came():
    def batch(middle):
        return pl.DataFrame({"temp": [f"{middle + step / 10:.1f}" for step in range(-50, 51)]})

    verdict = Guard().fit([*map(batch, (-9.1, 3, -2, 1))]).check(batch(98.4))
    (incident,) = verdict.incidents.to_dicts()
    assert verdict.incidents.columns == ["kind", "column", "expected", "found", "reason"]
    assert incident["reason"] == "temp: median 98.4; the last 4 batches lay between -9.1 and 3"
    low, high = map(float, incident["expected"].split(" to "))
    assert (incident["found"], low < -9.1, 3 < high < 98.4) == ("98.4", True, True)


def test_a_lost_category_accounts_for_the_columns_that_follow_it(guard, tuesday):
    verdict = guard.check(tuesday.filter(pl.col("city") != "Chicago"))
    assert told(verdict) in ([("missing_category", "zip")], [("missing_category", "city")])
    assert "also accounts for" in verdict.incidents["reason"][0]


def test_two_causes_give_two_incidents(guard, tuesday):
    batch = changed(changed(tuesday, "city", str.upper), "temp", lambda cell: "")
    assert told(guard.check(batch.gather_every(2))) == [
        ("empty", "temp"),
        ("case", "city"),
        ("volume", None),
    ]


def test_broken_rows_do_not_blame_their_columns(guard, tuesday, tmp_path):
    header, *lines = tuesday.write_csv().splitlines()
    lines[::10] = [line[:20] for line in lines[::10]]
    (path := tmp_path / "batch.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    assert told(guard.check(path)) == [("broken_rows", None)]


def test_wrong_cells_scattered_over_the_columns_stop_a_batch(tuesday):
    guard, dirty = Guard().fit(day(21)), inject(tuesday, 0.1, seed=1).dirty
    verdict = guard.check(dirty)
    assert told(verdict) == [("wrong_cells", None)]
    assert verdict.result.errors.height > 0.04 * dirty.height * dirty.width


def test_a_weekday_is_held_to_its_own_size(guard):
    assert told(guard.check(day(22, rows=day(20).height))) == [("volume", None)]
    assert guard.check(day(26, rows=day(20).height)).passed
    assert told(guard.check(day(26, rows=day(21).height))) == [("volume", None)]


@pytest.mark.parametrize("history", [1, 22])
def test_a_stated_rule_has_no_exceptions(tmp_path, tuesday, history):
    (rules := tmp_path / "rules.toml").write_text(
        'format = 1\n[[rule]]\nkind = "range"\ncolumn = "quantity"\nmax = 8\n'
    )
    guard = Guard(rules=rules).fit(days(22)[-history:])
    assert guard.check(tuesday).passed
    batch = tuesday.with_columns(tuesday["quantity"].clone().scatter(5, "9"))
    verdict = guard.check(batch)
    assert told(verdict) == [("stated_rule", "quantity")]
    assert "1 row breaks a stated rule; in row 6, '9'" in verdict.incidents["reason"][0]


def test_a_learned_rule_can_be_switched_off(tmp_path, tuesday):
    off = '[[rule]]\nkind = "determines"\ncolumn = "{}"\nenabled = false\n'
    (rules := tmp_path / "rules.toml").write_text(
        "format = 1\n" + off.format("city") + off.format("zip")
    )
    guard = Guard(rules=rules).fit(days(22)[-4:])
    assert guard.check(tuesday.with_columns(pl.col("city").shuffle(1))).passed


ONE_BATCH_IS_ENOUGH = ["blank", "stuck number", "cents", "fahrenheit", "sign", "case", "date form"]


@pytest.mark.parametrize("name", ONE_BATCH_IS_ENOUGH)
def test_one_batch_is_enough_for_plain_faults(tuesday, name):
    kind, column, change, share = IN_A_COLUMN[name]
    guard = Guard().fit(day(21))
    assert told(guard.check(changed(tuesday, column, change, share))) == [(kind, column)]


def test_one_batch_is_enough_for_half_the_rows():
    assert told(Guard().fit(day(21, rows=400)).check(day(22, rows=200))) == [("volume", None)]


def test_two_junk_cells_stop_a_small_batch_but_one_does_not():
    guard, batch = Guard().fit(days(12, rows=50)), day(12, rows=50)
    one = batch.with_columns(batch["product"].clone().scatter(3, "#x?"))
    two = one.with_columns(one["product"].clone().scatter(9, "#7q"))
    assert (told(guard.check(one)), told(guard.check(two))) == ([], [("form", "product")])
