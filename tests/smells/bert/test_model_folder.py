import json

import polars as pl
import pytest

from cellsift.errors import SavedFileError
from cellsift.smells.bert import judge_columns
from cellsift.smells.bert.detection import sample_records
from cellsift.smells.bert.model_folder import MANIFEST

CELLS = pl.DataFrame({"a": ["1"]})
VERSION_1 = {
    "format": "cellsift-smell-model",
    "version": 1,
    "trained_on": {"split_value": [], "multiple_value": []},
}


def test_a_path_without_a_model_is_explained(tmp_path):
    (tmp_path / "file").touch()
    for name, cause in (("", f"has no {MANIFEST}"), ("gone", "no such folder"), ("file", "a file")):
        with pytest.raises(SavedFileError, match=f"holds no smell model: .*{cause}.*smells train"):
            judge_columns(CELLS, tmp_path / name)


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("{", "is damaged"),
        ("[]", "is damaged"),
        (json.dumps(VERSION_1 | {"format": "other"}), "is damaged"),
        (json.dumps(VERSION_1 | {"version": 2}), "format version 2.*Upgrade"),
        (json.dumps(VERSION_1), r"lacks split_value.config\.json"),
    ],
)
def test_a_damaged_or_newer_folder_is_explained(tmp_path, manifest, message):
    (tmp_path / MANIFEST).write_text(manifest)
    with pytest.raises(SavedFileError, match=message):
        judge_columns(CELLS, tmp_path)


def test_columns_are_sampled_from_their_filled_cells():
    cells = pl.DataFrame(
        {"": [str(n) for n in range(100)], "^a.*$": [""] * 99 + ["x"], "空": [""] * 100}
    )
    records = sample_records(cells)
    assert (records[""][0], records[""][-1], len(records[""])) == (": 0", ": 99", 8)
    assert (records["^a.*$"], records["空"]) == (["^a.*$: x"], [])
