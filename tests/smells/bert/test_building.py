from random import Random

import polars as pl
import pytest

from cellsift.errors import OutputError, SavedFileError, TableError, UsageError
from cellsift.smells.bert import build
from cellsift.smells.bert.dataset_folder import read_datasets
from cellsift.smells.bert.injection import inject_merges, inject_splits


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("header", "whole", "parts"),
    [
        ("born", "1984-03-09", ["1984", "03", "09"]),
        ("seen", "2020-01-02 03:04:05", ["2020-01-02", "03:04:05"]),
        ("name", "Zoë O'Neil", ["Zoë", "O'Neil"]),
        ("home", "12 Elm St, Ely, NV 89301", ["12 Elm St", "Ely", "NV", "89301"]),
        ("price", "£4.50", ["£", "4.50"]),
        ("^a.*$", "12 kg", ["12", "kg"]),
        ("town", "New York", []),
        ("count", "12", []),
        ("blank", "", []),
    ],
)
def test_whole_values_are_split_into_smelly_parts(header, whole, parts):
    base = inject_splits("t", pl.DataFrame({header: [whole] * 3}), Random(0))
    assert list(base.cells.row(0)) == [whole, *parts]
    assert base.smelly == set(base.cells.columns[1:])


def test_parts_get_the_headers_that_people_give_them():
    cells = pl.DataFrame({"customer_name": ["Ann Lee"]})
    headers = {inject_splits("t", cells, Random(seed)).cells.columns[1] for seed in range(10)}
    assert headers == {"first_name", "customer_first_name"}


@pytest.mark.parametrize("seed", range(5))
def test_merged_cells_always_hold_several_values(seed):
    cells = pl.DataFrame({"*": ["a", "b", "", "c"] * 5, "y": ["d", "e", "f", "g"] * 5})
    base = inject_merges("t", cells, Random(seed))
    assert base.smelly and base.smelly == set(base.cells.columns[2:])
    for column in base.cells.get_columns()[2:]:
        counts = {sum(map(str.isalpha, value)) for value in column}
        assert 1 not in counts and max(counts) > 1


def test_faker_gives_5000_balanced_records_from_twenty_tables(tmp_path):
    built = build(tmp_path / "new" / "dataset", rows=150)
    for kind, records in read_datasets(tmp_path / "new" / "dataset").items():
        assert records.equals(built[kind])
        assert (records["text"].n_unique(), records["label"].sum()) == (5000, 2500)
        assert records.filter(label=1)["table"].n_unique() >= 20
        assert records["text"].str.starts_with(records["column"] + ": ").all()


def test_the_seed_decides_the_records(tmp_path):
    first, again, other = (build(tmp_path, rows=10, seed=seed) for seed in (1, 1, 2))
    for kind, records in first.items():
        assert records.equals(again[kind])
        assert not records.equals(other[kind])


def test_own_tables_join_in_but_their_own_smells_are_not_taught_as_clean(tmp_path):
    people = [("Ann", "Lee"), ("Bob", "Stone"), ("Maria", "Garcia"), ("John", "Smith")] * 7
    lines = [f"{first},{last},2021-05-{day:02}" for day, (first, last) in enumerate(people, 1)]
    write(tmp_path / "own" / "crew.csv", "\n".join(["first_name,last_name,sailed", *lines]))
    write(tmp_path / "own" / "notes.md", "Not a table")
    built = build(tmp_path / "dataset", tables=tmp_path / "own", rows=20)
    own = built["split_value"].filter(table="crew.csv")
    assert set(own.filter(label=0)["column"]) == {"sailed"}
    assert own.filter(label=1)["text"].str.ends_with("year: 2021").any()


def test_an_earlier_output_among_the_tables_is_not_taken_for_a_table(tmp_path):
    write(tmp_path / "crew.csv", "name,sailed\nAnn Lee,2021-05-01\nBob Stone,2021-05-02\n")
    first, again = (build(tmp_path, tables=tmp_path, rows=2) for _ in range(2))
    assert first["split_value"].equals(again["split_value"])


def test_labelled_tables_are_smelly_by_the_place_of_the_column(tmp_path):
    write(tmp_path / "split" / "a.csv", "day,month,date\n1,2,1/2\n1,2,01/02\n")
    write(tmp_path / "multiple" / "b.csv", "size,colour,both\nL,red,L red\nL,red,L;red\n")
    built = build(tmp_path / "dataset", labelled=tmp_path)
    assert set(built["split_value"].filter(label=1)["text"]) == {"day: 1", "month: 2"}
    assert set(built["multiple_value"].filter(label=0)["text"]) == {"size: L", "colour: red"}


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"tables": "nowhere"}, TableError, "no folder nowhere"),
        ({"tables": "."}, TableError, "holds no tables"),
        ({"labelled": "."}, TableError, "no folder split"),
        ({"labelled": ".", "tables": "."}, UsageError, "Leave out --tables"),
        ({"sdv": True}, UsageError, "with --tables"),
        ({"records": 1}, UsageError, "10 records or more"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(tmp_path, monkeypatch, options, error, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        build("dataset", **options)
    assert not list(tmp_path.iterdir())


def test_other_files_at_the_output_are_kept(tmp_path):
    write(tmp_path / "mine.txt", "mine")
    with pytest.raises(OutputError, match="it is a file"):
        build(tmp_path / "mine.txt")
    build(tmp_path, rows=2)
    assert (tmp_path / "mine.txt").read_text() == "mine"
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    "text",
    ["", "a,b", '{"text": "a: 1"}', '{"table": "t", "column": "a", "text": "a: 1", "label": 2}'],
)
def test_a_damaged_meta_dataset_is_named(tmp_path, text):
    write(tmp_path / "split_value.jsonl", text)
    with pytest.raises(SavedFileError, match=r"split_value\.jsonl is not a meta-dataset"):
        read_datasets(tmp_path)
