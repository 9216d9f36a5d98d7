from cellsift.checks import gaps
from tests.checks.flagging import changed, days, flags, rng

IDS = [f"ORD-{10000 + row}" for row in range(500)]


def test_a_lone_empty_id_is_found():
    table = {"order_id": changed(IDS, {7: ""}), "ordered": days(500)}
    assert flags(gaps, table).keys() == {(7, "order_id")}


def test_a_row_that_lacks_several_values_is_another_sort_of_record():
    assert not flags(gaps, {"order_id": changed(IDS, {7: ""}), "day": changed(days(500), {7: ""})})


def test_gaps_that_go_with_a_status_are_right():
    rows = [3, 90, 200, 410]
    status = changed(
        list(rng().choice(["sent", "delivered"], 500)), dict.fromkeys(rows, "cancelled")
    )
    assert not flags(
        gaps, {"shipped": changed(days(500), dict.fromkeys(rows, "")), "status": status}
    )
