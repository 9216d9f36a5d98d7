import pytest

from cellsift.checks import sentinels
from tests.checks.flagging import changed, days, flags, rng, suggestions


def temperatures():
    return rng().normal(5, 8, 300).round(1)


@pytest.mark.parametrize("code", ["-999", "-99", "9999", "999.9", "-32768"])
@pytest.mark.parametrize("rows", [1, 60])
def test_a_stand_in_is_found_rare_or_common(code, rows):
    table = {"temp": changed(temperatures(), dict.fromkeys(range(rows), code))}
    assert suggestions(sentinels, table) == {(row, "temp"): "" for row in range(rows)}


def test_minus_one_stands_in_for_an_area_but_is_a_temperature():
    table = {"area": changed(rng().integers(50, 9000, 300), {0: -1})}
    table["temp"] = changed(temperatures(), {0: -1})
    assert flags(sentinels, table).keys() == {(0, "area")}


def test_nines_among_their_like_are_numbers():
    assert not flags(sentinels, {"price": [*range(20, 900, 7), 99, 999, 99.99]})


def test_a_first_date_stands_in_but_an_open_end_is_a_convention():
    table = {"from": changed(days(50), {3: "1900-01-01"}), "to": days(30) + ["9999-12-31"] * 20}
    assert flags(sentinels, table).keys() == {(3, "from")}


def test_zero_is_no_blood_pressure():
    table = {"blood_pressure": changed(rng().integers(50, 110, 200), {8: 0})}
    assert flags(sentinels, table).keys() == {(8, "blood_pressure")}


def test_a_later_batch_of_stand_ins_is_flagged():
    assert len(flags(sentinels, {"temp": temperatures()}, {"temp": [-999] * 20})) == 20
