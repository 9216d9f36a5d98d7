import random
import string

import polars as pl
import pytest
from stdnum import ean

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content

RANDOM = random.Random(0)
ROWS = range(60)
COLUMNS = [
    ("notes", ["", "n/a"], Content.EMPTY),
    ("x", [f"2024-03-{day % 28 + 1:02}" for day in ROWS], Content.DATE),
    ("x", [f"{1990 + at % 30}" for at in ROWS], Content.YEAR),
    ("x", [f"${at * 7}.50" for at in ROWS], Content.MONEY),
    ("unit_price", [f"{at * 7}.50" for at in ROWS], Content.MONEY),
    ("visits", [f"{at * at % 37}" for at in ROWS], Content.COUNT),
    ("phone_count", [f"{1_000_000 + at * at * 977}" for at in ROWS], Content.COUNT),
    ("depth", [f"{at / 7:.2f}" for at in ROWS], Content.MEASURE),
    ("pickupLat", [f"{40 + at / 70:.4f}" for at in ROWS], Content.LATITUDE),
    ("lng", [f"{-73 - at / 70:.4f}" for at in ROWS], Content.LONGITUDE),
    ("x", [f"{100 + at}" for at in ROWS], Content.ID),
    ("customer_id", [f"{at * at % 37}" for at in ROWS], Content.ID),
    ("x", [f"{RANDOM.getrandbits(128):032x}" for _ in ROWS], Content.ID),
    ("x", ["".join(RANDOM.choices(string.ascii_letters, k=6)) for _ in ROWS], Content.ID),
    (
        "ean",
        [f"{at:012}{ean.calc_check_digit(f'{at:012}')}" for at in range(4007, 9999, 97)],
        Content.CHECKED_CODE,
    ),
    ("rating", ["AAA", "BBB-", "AA+"] * 20, Content.CODE),
    ("x", ["Under18Years", "Over65Years"] * 30, Content.CATEGORY),
    ("x", ["001", "017", "230"] * 20, Content.CODE),
    ("x", [f"ann{at}@example.com" for at in ROWS], Content.EMAIL),
    ("x", [f"https://example.com/{at}" for at in ROWS], Content.URL),
    ("x", [f"(212) 555-{1000 + at}" for at in ROWS], Content.PHONE),
    ("Telefon", [f"030 12345{at}" for at in ROWS], Content.PHONE),
    ("ZIP", [f"{48200 + at}" for at in ROWS], Content.POSTCODE),
    ("x", ["France", "Peru", "Viet Nam"] * 20, Content.COUNTRY),
    ("country_code", ["FR", "PE", "VN"] * 20, Content.COUNTRY),
    ("state", ["TX", "CA", "NY"] * 20, Content.REGION),
    ("state", ["open", "closed"] * 20, Content.CATEGORY),
    ("x", ["USD", "JPY", "CHF"] * 20, Content.CURRENCY),
    ("lang", ["en", "de", "ja"] * 20, Content.LANGUAGE),
    ("x", [f"{a} {b}" for a in ("Ann", "Bo", "Cy") for b in ("Lee", "Moss")], Content.NAME),
    ("x", [f"The parcel came {at} days late and the box was wet." for at in ROWS], Content.PROSE),
]


@pytest.mark.parametrize(("header", "values", "content"), COLUMNS)
def test_a_column_is_known_by_its_values_and_header(header, values, content):
    assert ColumnProfile(header, 0, pl.Series(values)).content == content


@pytest.mark.parametrize(("header", "values", "content"), COLUMNS[1:-2])
def test_a_few_wrong_values_change_nothing(header, values, content):
    assert ColumnProfile(header, 0, pl.Series([*values, "oops", "", "?"])).content == content
