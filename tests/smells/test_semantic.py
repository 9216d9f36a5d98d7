import random

import pytest
from faker import Faker

ROWS = 60


def faked(provider, locale="en_US"):
    faker = Faker(locale)
    faker.seed_instance(7)
    return [str(getattr(faker, provider)()) for _ in range(ROWS)]


def drawn(make, seed=0):
    rng = random.Random(seed)
    return [str(make(rng)) for _ in range(ROWS)]


def one_of(*values):
    return drawn(lambda rng: rng.choice(values), seed=len(values))


def between(low, high):
    return drawn(lambda rng: rng.randint(low, high), seed=high)


FILLER = {"id": [str(n) for n in range(1, ROWS + 1)], "status": one_of("open", "closed", "held")}
DATE_PARTS = {"year": between(2015, 2023), "month": between(1, 12), "day": between(1, 28)}
NAME = {"first_name": faked("first_name"), "last_name": faked("last_name")}
POSITION = {
    "lat": drawn(lambda rng: round(rng.uniform(47, 49), 5)),
    "lng": drawn(lambda rng: round(rng.uniform(-123, -121), 5), seed=1),
}
TAGS = drawn(
    lambda rng: "; ".join(rng.sample(["red", "new", "sale", "eco", "gift"], rng.randint(1, 3)))
)


def groups(smells_of, table):
    return sorted(sorted(smell["columns"]) for smell in smells_of(table, "split_value"))


@pytest.mark.parametrize(
    ("parts", "whole"),
    [
        (DATE_PARTS, "date"),
        ({"year": between(2015, 2023), "week": between(1, 52)}, "date"),
        ({"visit_date": faked("date"), "visit_time": faked("time")}, "timestamp"),
        (NAME, "name"),
        ({"Фамилия": faked("last_name", "ru_RU"), "Имя": faked("first_name", "ru_RU")}, "name"),
        ({"c1": faked("first_name"), "c2": faked("last_name")}, "name"),
        (
            {"street": faked("street_address"), "city": faked("city"), "zip": faked("zipcode")},
            "address",
        ),
        ({"PLZ": faked("postcode", "de_DE"), "Ort": faked("city", "de_DE")}, "address"),
        (POSITION, "position"),
        ({"price": between(5, 900), "currency": one_of("USD", "EUR", "GBP")}, "money"),
        ({"dose": between(5, 500), "dose_unit": one_of("mg", "g", "ml")}, "measurement"),
        (
            {"area_code": between(201, 989), "phone": [f"555-{n}" for n in between(1000, 9999)]},
            "phone",
        ),
        ({"file_name": faked("word"), "extension": one_of("pdf", "png", "csv")}, "file name"),
        ({"part_prefix": one_of("AB", "XK", "TR"), "part_number": between(1000, 9999)}, "code"),
    ],
)
def test_a_split_group_is_found_and_its_whole_named(smells_of, parts, whole):
    [smell] = smells_of(FILLER | parts, "split_value")
    assert smell["columns"] == list(parts)
    assert whole in smell["reason"].partition("are parts of")[2]
    assert smell["count"] == ROWS


@pytest.mark.parametrize(
    "columns",
    [
        {"year": between(1990, 2020), "floors": between(1, 12), "age": between(1, 31)},
        {"start_date": faked("date"), "end_date": faked("date", "en_GB")[::-1]},
        {"name": [f"{last}, {first}" for first, last in zip(*NAME.values(), strict=True)]},
        {"revenue": [f"{int(n):,}" for n in between(1000, 9_000_000)]},
        {"Preis": [f"{n},50" for n in between(1, 900)]},
        {"address": [address.replace("\n", ", ") for address in faked("address")]},
        {"notes": [f"We called on day {n}, but the shop was closed." for n in between(1, 300)]},
        {"race": one_of("White", "Black", "Asian/Pacific Islander", "Hispanic/Latino", "Other")},
        {"height": POSITION["lat"], "weight": drawn(lambda rng: round(rng.uniform(50, 99), 4))},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_look_alikes_are_left_alone(smells_of, columns):
    kinds = {smell["kind"] for smell in smells_of(FILLER | columns)}
    assert not kinds & {"split_value", "multiple_value"}


def test_two_groups_of_one_kind_are_told_apart_in_any_order(smells_of):
    table = (
        {
            f"{use}_{part}": faked(provider)[::step]
            for part, provider in (
                ("street", "street_address"),
                ("city", "city"),
                ("zip", "zipcode"),
            )
            for use, step in (("billing", 1), ("shipping", -1))
        }
        | FILLER
        | NAME
    )
    expected = [
        ["billing_city", "billing_street", "billing_zip"],
        ["first_name", "last_name"],
        ["shipping_city", "shipping_street", "shipping_zip"],
    ]
    for seed in range(5):
        order = random.Random(seed).sample(list(table), len(table))
        assert groups(smells_of, {name: table[name] for name in order}) == expected


def test_parts_far_apart_in_a_wide_table(smells_of):
    wide = {f"count_{n}": between(0, 100 + n) for n in range(200)}
    table = {"lat": POSITION["lat"], **wide, "lng": POSITION["lng"]}
    assert groups(smells_of, table) == [["lat", "lng"]]


def test_the_style_of_headers_changes_nothing(smells_of):
    table = FILLER | NAME | {"product_tags": TAGS}
    styles = (str, str.upper, lambda h: h.replace("_", " "), lambda h: h.title().replace("_", ""))
    results = [
        [(s["kind"], s["probability"]) for s in smells_of({style(h): v for h, v in table.items()})]
        for style in styles
    ]
    assert len(results[0]) == 2
    assert all(result == results[0] for result in results)


def test_it_says_when_another_column_holds_the_whole(smells_of):
    dates = [f"{m}/{d}/{y}" for y, m, d in zip(*DATE_PARTS.values(), strict=True)]
    [held] = smells_of(DATE_PARTS | {"sold": dates}, "split_value")
    assert "'sold' already holds the whole" in held["reason"]
    [other] = smells_of(DATE_PARTS | {"sold": dates[::-1]}, "split_value")
    assert "already" not in other["reason"]


def test_a_composite_code_is_found_by_its_values_alone(smells_of):
    pieces = {"q": between(100, 999), "p": one_of("AX", "BY", "CZ")}
    keys = [f"{p}/{q}" for q, p in zip(*pieces.values(), strict=True)]
    [smell] = smells_of(pieces | {"r": keys}, "split_value")
    assert sorted(smell["columns"]) == ["p", "q"]
    assert "'r' already holds the whole" in smell["reason"]


def test_a_key_with_other_columns_attached_is_not_a_composite_code(smells_of):
    pieces = {"q": [str(100 + row) for row in range(ROWS)], "p": between(10, 19)}
    keys = [f"{q}-{p}" for q, p in zip(*pieces.values(), strict=True)]
    assert smells_of(pieces | {"r": keys}, "split_value") == []


def test_a_unit_finds_its_number_across_other_columns(smells_of):
    amounts = drawn(lambda rng: round(rng.lognormvariate(2, 1), 2))
    table = {"units": one_of("ppb", "mg/L", "ppm"), **FILLER, "site": faked("company")}
    assert groups(smells_of, table | {"result": amounts}) == [["result", "units"]]


def test_a_list_is_told_from_merged_facts(smells_of):
    merged = [f"{name} | {age}" for name, age in zip(faked("name"), between(18, 90), strict=True)]
    found = smells_of(FILLER | {"tags": TAGS, "customer": merged}, "multiple_value")
    by_column = {smell["columns"][0]: smell for smell in found}
    assert set(by_column) == {"tags", "customer"}
    assert "a list of like items, separated by ';'" in by_column["tags"]["reason"]
    assert by_column["tags"]["count"] == sum(";" in cell for cell in TAGS)
    assert "several facts, separated by '|'" in by_column["customer"]["reason"]


def test_coordinates_come_after_real_trouble(smells_of):
    found = smells_of(POSITION | NAME | {"unused": [""] * ROWS, "n": ["#REF!", "4"] * (ROWS // 2)})
    assert [smell["columns"] for smell in found] == [["n"], list(NAME), ["unused"], list(POSITION)]


def test_a_given_model_decides_in_place_of_the_default(smells_of, monkeypatch):
    def judge_columns(cells, model_dir):
        flagged = {"split_value": {*NAME, "id"}, "multiple_value": {"status"}}
        return {
            kind: {name: 0.75 if name in names else 0.1 for name in cells.columns}
            for kind, names in flagged.items()
        }

    monkeypatch.setattr("cellsift.smells.bert.detection.judge_columns", judge_columns)
    found = smells_of(FILLER | NAME | POSITION | {"tags": TAGS}, model="folder")
    assert [(smell["kind"], smell["columns"], smell["probability"]) for smell in found] == [
        ("multiple_value", ["status"], 0.75),
        ("split_value", list(NAME), 0.75),
        ("split_value", ["id"], 0.75),
    ]
