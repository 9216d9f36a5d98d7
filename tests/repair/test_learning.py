"""What the user's corrections teach."""

import pytest

CONFIDENT = 0.8


@pytest.mark.parametrize(
    ("old", "new", "other", "mended"),
    [
        ("12.0 oz", "12", "16.0 OZ.", "16"),
        ("12.0 oz", "12", "19.2 ounce", "19.2"),
        ("12,0 кг", "12", "19,2 кг", "19,2"),
        ("0.05%", "0.05", "0.055999999999999994%", "0.056"),
        ("14,128", "14128", "1,231,752", "1231752"),
        ("14.128", "14128", "1.231.752", "1231752"),
        ("1200.5", "1,200.50", "98765", "98,765.00"),
        ("3,5", "3.5", "12,25", "12.25"),
        ("1.5 km", "1500", "0.25 km", "250"),
        ("45%", "0.45", "7.5%", "0.075"),
        ("2134", "02134", "501", "00501"),
        ("ANN LEE", "Ann Lee", "BO O'NEIL JR", "Bo O'neil Jr"),
        ("ΑΘΗΝΑ", "αθηνα", "ΠΑΤΡΑ", "πατρα"),
        ("Lee, Ann", "Ann Lee", "Иванов, Пётр", "Пётр Иванов"),
        ("3/7/21", "2021-03-07", "11/5/19", "2019-11-05"),
        ("Jan 7, 2006", "2006-01-07", "September 23, 1999", "1999-09-23"),
        ("2006-01-07", "7 January 2006", "1999-09-03", "3 September 1999"),
        ("1 hr. 29 min.", "89", "2 hr. 5 min.", "125"),
        ("5551234567", "(555) 123-4567", "303.555.0199", "(303) 555-0199"),
        ("ID-0042", "0042", "ID-0777", "0777"),
        ("Oslo (old)", "Oslo", "San Jose (old)", "San Jose"),
        ("12 Main St", "12 Main Street", "7 Stone St", "7 Stone Street"),
        ("red_wine_glass", "red wine glass", "tea_cup", "tea cup"),
        ("N/A", "", "N/A", ""),
    ],
)
def test_one_correction_mends_its_like(bench, old, new, other, mended):
    found = bench([old, other], {0: new}).suggest(1)
    assert found.suggestion == mended
    assert found.confidence >= CONFIDENT


def test_a_correction_beats_the_commonest_form(bench):
    table = bench(["12.0 oz."] * 200 + ["12.0 oz"] * 5 + ["16.0 oz"], {205: "16"})
    assert table.suggest(200, peer_value="12.0 oz.", peer_share=1, peer_count=30).suggestion == "12"


def test_a_correction_on_one_unit_is_not_trusted_for_another(bench):
    assert bench(["12.0 oz", "0.5 l"], {0: "12"}).suggest(1).confidence < CONFIDENT
    assert bench(["1.5 km", "3 kg"], {0: "1500"}).suggest(1).confidence < CONFIDENT


def test_a_second_correction_settles_what_the_first_left_open(bench):
    values = ["04/04/2020", "25/12/2021", "03/07/2022"]
    assert bench(values, {0: "2020-04-04"}).suggest(2).confidence < CONFIDENT
    found = bench(values, {0: "2020-04-04", 1: "2021-12-25"}).suggest(2)
    assert found.suggestion == "2022-07-03"
    assert found.confidence >= CONFIDENT


def test_corrections_that_contradict_a_program_weaken_it(bench):
    values = ["10 kg", "20 kg", "30 kg", "40 kg"]
    assert bench(values, {0: "10", 1: "77", 2: "15"}).suggest(3).confidence < 0.5


def test_a_value_is_taken_from_another_cell_of_the_row(bench):
    towns = ["Grand Rapids MI", "Austin TX", "San Diego", *["Austin", "Detroit"] * 20]
    table = bench(["", "", "", *["TX", "MI"] * 20], {0: "MI"}, right=[3, 4], town=towns)
    assert table.suggest(1).suggestion == "TX"
    assert table.suggest(2).confidence < CONFIDENT


def test_blanks_become_a_constant_after_two_corrections(bench):
    values = ["", "", "", *map(str, range(1, 40))]
    assert bench(values, {0: "0"}).suggest(2).confidence < CONFIDENT
    found = bench(values, {0: "0", 1: "0"}).suggest(2)
    assert found.suggestion == "0"
    assert found.confidence >= CONFIDENT


def test_a_good_value_in_the_wrong_row_teaches_nothing(bench):
    table = bench(["Oslo", "Rome", "Bern", "Lima"] * 20, {0: "Rome"})
    assert table.suggest(4).confidence < 0.3
    assert table.suggest(4, peer_value="Lima", peer_share=1, peer_count=15).suggestion == "Lima"


def test_an_abbreviation_is_remembered(bench):
    table = bench(["USA", "USA", *["United States", "France"] * 20], {0: "United States"})
    found = table.suggest(1)
    assert found.suggestion == "United States"
    assert found.confidence >= CONFIDENT


def test_a_cell_with_two_taught_faults_loses_both(bench):
    values = ["Denver**", "Austin**", "Dnever", "Dnever**", *["Denver", "Austin"] * 50]
    assert bench(values, {0: "Denver", 1: "Austin", 2: "Denver"}).suggest(3).suggestion == "Denver"


def test_a_correction_does_not_make_an_impossible_date(bench):
    days = [f"{month}/{day}/2021" for month in range(1, 13) for day in (3, 14, 27)]
    values = ["3/7/2021", "5/9/2021", "2/8/2021", "4/6/2021", "4/25/2021", *days]
    table = bench(values, {0: "7/3/2021", 1: "9/5/2021", 2: "8/2/2021"})
    assert table.suggest(3).suggestion == "6/4/2021"
    assert table.suggest(4).suggestion != "25/4/2021"


def test_a_correction_cuts_off_only_what_resembles_the_part_that_the_user_cut(bench):
    values = ["Austin TX", "Ann Arbor MI", "Salem OR", "Twin Falls"]
    table = bench(values, {0: "Austin", 1: "Ann Arbor"})
    assert table.suggest(2).suggestion == "Salem"
    assert table.suggest(2).confidence >= CONFIDENT > table.suggest(3).confidence


def test_a_value_corrected_in_one_row_still_mends_its_typos(bench):
    table = bench(["Denver", "Denvr", *["Denver", "Austin"] * 50], {0: "Austin"})
    assert table.suggest(1).suggestion == "Denver"


@pytest.mark.parametrize(
    ("values", "new", "right", "faulty"),
    [
        (["12.0 oz", "16.0 OZ.", "19.2 ounce", "24", "0.5 l"], "12", [], [0, 1, 2]),
        (["12.0 oz", "16.0 oz", "19.2 oz"], "12", [1], []),
        (["Oslo**", "Rome**", "Bern"], "Oslo", [], [0, 1]),
        (["4275", "1200", "37"], "42.75", [], []),
        (["3/7/21", "4/9/21", "1/2/20"], "7/3/21", [], []),
        (["OSLO", "USA"], "Oslo", [], []),
        (["Main", "Broadway"], "Main St", [], []),
    ],
)
def test_only_a_plain_change_of_form_marks_other_cells_as_wrong(bench, values, new, right, faulty):
    table = bench(values, {0: new}, right)
    assert (table.repairer.taught_faults(table.cells)[:, 0] > 0.9).nonzero()[0].tolist() == faulty
