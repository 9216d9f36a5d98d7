import polars as pl
import pytest

from cellsift.smells.bert import build
from cellsift.smells.bert.augmentation import augment

pytestmark = pytest.mark.sdv

VISITS = pl.DataFrame(
    {
        "seen": [f"20{n:02}-0{n % 9 + 1}-15" for n in range(30)],
        "guests": [str(100 + 7 * n) for n in range(30)],
        "bill": [f"{50 + 3.1 * n:.2f}" for n in range(30)],
        "code": [f"0{n % 4}1" for n in range(30)],
        "email": [f"guest{n}@example.org" for n in range(30)],
        "^note.*$": ["", "NA", "late"] * 10,
    }
)


def test_sdv_draws_new_rows_like_the_table():
    grown = augment(VISITS, 200)
    drawn = grown.tail(170)
    assert grown.height == 200 and grown.head(30).equals(VISITS)
    for name in ("seen", "guests", "bill"):
        assert set(drawn[name]) - set(VISITS[name])
    for name in ("code", "email", "^note.*$"):
        assert set(drawn[name]) <= set(VISITS[name])
    guests, bill = drawn["guests"].cast(pl.Int64), drawn["bill"].cast(pl.Float64)
    assert pl.select(pl.corr(guests, bill)).item() > 0.8
    assert drawn["seen"].str.contains(r"^20\d\d-\d\d-\d\d$").all()
    assert drawn["bill"].str.contains(r"^\d+\.\d\d$").all()
    assert augment(VISITS, 200).equals(grown)


def test_build_takes_records_from_the_drawn_rows(tmp_path):
    VISITS.write_csv(tmp_path / "visits.csv")
    built = build(tmp_path / "dataset", tables=tmp_path, sdv=True, rows=100, records=100_000)
    dates = built["split_value"].filter(table="visits.csv", column="seen")["text"]
    assert set(dates) - set("seen: " + VISITS["seen"])
