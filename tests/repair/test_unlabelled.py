"""Suggestions from the table alone."""

from datetime import date, timedelta
from random import Random

import pytest

CONFIDENT = 0.8
rng = Random(0)
DAYS = [date(2021, 1, 1) + timedelta(rng.randrange(900)) for _ in range(300)]
FIRST = ["Anna", "Björn", "Carla", "Dmitri", "Elif", "Femi", "Gita", "Hugo", "Ines", "José"]
STREETS = ["Maple", "Cedar", "Harbour", "Mill", "Station", "Church"]
COLUMNS = {
    "cities": rng.choices(["Denver", "Austin", "Boston", "Portland"], k=300),
    "города": rng.choices(["Москва", "Казань", "Самара", "Новосибирск"], k=300),
    "都市": rng.choices(["東京都新宿区", "大阪府大阪市", "北海道札幌市"], k=300),
    "names": [
        f"{rng.choice(FIRST)} {rng.choice(STREETS)}{rng.choice(FIRST).lower()}" for _ in DAYS
    ],
    "streets": [f"{rng.randrange(1, 999)} {rng.choice(STREETS)} Avenue" for _ in DAYS],
    "улицы": [f"{rng.choice(['Садовая', 'Лесная'])} улица, {rng.randrange(999)}" for _ in DAYS],
    "phones": [f"303-{rng.randrange(200, 999)}-{rng.randrange(1000, 9999)}" for _ in DAYS],
    "zips": [f"{rng.randrange(1000, 99999):05}" for _ in DAYS],
    "prices": [f"{rng.uniform(5, 3000):.2f}" for _ in DAYS],
    "preise": [f"{rng.uniform(5, 3000):.2f}".replace(".", ",") for _ in DAYS],
    "iso": [day.isoformat() for day in DAYS],
    "german": [day.strftime("%d.%m.%Y") for day in DAYS],
}


@pytest.mark.parametrize(
    ("column", "wrong", "right"),
    [
        ("cities", "Denvr", "Denver"),
        ("cities", " AUSTIN", "Austin"),
        ("города", "Моксва", "Москва"),
        ("都市", "東京都新区", "東京都新宿区"),
        ("names", "CARLA SMITH", "Carla Smith"),
        ("names", "RenÃ©e Millhugo", "Renée Millhugo"),
        ("streets", "4711 Harbuor Avenue", "4711 Harbour Avenue"),
        ("streets", "4711  Mill Avenue", "4711 Mill Avenue"),
        ("streets", "4711 Libarry Avenue", "4711 Library Avenue"),
        ("улицы", "Садовая улца, 471", "Садовая улица, 471"),
        ("phones", "303-55k5-0199", "303-555-0199"),
        ("phones", "3035550199", "303-555-0199"),
        ("zips", "2134", "02134"),
        ("prices", "$1,204.50", "1204.50"),
        ("prices", "19,99", "19.99"),
        ("preise", "19.99", "19,99"),
        ("iso", "25/12/2021", "2021-12-25"),
        ("iso", "Mar 4, 2022", "2022-03-04"),
        ("german", "2022-03-04", "04.03.2022"),
    ],
)
def test_a_value_is_mended_to_fit_its_column(bench, column, wrong, right):
    assert bench([wrong, *COLUMNS[column]]).suggest(0).suggestion == right


@pytest.mark.parametrize(
    ("column", "wrong"),
    [("phones", "303-555-019"), ("iso", "03/04/2022"), ("prices", ""), ("cities", "Quito")],
)
def test_a_guess_is_never_confident(bench, column, wrong):
    assert bench([wrong, *COLUMNS[column]]).suggest(0).confidence < CONFIDENT


def test_two_equally_near_values_share_the_confidence(bench):
    alone = bench(["grade ", *["grade A", "other"] * 100]).suggest(0).confidence
    shared = bench(["grade ", *["grade A", "grade B"] * 100]).suggest(0).confidence
    assert shared < 0.55 < CONFIDENT < alone


def test_peers_count_by_how_far_they_agree(bench):
    table = bench(COLUMNS["cities"])
    other = next(city for city in COLUMNS["cities"] if city != COLUMNS["cities"][0])
    united = table.suggest(0, peer_value=other, peer_share=1, peer_count=40)
    divided = table.suggest(0, peer_value=other, peer_share=0.3, peer_count=2)
    assert united.suggestion == other
    assert divided.confidence < united.confidence


def test_a_garbled_name_is_restored_where_its_peers_have_it_right(bench):
    table = bench(["JosÃ©", *FIRST * 30])
    found = table.suggest(0, peer_value="José", peer_share=1, peer_count=4)
    assert found.suggestion == "José"
    assert found.confidence >= CONFIDENT


def test_what_a_check_proposes_is_the_suggestion(bench):
    assert (
        bench(["250.10", *COLUMNS["prices"]]).suggest(0, proposed="731.25").suggestion == "731.25"
    )


def test_a_placeholder_is_emptied_where_cells_are_often_empty(bench):
    assert bench(["N/A"] * 40 + [""] * 100 + COLUMNS["prices"]).suggest(0).suggestion == ""


def test_a_word_is_mended_from_the_columns_other_values(bench):
    values = [f"Vestergade {number}, Aarhus" for number in range(0, 100, 2)]
    assert (
        bench(["Vestregade 47, Aarhus", *values]).suggest(0).suggestion == "Vestergade 47, Aarhus"
    )


@pytest.mark.parametrize(
    ("alike", "right"),
    [(["01/24/2022", "11/30/2021"], "2022-03-04"), (["24/01/2022", "30/11/2021"], "2022-04-03")],
)
def test_dates_miswritten_alike_settle_which_part_is_the_day(bench, alike, right):
    found = bench(["03/04/2022", *alike, *COLUMNS["iso"]]).suggest(0)
    assert found.suggestion == right
    assert found.confidence >= CONFIDENT


def test_dates_in_both_orders_settle_nothing(bench):
    alike = ["01/24/2022", "11/30/2021", "24/01/2022"]
    assert bench(["03/04/2022", *alike, *COLUMNS["iso"]]).suggest(0).confidence < CONFIDENT


def test_a_code_is_not_cut_in_new_places(bench):
    assert bench(["30355-50199", *COLUMNS["phones"]]).suggest(0).confidence < CONFIDENT


def test_a_long_column_is_mended_as_a_short_one_is(bench):
    found = bench(["25/12/2021", *COLUMNS["iso"] * 70]).suggest(0)
    assert found.suggestion == "2021-12-25"
    assert found.confidence >= CONFIDENT
