import pytest

from cellsift.checks import signs
from tests.checks.flagging import changed, flags, rng


def test_a_lone_minus_sign_is_found():
    assert flags(signs, {"beds": changed(rng().poisson(20, 800), {3: -18})}).keys() == {(3, "beds")}


@pytest.mark.parametrize("header", ["amount", "temperature"])
def test_credits_and_frosts_are_right(header):
    assert not flags(signs, {header: changed(rng().poisson(20, 800), {3: -18})})


def test_values_that_thin_out_across_zero_are_right():
    assert not flags(signs, {"level": rng().normal(30, 10, 3000).round()})


@pytest.mark.parametrize(("header", "flagged"), [("points", 20), ("quantity", 0)])
def test_a_mirror_image_is_wrong_unless_it_is_of_returns(header, flagged):
    counts = rng().integers(1, 500, 2000)
    counts[::100] *= -1
    assert len(flags(signs, {header: counts})) == flagged
