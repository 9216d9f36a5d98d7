from cellsift.checks import code_prefixes
from tests.checks.flagging import flags


def offices():
    starts = {"Dallas": 75201, "Boston": 2108, "Denver": 80202, "Seattle": 98101}
    rows = [(city, f"{start + n:05}") for city, start in starts.items() for n in range(40)]
    return {"city": [city for city, _ in rows], "zip": [code for _, code in rows]}


def test_a_postcode_from_elsewhere_is_found():
    table = offices()
    table["zip"][3] = "57204"
    assert flags(code_prefixes, table).keys() == {(3, "zip")}


def test_the_next_district_and_a_new_city_are_right():
    assert not flags(
        code_prefixes, offices(), {"city": ["Dallas", "Reno"], "zip": ["76001", "89501"]}
    )
