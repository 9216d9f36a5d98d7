"""Deciding on problems, and the repaired copy, through a session."""

import gzip
import io
import zipfile

import openpyxl
import polars as pl
import pytest

from cellsift import Detector
from cellsift.cli import main
from cellsift.labelling.history import ConflictError
from cellsift.labelling.problem_views import Amendments
from cellsift.labelling.session import Session
from cellsift.storage.labels_file import LabelsFile


def decide(session, problem, approved=True, **amendments):
    stamp = session.problem(problem).stamp
    return session.decide(problem, stamp, approved, Amendments(**amendments))


def cities(session):
    return pl.read_csv(session.repaired().copy_bytes())["city"][[10, 20, 30, 40, 50]].to_list()


def test_the_narrowest_amendment_wins(shop, problem_at):
    problem = problem_at(shop, 10, "city")
    changes = [(one["value"], one["cells"], one["row"]) for one in shop.problem(problem).changes]
    assert changes == [("Seattle ", 3, 10), ("Denver ", 2, 20)]
    repairs = {"repair": "all", "change_repairs": {10: "change"}, "cell_repairs": {30: "cell"}}
    decide(shop, problem, **repairs, cells_left_out=[40])
    assert cities(shop) == ["change", "all", "cell", "Denver ", "change"]
    shop.undo()
    decide(shop, problem, changes_left_out=[10])
    assert cities(shop) == ["Seattle ", "Denver", "Seattle ", "Denver", "Seattle "]


def test_a_dismissed_problem_can_be_read_and_reopened_after_a_restart(
    shop, shops, open_session, problem_at
):
    problem = problem_at(shop, 10, "city")
    decide(shop, problem, approved=False)
    resumed = open_session(shops)
    view = resumed.problem(problem)
    assert (view.state, view.cells, view.changes[0]["suggestion"]) == ("dismissed", 5, None)
    assert cities(resumed)[0] == "Seattle "
    resumed.reopen(problem)
    assert shop.problem(problem).state == "open"


def test_a_problem_that_changed_since_it_was_shown_is_not_decided(shop, problem_at, entries):
    problem, other = problem_at(shop, 10, "city"), shop.another_window()
    stamp = shop.problem(problem).stamp
    decide(other, problem, approved=False)
    with pytest.raises(ConflictError, match="changed since"):
        shop.decide(problem, stamp, True)
    other.undo()
    other.label_cell(10, "city", wrong=False)
    other.wait_for_findings(60)
    with pytest.raises(ConflictError, match="changed since"):
        shop.decide(problem, stamp, True)
    assert len(entries(shop)) == 3


def test_a_decision_judges_nothing_again(shop, problem_at):
    problem = problem_at(shop, 70, "state")
    before = shop.status()
    decide(shop, problem, repair="WA")
    after = shop.status()
    assert (after.revision, after.updating, after.decided) == (before.revision, False, 1)
    assert after.counts.unjudged == before.counts.unjudged - 1


def test_the_preview_and_the_files_are_those_of_fix(shop, shops, problem_at, tmp_path):
    decide(shop, problem_at(shop, 10, "city"), cells_left_out=[10])
    shop.label_cell(3, "product", wrong=True, correction="=Pen")
    repaired = shop.repaired()
    assert main(["fix", str(shops), "-o", str(tmp_path / repaired.copy_name)]) == 0
    assert repaired.copy_bytes() == (tmp_path / "shops.fixed.csv").read_bytes()
    assert repaired.changes_bytes() == (tmp_path / repaired.changes_name).read_bytes()

    preview, made = repaired.preview(), pl.read_csv(repaired.changes_bytes())
    listed = [one for each in preview.changed for one in repaired.changes(each["problem"], 0)]
    assert sorted((one["row"], one["column"]) for one in listed) == made["row", "column"].rows()
    left = sum(each["cells"] for each in preview.unrepaired)
    assert left == shop.status().counts.flagged - made.height > 0


def test_a_workbook_keeps_its_formulas_and_the_preview_says_so(open_session, shops, tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "shops.xlsx") as book:
        sheet = book.add_worksheet()
        for at, line in enumerate(shops.read_text().splitlines()):
            sheet.write_row(at, 0, line.split(","))
        sheet.write_formula("B2", '="Denver"', None, "Denver")
    session = open_session(tmp_path / "shops.xlsx")
    session.label_cell(0, "city", wrong=True, correction="Ely")
    repaired = session.repaired()
    preview = repaired.preview()
    assert "Formulas" in preview.notes[0]
    assert "Ely" in [one["suggestion"] for each in preview.unrepaired for one in each["examples"]]
    assert b"Ely" not in repaired.changes_bytes()
    assert openpyxl.load_workbook(io.BytesIO(repaired.copy_bytes())).active["B2"].value[0] == "="


def test_a_packed_table_gives_a_packed_copy(open_session, shops, tmp_path):
    (tmp_path / "s.csv.gz").write_bytes(gzip.compress(shops.read_bytes()))
    repaired = open_session(tmp_path / "s.csv.gz").repaired()
    assert repaired.copy_name == "s.fixed.csv.gz"
    assert gzip.decompress(repaired.copy_bytes()).startswith(b"shop,city")


def test_a_parquet_folder_comes_zipped_less_what_its_types_refuse(shops, tmp_path):
    (folder := tmp_path / "parts").mkdir()
    pl.read_csv(shops).with_row_index("number").write_parquet(folder / "one.parquet")
    with Session(Detector().fit(folder), LabelsFile(tmp_path / "l.jsonl")) as session:
        session.label(0, corrections={"number": "none", "city": "Ely"})
        repaired = session.repaired()
    assert "1 change could not be made" in repaired.preview().notes[0]
    assert repaired.download_name == "parts.fixed.parquet.zip"
    copy = pl.read_parquet(zipfile.ZipFile(io.BytesIO(repaired.copy_bytes())).read("one.parquet"))
    assert (copy["number"][0], copy["city"][0]) == (0, "Ely")
