"""The one guard on outputs: none may replace an input, or be open to more readers than one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from cellsift.errors import OutputError
from cellsift.support.atomic import atomic_folder, atomic_path, check_writable
from cellsift.support.inputs import File, Input, files_behind

LABELS_SUFFIX = ".labels.jsonl"
_LABELS_OPENING = b'{"cellsift": "labels"'
# SQLite keeps part of a database's state in files beside it.
_COMPANIONS = ("-wal", "-shm", "-journal")


def output_path(
    path: str | os.PathLike[str], inputs: Iterable[Input], *, is_folder: bool = False
) -> AbstractContextManager[Path]:
    """`atomic_path` for a report, a model or a copy that is made from `inputs`."""
    files = files_behind(inputs)
    _refuse(Path(path), files)
    return (atomic_folder if is_folder else atomic_path)(path, files)


def check_output_path(path: str | os.PathLike[str], inputs: Iterable[Input]) -> Path:
    """Fail now, rather than after the work, if `output_path` would."""
    _refuse(Path(path), files_behind(inputs))
    return check_writable(path)


def refuse_overwriting(output: str | os.PathLike[str], inputs: Iterable[Input]) -> None:
    """Raise if `output` is one of `inputs` by any name or link, or lies in one that is a folder."""
    folders = Path(os.path.realpath(output)).parents
    for file in files_behind(inputs):
        if any(_is_same(output, each) for each in _with_companions(file)):
            raise OutputError(
                f"Cannot write {output}: it is an input, and cellsift never changes its "
                "inputs. Choose another name for the output."
            )
        if any(_is_same(folder, file) for folder in folders):
            raise OutputError(
                f"Cannot write {output}: it would become part of the input {file}, and cellsift "
                "never changes its inputs. Choose a path outside that folder."
            )


def _refuse(output: Path, files: Iterable[File]) -> None:
    refuse_overwriting(output, files)
    if output.name.endswith(LABELS_SUFFIX):
        raise OutputError(f"Cannot write {output}: that name is for labels. Choose another.")
    if _holds_labels(output):
        raise OutputError(
            f"Cannot write {output}: it holds labels, which are an input, and cellsift never "
            "changes its inputs. Choose another name for the output."
        )


def _holds_labels(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return _LABELS_OPENING in file.read(len(_LABELS_OPENING) + 3)
    return False


def _with_companions(file: File) -> Iterator[File]:
    yield file
    if isinstance(file, Path):
        yield from (Path(f"{file}{ending}") for ending in _COMPANIONS)


def _is_same(path: str | os.PathLike[str], file: File) -> bool:
    # What cannot be looked at does not exist yet, or is no file.
    with suppress(OSError, ValueError):
        return os.path.samefile(path, file)  # noqa: PTH121
    return False
