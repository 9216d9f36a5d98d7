import pytest

from cellsift.checks import key_variants
from tests.checks.flagging import changed, suggestions
from tests.checks.places import PLACES

TABLE = {"site_id": [f"S{row % 60}" for row in range(300)], "site": PLACES[:60] * 5}


@pytest.mark.parametrize("name", ["Green River Sch.", "GRS", "Green River", "Green Rivers School"])
def test_a_keys_name_has_one_spelling(name):
    table = TABLE | {"site": changed(TABLE["site"], {0: name})}
    assert suggestions(key_variants, table) == {(0, "site"): "Green River School"}
    later = {"site_id": ["S0"] * 3, "site": [name] * 3}
    assert len(suggestions(key_variants, TABLE, later)) == 3


@pytest.mark.parametrize("name", ["Old Mill", "Green River School 2"])
def test_another_name_is_no_variant(name):
    assert not suggestions(key_variants, TABLE | {"site": changed(TABLE["site"], {0: name})})
