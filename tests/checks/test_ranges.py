from cellsift.checks import ranges
from tests.checks.flagging import changed, flags


def reigns():
    return [f"{year}-{year + 5 + year % 30}" for year in range(1700, 1900, 3)]


def test_a_range_that_falls_is_found():
    assert flags(ranges, {"reign": changed(reigns(), {2: "1890-1795"})}).keys() == {(2, "reign")}


def test_an_end_that_is_cut_short_is_right():
    assert not flags(ranges, {"reign": changed(reigns(), {2: "1890-95"})})


def test_scores_are_no_ranges():
    assert not flags(ranges, {"score": [f"{a}-{b}" for a in range(6) for b in range(6)]})
