from datetime import timedelta

from cellsift.checks import sequences
from tests.checks.flagging import changed, days, flags, rng, suggestions


def test_a_date_off_the_beat_is_put_back():
    table = {"date": changed(days(40), {20: "2024-01-12"})}
    assert suggestions(sequences, table) == {(20, "date"): "2024-01-21"}


def test_a_counter_with_a_wrong_digit_is_put_back():
    assert suggestions(sequences, {"id": changed(range(100, 200), {30: 180})}) == {
        (30, "id"): "130"
    }


def test_last_years_number_in_a_sorted_log_is_found():
    dates = sorted(rng().choice(days(300), 200))
    table = {"date": changed(dates, {90: dates[90].replace(year=2023)})}
    assert suggestions(sequences, table) == {(90, "date"): str(dates[90])}


def test_rows_that_changed_places_and_skipped_numbers_are_right():
    assert not flags(
        sequences, {"id": [*range(100, 130), 131, 130, *range(132, 160), *range(170, 200)]}
    )


def test_a_row_that_was_added_late_is_right():
    dates = sorted(rng().choice(days(300), 200))
    assert not flags(sequences, {"date": changed(dates, {90: dates[90] - timedelta(45)})})
