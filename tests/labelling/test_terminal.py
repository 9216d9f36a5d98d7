import io
import shlex

import polars as pl
import pytest

from cellsift.cli import main
from cellsift.storage.label_entries import Choice, ChoiceEntry
from cellsift.storage.labels_file import LabelsFile, default_labels_path


@pytest.fixture
def typing(monkeypatch, capsys):
    """Runs `cellsift label --terminal` on some typed lines, and gives what it printed."""

    def run(table, *lines, options=(), status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert main(["label", str(table), "--terminal", *map(str, options)]) == status
        return "".join(capsys.readouterr())

    return run


def entries(table):
    return LabelsFile(default_labels_path(table)).read().entries


def test_marks_and_corrections_are_saved_on_enter(typing, orders):
    shown = typing(orders, "o 2", "1 2, 3", "2", "city = New = York", "15=", "", "s", "u", "q")
    label, skip, undone = entries(orders)
    assert label.source_row == 2
    assert label.label.wrong == {"order_id", "customer_id", "city", "status"}
    assert label.label.corrections == {"city": "New = York", "status": ""}
    assert (skip.skipped, undone.skipped, undone.key) == (True, False, skip.key)
    assert "1 labelled row in" in shown
    assert "Using 1 labelled row from" in typing(orders)


def test_a_suspect_is_wrong_only_once_the_user_says_so(typing, orders, session):
    session.wait_for_findings(60)
    finding = next(one for one in session.findings().findings if one["suggestion"])
    opening, column = f"o {finding['source_row']}", finding["column"]
    shown = typing(orders, opening, f"? {column}", "", opening, f"a {column}", "", "n")
    untouched = entries(orders)[0]
    assert not untouched.label.wrong
    assert "Common values" in shown
    typing(orders, opening, "clear", f"a {column}", f"wrong {column}")
    assert entries(orders)[-1].label.corrections == {column: finding["suggestion"]}
    assert not entries(orders)[-1].label.right


def test_findings_and_choices(typing, orders):
    lines = ["f", "more", "smells", "o 2", "accept city", "ignore 11", "labels", "remove 2"]
    shown = typing(orders, *lines)
    assert "1 to 20 of" in shown
    assert "21 to " in shown
    assert "choice 2: ignore tags" in shown
    assert entries(orders) == (
        ChoiceEntry(Choice("city", "Chicago")),
        ChoiceEntry(Choice("tags")),
        ChoiceEntry(Choice("tags"), active=False),
    )


def test_mistakes_are_explained_and_save_nothing(typing, orders):
    shown = typing(
        orders, "n", "99", "dance", "o 1", "o x", "ignore no", "f no", "remove 1", "u", "1"
    )
    for message in (
        "'99' is neither",
        "Rows run from 2 to 401",
        "called 'no'",
        "no choice '1'",
        "nothing to undo",
        "were not saved",
    ):
        assert message in shown
    assert not default_labels_path(orders).exists()


def test_escapes_stay_text(typing, hostile):
    shown = typing(
        hostile,
        "p",
        "preview",
        "n",
        "? 4",
        "? 2",
        "4=\x1b[1m",
        "",
        "f",
        "accept 4",
        "labels",
        "smells",
    )
    assert "\\x1b[2Jwipe" in shown
    assert not set(shown) & set("\x1b\x07\x9b")


def test_a_row_with_too_many_fields_says_so(typing, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("a,b\n1,x\n2,y\n3,z,z\n4,x\n")
    assert "has 3 fields" in typing(table, "o 4", "right row")
    assert entries(table)[0].label.structure is False


def test_running_out_of_rows(typing, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("a,b\n1,x\n2,y\n")
    shown = typing(table, "n", "", "s", "")
    assert "Every row is labelled or skipped" in shown
    assert "No row is open" in shown


def test_the_commands_it_suggests_run_and_use_the_labels(typing, orders, tmp_path, capsys):
    options = ["--labels-file", tmp_path / "my labels.jsonl", "--accept", "city=New York"]
    shown = typing(orders, "n", "", options=options)
    commands = [line for line in shown.splitlines() if line.startswith("  cellsift ")]
    assert len(commands) == 3
    for command in commands:
        assert main(shlex.split(command)[1:]) == 0
        assert "Using 1 labelled row" in capsys.readouterr().err


def test_a_labels_file_that_cannot_be_used_stops_it_before_any_work(typing, orders, tmp_path):
    before = orders.read_bytes()
    for path, message in [
        (orders, "it is an input"),
        (tmp_path / "orders.clean.csv", "not a cellsift labels file"),
        (tmp_path / "missing" / "l.jsonl", "there is no folder"),
    ]:
        assert message in typing(orders, "", options=["--labels-file", path], status=2)
    assert orders.read_bytes() == before
    assert "standard input" in typing("-", status=2)


def test_problems_are_decided_amended_and_previewed(typing, shops, shop, problem_at):
    spaces, typo = problem_at(shop, 10, "city"), problem_at(shop, 60, "product")
    lines = [f"p {spaces}", "? 1", "x 12", "2", "a", f"p {typo}", "=Pad", "a", "u", "keep 2", "a"]
    shown = typing(shops, *lines, "p", "preview", f"p {spaces}", "d")
    assert shown.lstrip().removeprefix("Working out the findings...").lstrip()[:10] == "Problem 1:"
    for part in (
        "'Seattle '  -> 'Seattle'  3 rows",
        "leaving out 3",
        "Type reopen",
        "decisions in",
    ):
        assert part in shown
    repaired = pl.read_csv(shop.repaired().copy_bytes())
    assert repaired["city"][[10, 20, 30]].to_list() == ["Seattle ", "Denver ", "Seattle"]
    assert set(repaired["product"]) == {"Notebok", "Stapler", "Envelope"}


def test_edits_that_were_not_decided_are_not_lost_in_silence(typing, shops):
    shown = typing(shops, "=x", "x 1", "keep 9", "o 2", "1", "o 3", "o 2")
    for part in ("no cell in row '1'", "no spelling '9'", "row 2, 1 wrong> \n"):
        assert part in shown
    assert "Your edits to problem 1 were not saved.\nThe marks on row 2 were not saved." in shown
