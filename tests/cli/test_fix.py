import csv
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from cellsift import CellsiftError, scan


def rows(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_list_holds_exactly_the_cells_that_differ(cellsift, corrected):
    before = corrected.read_bytes()
    status, out, err = cellsift("fix", corrected, "-o", "fixed.csv")
    differences = {
        (str(row), column, old[column], new[column])
        for row, (old, new) in enumerate(zip(rows(corrected), rows("fixed.csv"), strict=True))
        for column in old
        if old[column] != new[column]
    }
    listed = {(c["row"], c["column"], c["old"], c["new"]) for c in rows("fixed.changes.csv")}
    assert status == 0
    assert listed == differences > {("0", "status", "shipped", "lost")}
    assert f"{len(listed)} cells changed" in out
    assert "Using 1 labelled row" in err
    assert corrected.read_bytes() == before


def test_columns_are_joined_and_split_on_request(cellsift, corrected):
    reshaping = ["--join", "first_name, last_name", "--split", "tags"]
    assert cellsift("fix", corrected, "-o", "fixed.csv", *reshaping).status == 0
    first = rows("fixed.csv")[0]
    assert {"Kate Adler", "recycled", "lost"} <= set(first.values())
    assert "last_name" not in first


def test_a_reshaped_frame_is_of_the_callers_kind(orders):
    result = scan(pd.read_csv(orders, dtype={"zip": str}))
    joined = result.fixed(join=["first_name", "last_name"])
    assert isinstance(joined, pd.DataFrame)
    assert joined.equals(result.fixed(join=[["first_name", "last_name"]]))
    assert "Kate Adler" in joined.iloc[0].tolist()


def test_a_workbook_keeps_its_other_sheets(cellsift, orders):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"note": ["hello"]}).to_excel(book, sheet_name="About", index=False)
        table = pd.read_csv(orders, dtype=str, keep_default_na=False)
        table.to_excel(book, sheet_name="Orders", index=False)
    assert "Orders" in cellsift("fix", "book.xlsx", "--sheet", "Orders", "-o", "fixed.xlsx").out
    fixed, change = openpyxl.load_workbook("fixed.xlsx"), rows("fixed.changes.csv")[0]
    column = table.columns.get_loc(change["column"]) + 1
    assert fixed["Orders"].cell(int(change["source_row"]), column).value == change["new"]
    assert fixed["About"]["A2"].value == "hello"


def test_a_copy_that_loses_the_rest_of_a_workbook_says_so(cellsift):
    pd.DataFrame({"size": ["small", "large"]}).to_excel("book.xlsx", index=False)
    assert "values alone" in cellsift("fix", "book.xlsx", "-o", "fixed.csv").err
    assert "values alone" not in cellsift("fix", "book.xlsx", "-o", "fixed.xlsx").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "orders.csv"], "it is an input"),
        (["-o", "out.csv", "--changes", "orders.csv"], "it is an input"),
        (["-o", "out.csv", "--changes", "out.csv"], "same name"),
        (["-o", "orders.csv.labels.jsonl"], "for labels"),
        (["-o", "out.pdf"], "extension"),
        (["-o", "."], "folder"),
        (["-o", "-"], "standard output"),
        (["-o", "out.csv", "--join", "first_name,surname"], "'surname'"),
        (["-o", "out.csv", "--join", "first_name"], "two or more"),
    ],
)
def test_bad_outputs_and_names_are_refused(refusal, orders, arguments, cause):
    assert cause in refusal("fix", "orders.csv", *arguments)


def test_the_library_never_overwrites_its_input_either(orders):
    result = scan(orders)
    for save in (result.save, result.save_fixed):
        with pytest.raises(CellsiftError, match="it is an input"):
            save(orders)
