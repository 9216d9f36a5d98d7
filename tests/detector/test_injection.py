import re
from datetime import datetime
from math import log10

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

import cellsift
from cellsift.injection import KINDS, Injector
from training.business import reported_table


def differing(injection):
    return {
        (row, column)
        for column in injection.clean.columns
        for row in (injection.clean[column] != injection.dirty[column]).arg_true()
    }


@pytest.mark.parametrize("rate", [0, 0.01, 0.3])
def test_the_rate_is_met_and_every_change_is_listed(sales, rate):
    injection = cellsift.inject(sales, rate)
    assert injection.clean.equals(sales)
    assert injection.errors.height == round(rate * 6000)
    assert differing(injection) == set(injection.errors.select("row", "column").rows())


def test_the_seed_decides(sales):
    first, again, other = (cellsift.inject(sales, seed=seed).dirty for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


ROWS = range(60)
CONTACTS = pl.DataFrame(
    {
        "town": [("Genève", "Saint Gallen", "Neuchâtel")[row % 3] for row in ROWS],
        "email": [f"user{row}@example.org" for row in ROWS],
        "zip": [f"0{2100 + row % 7}" for row in ROWS],
        "barcode": [str(4006381333931 + 7919 * row) for row in ROWS],
        "course": [f"Room {1 + row // 20}" for row in ROWS],
        "paid": [f"({1200 + 7 * row:,}.50 €)".translate({44: 46, 46: 44}) for row in ROWS],
        "day": [f"{1 + row % 28:02}.{1 + row % 12:02}.2024" for row in ROWS],
    }
)


def amount(text):
    return float(text.strip("( €)").replace(".", "").replace(",", "."))


def day(text):
    return datetime.strptime(text, "%d.%m.%Y")


# For each kind: a column to damage, and what must hold between an old value and the new one.
SLIPS = {
    "whitespace": ("town", lambda old, new: re.sub(r"\W", "", old) == re.sub(r"\W", "", new)),
    "variant": ("town", lambda old, new: new not in CONTACTS["town"]),
    "misspelling": ("town", lambda old, new: old[0] == new[0] and OSA.distance(old, new) == 1),
    "stray_text": ("town", lambda old, new: old in new),
    "misdecoded": ("town", lambda old, new: not old.isascii()),
    "malformed": ("email", lambda old, new: OSA.distance(old, new) == 1),
    "lost_zeros": ("zip", lambda old, new: old == "0" + new),
    "scientific": ("barcode", lambda old, new: float(new) == pytest.approx(int(old), rel=0.01)),
    "date_serial": ("day", lambda old, new: (day(old) - datetime(1899, 12, 30)).days == int(new)),
    "swapped_date": ("day", lambda old, new: new == old[3:6] + old[:3] + old[6:]),
    "wrong_year": ("day", lambda old, new: day(new).replace(2024) == day(old)),
    "sentinel": ("day", lambda old, new: day(new).year in (1899, 1900, 1970, 9999)),
    "decimal_point": ("paid", lambda old, new: round(log10(amount(new) / amount(old)), 9) % 1 == 0),
    "digit": ("paid", lambda old, new: OSA.distance(old, new) == 1 and new.endswith(",50 €)")),
    "dragged": ("course", lambda old, new: int(new[5:]) > int(old[5:])),
    "formula_error": ("paid", lambda old, new: new.startswith("#")),
    "outlier": ("paid", lambda old, new: amount(new) > 1700 and new[0] + new[-3:] == "( €)"),
}


@pytest.mark.parametrize("kind", SLIPS)
def test_a_slip_is_what_its_name_says(kind):
    column, holds = SLIPS[kind]
    clean = CONTACTS.select(column)
    for seed in range(5):
        injection = cellsift.inject(clean, 0.1, [kind], seed)
        rows = injection.errors["row"]
        pairs = list(zip(clean[column][rows], injection.dirty[column][rows], strict=True))
        assert pairs
        assert [pair for pair in pairs if not holds(*pair)] == []


ODD_TEXTS = st.sampled_from(
    ["", " ", "0", "007", "-1e99", "1,5", "½", "٣", "2024-02-29", "31/12/99", "ß", "a@b.c", "N/A"]
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(ODD_TEXTS | st.text(max_size=6), min_size=1, max_size=3), min_size=1, max_size=3
    ),
    st.integers(1, 12),
)
def test_any_table_can_be_damaged(columns, rows):
    clean = pl.DataFrame({f"c{at}": (texts * rows)[:rows] for at, texts in enumerate(columns)})
    injector = Injector(clean)
    for kind in KINDS:
        injection = injector.inject(0.3, {kind: 1}, seed=rows)
        assert differing(injection) == set(injection.errors.select("row", "column").rows())


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in SLIPS])
def test_every_kind_does_damage(sales, kind):
    table = reported_table(0, 600)[0] if kind == "sources" else sales
    rate = 0.1 if kind == "systematic" else 0.005
    assert cellsift.inject(table, rate, [kind]).errors["kind"].unique().to_list() == [kind]


@pytest.mark.parametrize(
    ("kind", "is_broken"),
    [
        ("order", pl.col("shipped") < pl.col("ordered")),
        ("duplicate", pl.col("order_id").is_duplicated()),
        (
            "impossible_date",
            pl.any_horizontal(
                pl.col("ordered", "shipped").str.to_date("%F", strict=False).is_null()
            ),
        ),
    ],
)
def test_rule_errors_break_their_rule(sales, kind, is_broken):
    injection = cellsift.inject(sales, 0.001, [kind])
    assert (
        injection.dirty.select(is_broken)[injection.errors["row"]].to_series().to_list()
        == [True] * 6
    )


def test_bad_arguments(sales):
    with pytest.raises(cellsift.CellsiftError, match="from 0 to 1"):
        cellsift.inject(sales, 5)
    with pytest.raises(cellsift.CellsiftError, match="no kind of error 'tpyo'"):
        cellsift.inject(sales, kinds=["tpyo"])
