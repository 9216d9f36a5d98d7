"""The shipped weights: NumPy arrays, each file with the recipe that made it."""

import json
import os
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from cellsift.errors import UnavailableError

FOLDER_VARIABLE = "CELLSIFT_WEIGHTS"
RECIPE = "recipe"


def folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or Path(__file__).parent)


def path_of(name: str) -> Path:
    return folder() / f"{name}.npz"


def checksum(name: str) -> str:
    return f"{zlib.crc32(path_of(name).read_bytes()):08x}"


@cache
def weights_id() -> str:
    """Differs between any two sets of weights."""
    checksums = (checksum(path.stem) for path in sorted(folder().glob("*.npz")))
    return f"{zlib.crc32(' '.join(checksums).encode()):08x}"


@cache
def load_weights(name: str) -> Mapping[str, np.ndarray]:
    """Weights that were fitted beside other files than those here are refused."""
    if not path_of(name).is_file():
        raise mismatch(name, "is missing")
    with np.load(path_of(name)) as file:
        arrays = dict(file)
    recipe = json.loads(str(arrays.pop(RECIPE, "{}")))
    for other, expected in recipe.get("built_on", {}).items():
        if not path_of(other).is_file() or checksum(other) != expected:
            raise mismatch(name, f"was trained with another {other}.npz")
    return arrays


def mismatch(name: str, fault: str) -> UnavailableError:
    return UnavailableError(
        f"{path_of(name)} {fault}. Install cellsift again, or rebuild the whole set of weights "
        "with 'python -m training'."
    )
