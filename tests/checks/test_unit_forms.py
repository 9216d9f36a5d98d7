from cellsift.checks import unit_forms
from tests.checks.flagging import changed, flags, suggestions


def specifications():
    return [f"disk of {size} GB at {1 + size / 50:.1f} GHz" for size in range(100)]


def test_a_unit_without_its_space_is_found():
    table = {"spec": changed(specifications(), {3: "disk of 8GB at 1.2 GHz"})}
    assert suggestions(unit_forms, table) == {(3, "spec"): "disk of 8 GB at 1.2 GHz"}


def test_a_decimal_comma_among_points_is_found():
    table = {"spec": changed(specifications(), {3: "disk of 8 GB at 1,2 GHz"})}
    assert suggestions(unit_forms, table) == {(3, "spec"): "disk of 8 GB at 1.2 GHz"}


def test_a_column_with_both_habits_has_none():
    mixed = [text.replace(" GB", "GB") for text in specifications()[:30]]
    assert not flags(unit_forms, {"spec": specifications() + mixed})
