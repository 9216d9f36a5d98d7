from pathlib import Path

import polars as pl
import pytest

import cellsift
from cellsift.labelling.resume import apply_saved
from cellsift.labelling.session import Session
from cellsift.labels import RowLabel
from cellsift.storage.labels_file import LabelsFile

FORMAT_1 = Path(__file__).with_name("format-1.labels.jsonl")
TOWNS = pl.DataFrame(
    {
        "id": ["1", "2", "3", "3", "4"],
        "city": ["Zürch", "Bern", "Basel", "Basel", "Chur"],
        "note": ["", "two\nlines", "x", "x", "y"],
    }
)
CORRECTED = RowLabel(frozenset({"city"}), frozenset({"id", "note"}), {"city": "Zürich"})


def resumed(table, path=FORMAT_1, **options):
    detector = cellsift.Detector(**options).fit(table)
    return detector, apply_saved(detector, LabelsFile(path))


@pytest.fixture
def copied(tmp_path):
    path = tmp_path / "copy.labels.jsonl"
    path.write_bytes(FORMAT_1.read_bytes())
    return path


def test_a_format_1_file_opens():
    """Every release must pass this with the fixture as it is."""
    detector, notes = resumed(TOWNS)
    assert dict(detector.labels) == {
        0: CORRECTED,
        1: RowLabel(right=frozenset({"note"})),
        3: RowLabel(wrong=frozenset({"id"})),
    }
    assert set(detector.skipped) == {1, 2}
    assert set(detector.ignore) == {"split_value"}
    assert set(detector.accept["city"]) == {"Chur"}
    assert len(notes) == 1
    assert notes[0].startswith("Using 1 labelled row, 2 labelled cells, 1 accepted value and")


def test_saved_choices_add_to_the_detectors_own():
    detector, _ = resumed(TOWNS, ignore=["id"], accept={"city": ["Bern"]})
    assert set(detector.ignore) == {"id", "split_value"}
    assert set(detector.accept["city"]) == {"Bern", "Chur"}


def test_labels_follow_their_rows():
    moved = pl.concat([TOWNS, pl.DataFrame({"id": "5", "city": "Sion", "note": ""})]).reverse()
    detector, notes = resumed(moved.select("note", "id", "city"))
    assert detector.labels[5] == CORRECTED
    assert set(detector.labels) == {3, 4, 5}
    assert len(notes) == 1


def test_a_changed_rows_label_is_reported_kept_and_not_applied(copied):
    mended = TOWNS.with_columns(pl.col("city").replace("Zürch", "Zürich"))
    detector, notes = resumed(mended, copied)
    assert set(detector.labels) == {1, 3}
    assert "1 label whose row has changed or gone (row 2 when labelled)" in notes[1]
    with Session(cellsift.Detector().fit(mended), LabelsFile(copied)) as session:
        session.label(4)
    assert resumed(TOWNS, copied)[0].labels[0] == CORRECTED


def test_a_missing_column_is_named():
    detector, notes = resumed(TOWNS.rename({"city": "town"}))
    assert not detector.labels
    assert "the table has no column 'city'" in notes[1]
    assert "choices about 'city'" in notes[2]


def test_an_added_column_stays_unknown_and_a_later_label_wins(copied):
    wider = TOWNS.with_columns(extra=pl.lit("e"))
    assert resumed(wider, copied)[0].labels[0] == CORRECTED
    with Session(cellsift.Detector().fit(wider), LabelsFile(copied)) as session:
        session.clear(0)
    assert 0 not in resumed(wider, copied)[0].labels


def test_a_torn_line_is_reported(copied):
    copied.write_bytes(FORMAT_1.read_bytes() + b'{"action": "lab')
    detector, notes = resumed(TOWNS, copied)
    assert len(detector.labels) == 3
    assert "cut short" in notes[-1]
