"""What `fix` applies unasked, even if the detector were to flag every cell."""

from datetime import date, timedelta
from random import Random

import pytest

rng = Random(0)
DAYS = [date(2021, 1, 1) + timedelta(rng.randrange(900)) for _ in range(300)]
COLUMNS = {
    "cities": ["Denver", "Austin", "Boston", "Portland", "Pittsburgh"] * 60,
    "statuses": ["delivered", "returned", "cancelled"] * 100,
    "surnames": ["Anderson", "Phillips", "Green", "Meier", "Kowalski", "Schmidt"] * 50,
    "terms": ["nitrate", "hyperkalemia", "febrile", "abduction", "Hepatitis B", "Type II"] * 50,
    "countries": ["Austria", "Iraq", "Zambia", "Niger"] * 75,
    "ratings": ["AAA", "BBB", "AA", "A"] * 75,
    "units": ["mW", "MPa", "Mbps", "mg", "mmol"] * 60,
    "doses": ["25 mg", "50 mg", "100 mg"] * 100,
    "prices": [f"{rng.uniform(5, 3000):.2f}" for _ in DAYS],
    "dollars": [f"${rng.uniform(5, 900):.2f}" for _ in DAYS],
    "counts": [str(rng.randrange(40)) for _ in DAYS],
    "ratios": [f"{rng.uniform(0.5, 3):.3f}" for _ in DAYS],
    "zips": ["02134", "02903", "60608", "80202", "55401"] * 60,
    "skus": [f"AB-{1000 + at % 30}" for at in range(300)],
    "phones": [f"(303) {rng.randrange(200, 999)}-{rng.randrange(1000, 9999)}" for _ in DAYS],
    "iso": [day.isoformat() for day in DAYS],
    "short": [f"{day.month}/{day.day}/{day:%y}" for day in DAYS],
    "firsts": [f"{day:%m}/01/{day.year}" for day in DAYS],
    "zoned": [f"{day}T10:00:00-05:30" for day in DAYS],
    "zones": ["-05:30", "-08:00", "-03:00"] * 100,
    "services": ["Shop.Compute", "Shop.Storage"] * 150,
    "regions": ["EU", "LATAM", "APAC"] * 100,
}


def peers(text):
    return {"peer_value": text, "peer_share": 1, "peer_count": 20}


@pytest.mark.parametrize(
    ("column", "old", "new", "rewrite"),
    [
        ("cities", "Denver ", "Denver", "trim spaces"),
        ("cities", "Den\u200bver", "Denver", "tidy spaces"),
        ("cities", "DENVER", "Denver", "match the column's capitals"),
        ("statuses", " Returned", "returned", "write in lower case"),
        ("surnames", "MÃ¼ller", "Müller", "restore misread characters"),
        ("prices", "1,204.50", "1204.50", "drop the thousands separators"),
        ("prices", "19,99", "19.99", "write a decimal point"),
        ("prices", "(45.00)", "-45.00", "write negative numbers as -1"),
        ("dollars", "12.50 $", "$12.50", "write amounts as $1"),
        ("doses", "50mg", "50 mg", "write amounts as 1 mg"),
        ("counts", "12.0", "12", "drop trailing zeros"),
        ("zips", "2903", "02903", "pad with zeros to 5 digits"),
        ("phones", "303.555.0199", "(303) 555-0199", "lay out as (999) 999-9999"),
        ("iso", "25/12/2021", "2021-12-25", "write dates as YYYY-MM-DD"),
        ("iso", "4. März 2022", "2022-03-04", "write dates as YYYY-MM-DD"),
        ("iso", "2022-03-04 00:00:00", "2022-03-04", "write dates as YYYY-MM-DD"),
        ("short", "2022-03-04", "3/4/22", "write dates as MM/DD/YY"),
    ],
)
def test_a_change_that_keeps_the_meaning_is_applied(bench, column, old, new, rewrite):
    found = bench([old, *COLUMNS[column]]).suggest(0, proposed=new)
    assert (found.suggestion, found.safe, found.rewrite) == (new, True, rewrite)


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        *(("cities", old, "Denver") for old in ("", "N/A", "Austin", "Denver 2", "Denver?")),
        ("cities", "Tustin", "Austin"),
        ("countries", "Iran", "Iraq"),
        ("countries", "Australia", "Austria"),
        ("terms", "Hepatitis C", "Hepatitis B"),
        ("terms", "Type III", "Type II"),
        ("terms", "hypokalemia", "hyperkalemia"),
        ("ratings", "BBB-", "BBB"),
        ("ratings", "Aaa", "AAA"),
        *(("units", *pair) for pair in (("MW", "mW"), ("mPa", "MPa"), ("MBps", "Mbps"))),
        *(("doses", old, "25 mg") for old in ("2.5 mg", "25 mcg", "25 Mg", "25", "<25 mg")),
        *(("dollars", old, "$12.50") for old in ("($12.50)", "€12.50", "$12.50 CR", "12.50")),
        *(
            ("prices", old, "4.00")
            for old in ("−4.00", "4.00-", "$4.00", "4.001", "4.00k", "~4.00")
        ),
        ("doses", "25.0 mg", "25 mg"),
        ("ratios", "1.1", "1.100"),
        ("counts", "(3)", "-3"),
        ("cities", "Denver\tAustin", "Denver Austin"),
        ("short", "2022-03-14T02:23:34Z", "3/14/22T02:23:34Z"),
        ("cities", "Via Roma 48\xad86", "Via Roma 4886"),
        ("cities", "https://a.example/citta\u0300.pdf", "https://a.example/citt\xe0.pdf"),
        ("counts", "1,2", "1.2"),
        ("counts", "100,200", "100200"),
        ("units", "Mg", "mg"),
        ("cities", "ໜ້າ\u200bຕໍ່", "ໜ້າຕໍ່"),
        ("cities", "ParaÃ•Â±aque", "ParaÕ±aque"),
        ("cities", "Agata LÇª Battiati", "Agata LǪ Battiati"),
        ("services", "shop.compute", "Shop.Compute"),
        ("counts", "007", "7"),
        ("counts", "1.2E+11", "120000000000"),
        ("counts", "NA", ""),
        ("ratios", "1,250", "1250"),
        ("zips", "6068", "06068"),
        ("zips", "6068", "60608"),
        ("skus", "ab-1001", "AB-1001"),
        ("skus", "AB-10O1", "AB-1001"),
        ("phones", "01 23 45 67 89", "(012) 345-6789"),
        ("iso", "03/04/2022", "2022-03-04"),
        ("iso", "21-03-22", "2022-03-21"),
        ("iso", "12/27/42", "2042-12-27"),
        ("iso", "2022-03", "2022-03-01"),
        ("iso", "2022-03-04 17:30", "2022-03-04"),
        ("short", "1899-12-30", "12/30/99"),
        ("short", "25/3/22", "3/25/22"),
        ("firsts", "2022-03-04", "03/04/2022"),
        ("zoned", "2022-03-04T10:00:00+05:30", "2022-03-04T10:00:00-05:30"),
    ],
)
def test_a_change_that_may_alter_the_meaning_waits_whoever_proposes_it(bench, column, old, new):
    found = bench([old, *COLUMNS[column]]).suggest(0, proposed=new, **peers(new))
    assert (found.suggestion, found.safe) == (new, False)


@pytest.mark.parametrize(
    ("column", "old", "nonsense"),
    [
        ("dollars", "($559.92)", "$559.92"),
        ("dollars", "€12.50", "$12.50"),
        ("prices", "-559.92", "559.92"),
        ("counts", "<5", "5"),
        ("counts", "12k", "12"),
        ("doses", "50 mcg", "50 mg"),
        ("doses", "2.5 mg", "25 mg"),
        ("ratings", "BBB-", "BBB"),
        ("zones", "+05:30", "-05:30"),
        ("short", "1899-12-30", "12/30/99"),
    ],
)
def test_no_suggestion_loses_what_qualifies_a_value(bench, column, old, nonsense):
    assert bench([old, *COLUMNS[column]]).suggest(0).suggestion != nonsense
    if column != "short":
        assert bench([old, *COLUMNS[column]]).suggest(0, neighbour=nonsense).suggestion != nonsense


def test_a_birth_is_not_put_in_the_future(bench):
    births = [f"{year}-03-14" for year in range(1935, 2005)]
    assert bench(["12/27/42", *births]).fix(0) == "1942-12-27"
    taught = bench(["12/27/42", "5/30/71", *births], {1: "1971-05-30"})
    assert taught.fix(0) == "1942-12-27"


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("surnames", "Kowalsky", "Kowalski"),
        ("surnames", "Phillipps", "Phillips"),
        ("surnames", "Andersonn", "Anderson"),
        ("cities", "Portlant", "Portland"),
    ],
)
def test_a_name_beside_a_frequent_one_needs_its_key_as_well(bench, column, old, new):
    table = bench([old, *COLUMNS[column]])
    assert table.fix(0, proposed=new) is None
    assert table.fix(0, proposed=new, peer_value=new, peer_share=1, peer_count=1) is None
    if old != "Kowalsky":
        assert table.fix(0, proposed=new, **peers(new)) == new


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [("statuses", "delivred", "delivered"), ("cities", "Portlnad", "Portland")],
)
def test_the_word_lists_are_a_witness_to_a_slip_of_the_finger(bench, column, old, new):
    assert bench([old, *COLUMNS[column]]).fix(0) == new
    assert bench([old, new, *COLUMNS["countries"]]).fix(0, proposed=new) is None
    assert bench([old] * 30 + COLUMNS[column]).fix(0, proposed=new) is None


def test_a_word_that_is_often_mistyped_has_its_other_slips_mended(bench):
    slips = ["Portlant", "Pqrtland", "Portlaznd", "Porxland"]
    assert bench(slips + COLUMNS["cities"]).fix(0) == "Portland"
    streets = [f"{number} Harbour School" for number in range(40)]
    odd = ["50 Habrour School", "51 Harbour ISchool", "Scxhool", "Schqool", "Schoozl"]
    table = bench(odd + streets)
    assert table.fix(0, proposed="50 Harbour School") == "50 Harbour School"
    assert table.fix(1, proposed="51 Harbour School") is None


def test_one_languages_word_is_no_slip_for_anothers(bench):
    others = ["syyskuu", "rugsėjis", "Meitheamh", "irailak", "kwakwakwa", "Mfumfu", "Septemba"] * 4
    alike = ["Szeptember", "Septembar", "Setember", "Septembe", "Sektember"]
    table = bench([*alike, *others, *["September"] * 40])
    assert [table.fix(row, proposed="September") for row in range(5)] == [None] * 5


def test_a_letter_among_digits_is_dropped_only_where_such_letters_are_noise(bench):
    codes = [str(number) for number in range(1000, 9000, 31)]
    noise = ["12q34", "w2345", "3j456", "456z7", "56p78", "6789b"]
    table = bench(noise + codes)
    assert [table.fix(0, proposed="1234"), table.fix(5, proposed="6789")] == ["1234", None]
    prefixed = [f"{letter}2345" for letter in "abcdefg"]
    assert bench(prefixed + codes).fix(0, proposed="2345") is None


def test_the_rest_of_the_row_can_contradict_a_slip(bench):
    states = ["CO", "TX", "MA", "OR", "PA"] * 60
    slips = ["Portlnad", "Protland", "Porltand"]
    table = bench(slips + COLUMNS["cities"], state=["OR", "", "KS", *states])
    assert [table.fix(row) for row in range(3)] == ["Portland", "Portland", None]
    assert table.fix(0, proposed="Portland", **peers("Boston")) is None


def test_a_value_that_the_user_called_right_is_not_changed_elsewhere(bench):
    assert bench(["DENVER", "DENVER", *COLUMNS["cities"]], right=[0]).fix(1) is None


@pytest.mark.parametrize(
    ("column", "old", "new", "other", "mended"),
    [
        ("counts", "12.0 oz", "12", "24.0 oz", "24"),
        ("prices", "$19.99", "19.99", "$3.10", "3.10"),
        ("prices", "$19.99", "19.99", "-$3.10", "-3.10"),
        ("ratios", "45%", "0.45", "0%", "0"),
        ("ratios", "1.5 km", "1500", "0.25 km", "250"),
        ("iso", "25/12/2021", "2021-12-25", "03/04/2022", "2022-04-03"),
        ("cities", "Denver**", "Denver", "Salem**", "Salem"),
        ("cities", "Main St", "Main Street", "St Paul St", "St Paul Street"),
        ("cities", "12 Main St", "12 Main Street", "7 Oak St", "7 Oak Street"),
        ("countries", "USA", "United States", "USA", "United States"),
        ("statuses", "dellivred", "delivered", "dellivred", "delivered"),
        ("counts", "N/A", "", "N/A", ""),
        ("phones", "3035550100", "(303) 555-0100", "3035550199", "(303) 555-0199"),
    ],
)
def test_a_change_of_form_is_taught(bench, column, old, new, other, mended):
    table = bench([old, other, *COLUMNS[column]], {0: new})
    assert table.fix(1) == mended
    assert old in table.suggest(1).basis
    assert table.repairer.taught_faults(table.cells)[:, 0].nonzero()[0].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("column", "old", "new", "others"),
    [
        ("statuses", "delivered", "returned", ["delivered"]),
        ("statuses", "delivered", "", ["delivered"]),
        ("statuses", "", "returned", [""]),
        ("countries", "Iran", "Iraq", ["Iran"]),
        ("countries", "Iran", "Ireland", ["Iran"]),
        ("surnames", "Ann", "Annette", ["Ann"]),
        ("surnames", "Macdonald", "MacDonald", ["Macdonald"]),
        ("surnames", "Andersen", "Anderson", ["Andersen"]),
        ("terms", "Type I", "Type II", ["Type I"]),
        ("ratings", "BBB-", "BBB", ["BBB-", "AA-"]),
        ("ratings", "A*", "A", ["A*"]),
        ("regions", "NA", "", ["NA"]),
        ("prices", "-42.10", "42.10", ["-42.10", "-87.84"]),
        ("prices", "4275.00", "42.75", ["1200.00"]),
        ("prices", "19.00", "19", ["56.25"]),
        ("prices", "19.99", "20", ["56.25"]),
        ("counts", "<5", "5", ["<5", "<10"]),
        ("counts", "12.0 oz", "12", ["0.5 l", "<1 oz"]),
        ("doses", "50 mcg", "50 mg", ["50 mcg", "25 mcg"]),
        ("dollars", "€12.50", "$12.50", ["€12.50", "€3.00"]),
        ("dollars", "($12.50)", "$12.50", ["($3.00)"]),
        ("cities", "New York City", "New York", ["San Luis Obispo", "Kansas City"]),
        ("short", "3/7/21", "7/3/21", ["4/9/21", "3/7/21"]),
        ("iso", "04/04/2022", "2022-04-04", ["03/07/2022"]),
        ("skus", "AB-1001", "AB-1002", ["AB-1001"]),
    ],
)
def test_a_fact_about_one_row_stays_in_that_row(bench, column, old, new, others):
    table = bench([old, *others, *COLUMNS[column]], {0: new})
    rows = range(1, len(others) + 1)
    assert [table.fix(row) for row in rows] == [None] * len(others)
    assert not table.repairer.taught_faults(table.cells)[rows, 0].any()


def test_a_name_in_running_text_is_not_respelt_unasked(bench):
    story = "{} played for many years in the northern league, and later {} the youth team there."
    stories = [story.format("Patrick", f"trained {at} of") for at in range(40)]
    table = bench([story.format("Partick", "trained"), story.format("He", "tarined"), *stories])
    found = [
        table.repairer.suggest(table.suspects([row], proposed=text), table.cells)["safe"].item()
        for row, text in enumerate(story.format(who, "trained") for who in ("Patrick", "He"))
    ]
    assert found == [False, True]
