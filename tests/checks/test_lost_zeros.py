from cellsift.checks import lost_zeros
from tests.checks.flagging import changed, flags, suggestions


def test_a_code_gets_its_zero_back():
    codes = changed([f"{n:05}" for n in range(1001, 60000, 977)], {1: "1978"})
    assert suggestions(lost_zeros, {"fips": codes}) == {(1, "fips"): "01978"}


def test_zip_codes_may_all_have_lost_theirs():
    table = {"zip": [*range(80201, 80230), 2109]}
    assert suggestions(lost_zeros, table) == {(29, "zip"): "02109"}


def test_numbers_that_were_never_padded_are_right():
    assert not flags(lost_zeros, {"id": range(1, 500)})


def test_a_later_batch_that_lost_all_its_zeros_is_flagged():
    learned = {"code": [f"{n:04}" for n in range(1, 300)]}
    assert len(flags(lost_zeros, learned, {"code": range(300, 350)})) == 50
