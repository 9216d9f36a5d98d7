import numpy as np
import pytest

from cellsift.checks import code_forms
from tests.checks.flagging import changed, flags, rng, suggestions


def skus(count=200):
    return [f"AB-{number:05}-X" for number in rng().choice(99_999, count, replace=False)]


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [("AB-1234-X", None), ("ab-12345-x", "AB-12345-X"), ("AB_12345_X", "AB-12345-X")],
)
def test_a_code_that_breaks_the_form_is_found(wrong, expected):
    assert suggestions(code_forms, {"sku": changed(skus(), {7: wrong})}) == {(7, "sku"): expected}


def test_a_hash_of_the_wrong_length_is_found():
    hashes = [each.tobytes().hex() for each in rng().integers(0, 256, (100, 8), np.uint8)]
    assert flags(code_forms, {"key": changed(hashes, {4: hashes[4] + "0"})}).keys() == {(4, "key")}


def test_a_short_postcode_is_found_on_a_small_sheet():
    assert flags(code_forms, {"zip": [*range(48201, 48226), 482]}).keys() == {(25, "zip")}


def test_a_second_common_form_is_right():
    assert not flags(code_forms, {"sku": skus() + [f"Z{n}" for n in range(1000, 1030)]})


def test_serial_numbers_may_grow_by_a_digit():
    learned = {"order_id": [f"INV-{n}" for n in range(9700, 9990)]}
    assert not flags(code_forms, learned, {"order_id": [f"INV-{n}" for n in range(9990, 10200)]})


def test_a_later_batch_in_another_form_is_flagged():
    assert len(flags(code_forms, {"sku": skus()}, {"sku": [s.lower() for s in skus(50)]})) == 50


def test_postcodes_of_several_countries_have_no_one_form():
    table = {"postcode": [*range(10100, 10190), 1010, 4020, 5020]}
    assert flags(code_forms, table)
    assert not flags(code_forms, table | {"country": ["Germany"] * 90 + ["Austria"] * 3})
