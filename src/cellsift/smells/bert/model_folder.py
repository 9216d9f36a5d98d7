"""The folder of trained classifiers: a manifest, and safetensors weights for each smell."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from cellsift.errors import SavedFileError
from cellsift.smells.bert.classifier import FILES, Classifier
from cellsift.smells.bert.records import KINDS

FORMAT_VERSION = 1
MANIFEST = "smell-model.json"
_FORMAT = "cellsift-smell-model"
_MEND = "Name the folder that 'cellsift smells train' wrote, or train again."


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def write_manifest(folder: Path, trained_on: Mapping[str, Iterable[str]]) -> None:
    """Digests of the training records let an evaluation leave those records out."""
    seen = {kind: sorted(map(digest, texts)) for kind, texts in trained_on.items()}
    manifest = {"format": _FORMAT, "version": FORMAT_VERSION, "trained_on": seen}
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


class ModelFolder:
    """Opening checks the folder without importing torch; weights load when they are asked for."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not self.path.is_dir():
            cause = "it is a file" if self.path.exists() else "there is no such folder"
            raise SavedFileError(f"{self.path} holds no smell model: {cause}. {_MEND}")
        if not (self.path / MANIFEST).is_file():
            raise SavedFileError(f"{self.path} holds no smell model: it has no {MANIFEST}. {_MEND}")
        self._trained_on = self._read_manifest()
        for file in (Path(kind, name) for kind in KINDS for name in FILES):
            if not (self.path / file).is_file():
                raise SavedFileError(
                    f"The smell model in {self.path} lacks {file}. "
                    "Copy the whole folder, or train again."
                )

    def classifier(self, kind: str) -> Classifier:
        return Classifier.load(self.path / kind)

    def was_trained_on(self, kind: str, text: str) -> bool:
        return digest(text) in self._trained_on[kind]

    def _read_manifest(self) -> dict[str, set[str]]:
        path = self.path / MANIFEST
        damaged = f"{path} is damaged, or is not a smell model's manifest. {_MEND}"
        try:
            manifest = json.loads(path.read_bytes())
            if manifest["format"] != _FORMAT:
                raise SavedFileError(damaged)
            if manifest["version"] > FORMAT_VERSION:
                raise SavedFileError(
                    f"The smell model in {self.path} has format version {manifest['version']}, and "
                    f"this release reads up to {FORMAT_VERSION}. Upgrade cellsift."
                )
            return {kind: set(manifest["trained_on"][kind]) for kind in KINDS}
        except OSError as error:
            raise SavedFileError(f"Cannot read {path}: {error.strerror}. {_MEND}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise SavedFileError(damaged) from error
