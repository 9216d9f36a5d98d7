"""A file of each released format opens whole."""

import gzip
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import cellsift
from cellsift.errors import CellsiftWarning, SavedFileError
from cellsift.labelling.resume import apply_saved
from cellsift.storage.label_entries import DecisionEntry
from cellsift.storage.labels_file import LabelsFile
from cellsift.storage.model_file import read_model

HERE = Path(__file__).parent
pytestmark = pytest.mark.filterwarnings("ignore:The model .* was made with")


def changes(result):
    return set(result.changes["row", "column", "new"].rows())


def rewritten(path, **fields):
    document = json.loads(gzip.decompress(path.read_bytes())) | fields
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    return path


@pytest.fixture
def model(tmp_path):
    cellsift.Detector.load(HERE / "format2.cellsift").save(path := tmp_path / "model")
    return path


def test_a_format_2_model_opens_whole():
    detector = cellsift.Detector.load(HERE / "format2.cellsift")
    assert (detector.threshold, detector.history, list(detector.labels)) == (0.6, None, [2])
    result = detector.detect()
    assert {(1, "city", "Denver"), (2, "size", "9"), (3, "city", "Boston")} <= changes(result)
    assert result.dismissed["cells"].to_list() == [1]
    batch = pl.DataFrame({"id": ["90", "91"], "city": ["Denvre", "Oslo"], "size": ["1", "1"]})
    errors = detector.detect(batch).errors.filter(probability=1)
    assert errors["value"].to_list() == ["Denvre", "Oslo"]
    assert changes(detector.detect(batch)) == {(0, "city", "Denver")}


def test_format_2_labels_open_whole():
    detector = cellsift.Detector().fit(read_model(HERE / "format2.cellsift").table)
    [note] = apply_saved(detector, LabelsFile(HERE / "format-2.labels.jsonl"))
    assert note.startswith("Using 1 labelled row and 3 decisions")
    assert {(1, "city", "Denver"), (2, "size", "9"), (3, "city", "Boston")} <= changes(
        detector.detect()
    )


def test_a_format_1_model_is_migrated_and_says_what_made_it(tmp_path):
    with pytest.warns(CellsiftWarning, match=r"made with cellsift 0\.1\.0"):
        old = cellsift.Detector.load(HERE.parent / "detector" / "format1.cellsift")
    old.save(tmp_path / "model")
    saved = read_model(tmp_path / "model")
    assert (saved.labels, saved.choices) == (old.labels, old.choices)
    assert saved.note_on_origin("model") is None


def test_format_1_labels_take_the_new_header_when_written_to(tmp_path):
    path = Path(shutil.copy(HERE.parent / "labelling" / "format-1.labels.jsonl", tmp_path))
    old, lines = LabelsFile(path).read().entries, path.read_bytes().splitlines()
    LabelsFile(path).append(DecisionEntry("a1234567"))
    assert LabelsFile(path).read().entries == (*old, DecisionEntry("a1234567"))
    assert path.read_bytes().splitlines()[:-1] == [lines[0].replace(b"1", b"2"), *lines[1:]]


def test_other_weights_are_named(model):
    with pytest.warns(CellsiftWarning, match="the weights 0badf00d"):
        cellsift.Detector.load(rewritten(model, weights="0badf00d"))


def test_the_history_passes_through_a_detector_untouched(model):
    history = {"batches": [{"rows": 3, "name": "é"}]}
    cellsift.Detector.load(rewritten(model, history=history)).save(model)
    assert read_model(model).history == history


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"seed": -1}, "its seed is -1"),
        ({"version": 0}, "damaged"),
        ({"decisions": [{"action": "approve", "problem": 3}]}, "damaged"),
        ({"rules": [{"kind": "expression", "column": "id", "holds": "(select 1)"}]}, "damaged"),
    ],
)
def test_a_bad_model_is_explained(model, fields, cause):
    with pytest.raises(SavedFileError, match=cause):
        cellsift.Detector.load(rewritten(model, **fields))
