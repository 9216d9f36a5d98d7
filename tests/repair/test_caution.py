"""A cell that may well be right is left as it is."""

from datetime import date, timedelta
from random import Random

import polars as pl
import pytest

import cellsift
from cellsift.repair.profile import Profile
from cellsift.repair.risks import Risk, risk_of
from cellsift.repair.suggestions import CONFIDENT

CITIES = ["Denver", "Austin", "Boston", "Portland"] * 75
COUNTS = [str(number % 40) for number in range(300)]
ZIPS = ["60608", "60614", "48216"] * 100
DAYS = [f"1/1/{year}" for year in range(90, 99)] * 30 + ["1/25/95", "2/14/96"] * 15
NAMES = [f"Ann {start}{end}" for start in ("Hop", "Wat", "Per") for end in ("kins", "son", "ley")]
CODES = [f"{state}_{kind}" for state in ["al"] * 20 + ["ak"] for kind in ("hf", "pn", "ami", "vte")]


@pytest.mark.parametrize(
    ("column", "old", "new", "risk"),
    [
        (CITIES, " DENVER", "Denver", Risk.NONE),
        (CITIES, "Denvre", "Denver", Risk.NONE),
        (CITIES, "Austin", "Denver", Risk.FACT),
        (CITIES, "Denver, Austin", "Denver", Risk.ODDITY),
        (CITIES, "n/a", "Denver", Risk.GAP),
        (CITIES, "NA", "", Risk.NONE),
        (["ZA", "BW", "AO"] * 30, "NA", "", Risk.FACT),
        (COUNTS, "$12", "12", Risk.NONE),
        (COUNTS, "20", "2", Risk.FACT),
        (COUNTS, "-12", "12", Risk.ODDITY),
        (COUNTS, "<12", "12", Risk.ODDITY),
        (COUNTS, "12k", "12", Risk.ODDITY),
        (COUNTS, "1.2", "12", Risk.ODDITY),
        (["0.15", "0.28"] * 50, "0.1", "0.15", Risk.ODDITY),
        (ZIPS, "6068", "60608", Risk.NONE),
        (ZIPS, "60808", "60608", Risk.FACT),
        (DAYS, "11/1/96", "1/1/96", Risk.ODDITY),
        (NAMES, "Ann Hoskins", "Ann Hopkins", Risk.SPELLING),
        (["COG030"] * 50, "COF030", "COG030", Risk.ODDITY),
        (CODES, "ak_hf", "al_hf", Risk.FACT),
    ],
)
def test_a_change_is_judged_by_what_it_would_destroy(column, old, new, risk):
    assert risk_of(old, new, 0, Profile(pl.Series([old, *column]))) is risk


def test_a_fact_is_replaced_only_once_the_user_has_replaced_one_in_its_column(bench):
    values, peers = (
        ["Austin", "Boston", "Denvre", *CITIES],
        {"peer_value": "Denver", "peer_share": 1},
    )
    for corrections in ({}, {2: "Denver"}):
        assert bench(values, corrections).suggest(0, peer_count=40, **peers)[1] < CONFIDENT
    taught = bench(values, {1: "Portland"})
    assert taught.suggest(0, peer_count=40, **peers)[1] >= CONFIDENT
    assert taught.suggest(0, peer_count=1, **peers)[1] < CONFIDENT


def test_many_rows_that_all_agree_fill_a_blank(bench):
    text, confidence = bench(["", *CITIES]).suggest(
        0, peer_value="Denver", peer_share=1, peer_count=40
    )
    assert text == "Denver"
    assert confidence >= CONFIDENT


def test_at_one_probability_a_typo_is_mended_and_an_exception_is_not(bench):
    table, hints = bench(["Denvre", "Austin", *CITIES]), {"peer_share": 0.9, "peer_count": 8}
    typo, exception = (
        table.suggest(row, probability=0.9, peer_value="Denver", **hints) for row in (0, 1)
    )
    assert typo[0] == exception[0] == "Denver"
    assert exception[1] < CONFIDENT <= typo[1]


def test_one_other_row_does_not_fill_a_blank(bench):
    numbers = [f"303-555-{number:04}" for number in range(0, 9000, 45)]
    table = bench([""] * 20 + numbers)
    hints = {"peer_value": numbers[0], "peer_share": 1, "peer_count": 1}
    assert table.suggest(0, probability=0.95, **hints)[1] < CONFIDENT


@pytest.mark.parametrize("missing", ["?", ""])
def test_the_commonest_value_is_not_made_up_for_a_missing_one(bench, missing):
    table = bench([missing, *["Canada"] * 270, *["Mexico", "Peru", "Chile"] * 10])
    assert table.suggest(0)[0] != "Canada"


def test_fix_keeps_rare_counts_and_odd_dates_and_mends_the_typo():
    rng = Random(0)
    days = [date(2001, 1, 1) + timedelta(rng.randrange(3000)) for _ in range(600)]
    table = pl.DataFrame(
        {
            "city": ["Portlnad", *(CITIES * 2)[1:]],
            "deaths": [str(rng.randrange(1, 30)) if row % 60 == 7 else "0" for row in range(600)],
            "opened": [
                f"{day.month if row % 50 == 9 else 1}/1/{day:%y}" for row, day in enumerate(days)
            ],
        }
    )
    assert cellsift.scan(table).changes.select("old", "new").rows() == [("Portlnad", "Portland")]
