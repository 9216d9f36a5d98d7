"""The shipped weights say how they were made, and a mismatched set is refused."""

import json
import shutil

import numpy as np
import pytest

from cellsift import weights
from cellsift.errors import UnavailableError


def recipe_of(path):
    with np.load(path) as arrays:
        return json.loads(str(arrays[weights.RECIPE]))


@pytest.mark.parametrize("path", sorted(weights.folder().glob("*.npz")), ids=lambda path: path.stem)
def test_each_file_is_the_whole_output_of_a_stage(path):
    recipe = recipe_of(path)
    assert "dictionary" in recipe or (recipe["scale"] == 1 and recipe["corpus"][0]["tables"] > 100)
    assert weights.load_weights(path.stem)


def test_a_network_beside_another_prior_is_refused(tmp_path, monkeypatch):
    shutil.copy(weights.path_of("label_aware"), tmp_path)
    np.savez(tmp_path / "prior.npz", weights0=np.zeros(3))
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(UnavailableError, match=r"trained with another prior\.npz"):
        weights.load_weights.__wrapped__("label_aware")
    with pytest.raises(UnavailableError, match="is missing"):
        weights.load_weights.__wrapped__("smells")
