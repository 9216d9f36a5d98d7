import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

TOWNS = "id,city\n" + "".join(f"{100 + row},Denver\n" for row in range(60))


def report(name="out.json"):
    return json.loads(Path(name).read_bytes())


def flagged_columns():
    return {error["column"] for error in report()["errors"]}


def test_the_summary_says_how_the_table_was_read_and_what_is_wrong(cellsift, orders):
    status, out, err = cellsift("scan", "orders.csv", "-o", "out.json", "-o", "out.html")
    assert status == 0
    assert out.startswith("orders.csv: 400 rows, 15 columns; separator comma; header in row 1")
    assert f"{len(report()['errors'])} cells flagged" in out
    assert "Problems (8 of" in out
    assert "lost_leading_zeros: zip" in out
    assert "Wrote out.json.\nWrote out.html.\n" in err


def test_the_gate_fails_only_above_the_limit(cellsift, orders):
    status, out, _ = cellsift("scan", orders, "--fail-above", "0.1%", "-o", "out.json")
    assert (status, "Gate failed" in out) == (1, True)
    status, out, _ = cellsift("scan", orders, "--fail-above", report()["flagged_share"])
    assert (status, "Gate passed" in out) == (0, True)


def test_options_reach_the_reader_and_the_detector(cellsift, orders):
    tabs = orders.read_text(encoding="utf-8").replace(",", "\t")
    Path("tabs.txt").write_text(tabs, encoding="utf-16")
    reading = ["--encoding", "utf-16", "--separator", "tab"]
    choices = ["--ignore", "city", "--accept", "quantity=N/A", "--threshold", "0.4"]
    cellsift("scan", "tabs.txt", *reading, "-o", "out.json")
    assert {"city", "quantity"} <= flagged_columns()
    cellsift("scan", "tabs.txt", *reading, *choices, "-o", "out.json")
    assert "city" not in flagged_columns()
    assert "N/A" not in {error["value"] for error in report()["errors"]}
    assert report()["threshold"] == 0.4


def test_saved_labels_are_used_and_mentioned(cellsift, corrected):
    _, _, err = cellsift("scan", corrected, "-o", "out.json")
    assert "Using 1 labelled row" in err
    certain = [error for error in report()["errors"] if error["probability"] == 1]
    assert (0, "lost") in {(error["row"], error["suggestion"]) for error in certain}


def test_a_folder_gets_a_line_and_a_report_for_each_table(cellsift, corrected):
    Path("empty.csv").touch()
    Path("notes.pdf").touch()
    status, out, err = cellsift("scan", ".", "-o", "out.json", "--fail-above", "0.2%")
    clean, dirty, total = out.splitlines()
    assert status == 2
    assert clean.startswith("orders.clean.csv: 400 rows")
    assert dirty.endswith("gate failed")
    assert total == "2 tables scanned; 1 above the limit of 0.2%; 1 not scanned: empty.csv."
    assert "notes.pdf" in err
    assert report("out.orders.json")["labelled_rows"] == 1


def test_an_option_about_a_column_applies_to_the_tables_that_have_it(cellsift):
    Path("towns.csv").write_text(TOWNS + "160,Dnever\n")
    Path("sizes.csv").write_text("size\nsmall\nlarge\n")
    for option in (["--ignore", "city"], ["--accept", "city=Dnever"]):
        assert cellsift("scan", ".", "--fail-above", "0", *option).status == 0
    Path("r.toml").write_text('[options]\nignore = "city"')
    assert cellsift("scan", ".", "--fail-above", "0", "--rules", "r.toml").status == 0
    assert cellsift("scan", ".", "--fail-above", "0").status == 1
    status, _, err = cellsift("scan", ".", "--ignore", "town")
    assert (status, "No table has a column 'town'" in err) == (2, True)


def test_a_report_never_replaces_a_table_of_the_folder(refusal):
    Path("towns.csv").write_text(TOWNS)
    Path("out.towns.csv").write_text(TOWNS)
    assert "among the tables to scan" in refusal("scan", ".", "-o", "out.csv")


def test_tables_of_one_name_get_reports_of_their_own(cellsift):
    Path("may").mkdir()
    Path("towns.csv").write_text(TOWNS)
    shutil.copy("towns.csv", "may")
    assert cellsift("scan", "towns.csv", "may", "-o", "out.csv").status == 0
    assert sorted(map(str, Path().glob("out*"))) == ["out.towns-2.csv", "out.towns.csv"]


def test_terminal_escapes_stay_text(cellsift):
    Path("\x1b[2J.csv").write_text(TOWNS.replace("city", "\x1b[1mcity") + "160,\x1b]0;hi\x07,x\n")
    _, out, err = cellsift("scan", "\x1b[2J.csv")
    assert r"\x1b]0;hi\x07" in out
    assert "\x1b" not in out + err + cellsift("scan", ".", "\x1b[absent").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "absent.csv"),
        (["absent.csv", "-o", "absent/out.html"], "no folder absent"),
        (["absent.csv", "-o", "out.pdf"], ".html, .xlsx"),
        (["orders.csv", "-o", "./orders.csv"], "it is an input"),
        (["orders.csv", "--threshold", "50"], "from 0 to 1"),
        (["orders.csv", "--accept", "Denver"], "COLUMN=VALUE"),
        (["orders.csv", "--ignore", "town"], "town"),
        (["orders.csv", "--labels", "5"], "unrecognized"),
        (["orders.csv", "--labels-file", "absent.jsonl"], "no labels file"),
        (["orders.csv", "--labels-file", "orders.clean.csv"], "orders.clean.csv"),
        (["orders.csv", "--model", "orders.clean.csv"], "orders.clean.csv"),
    ],
)
def test_bad_input_gets_one_message(refusal, orders, arguments, cause):
    assert cause in refusal("scan", *arguments)


def test_a_link_to_the_input_is_the_input(refusal, orders):
    Path("link.csv").hardlink_to(orders)
    assert "it is an input" in refusal("scan", orders, "-o", "link.csv")


@pytest.mark.parametrize("url", ["nosuchdb://ana:s3c@r et@db/x", "nosuchdb://db/x?password=s3c"])
@pytest.mark.parametrize(
    "line",
    ["URL", "fit URL a.csv -o m", "scan a.csv --seed URL", "scan a.csv -o URL", "scan URL a.csv"],
)
def test_a_password_is_never_printed(cellsift, url, line):
    status, out, err = cellsift(*(url if word == "URL" else word for word in line.split()))
    assert status == 2
    assert "nosuchdb" in err
    assert "s3c" not in out + err
    assert "r et" not in out + err


def test_a_database_is_scanned_and_never_overwritten(cellsift, refusal):
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript("create table t (city); insert into t values ('Ely'), ('Rye');")
    assert "2 rows" in cellsift("scan", "sqlite:///shop.db", "--table", "t").out
    assert (
        "1 row," in cellsift("scan", "sqlite:///shop.db", "--query", "select * from t limit 1").out
    )
    assert "an input" in refusal("fit", "sqlite:///shop.db", "--table", "t", "-o", "shop.db")
