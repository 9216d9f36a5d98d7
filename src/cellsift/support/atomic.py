"""Writes that either finish or leave nothing behind."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cellsift.errors import OutputError
from cellsift.support.inputs import File


def check_writable(path: str | os.PathLike[str]) -> Path:
    """Fail now, rather than after the work, if `path` cannot be written."""
    target = Path(path)
    with _draft_beside(target):
        return target


@contextmanager
def atomic_path(path: str | os.PathLike[str], made_from: Iterable[File] = ()) -> Iterator[Path]:
    """Yield a draft path to write; it replaces `path` once the block ends without error.

    Nobody may open it who may not read all the files that it is `made_from`.
    """
    target = Path(path)
    with _draft_beside(target) as draft:
        usual = (target if target.exists() else draft).stat().st_mode
        mode = stat.S_IMODE(usual) & _permitted(made_from, draft.stat().st_gid)
        # A descriptor outlives a change of mode, so the draft is made anew rather than changed.
        draft.unlink()
        draft.touch(mode | stat.S_IRUSR | stat.S_IWUSR, exist_ok=False)
        yield draft
        _settle(draft, mode)
        draft.replace(target)


@contextmanager
def atomic_folder(path: str | os.PathLike[str], made_from: Iterable[File]) -> Iterator[Path]:
    """As `atomic_path`, for a folder of files. It replaces nothing."""
    target = Path(path)
    with _draft_beside(target) as taken:
        if os.path.lexists(target):
            raise OutputError(
                f"Cannot write the folder {target}: a file has that name. "
                "Choose another, or remove it first."
            )
        permitted, draft = _permitted(made_from, taken.stat().st_gid), Path(f"{taken}.folder")
        draft.mkdir(permitted)
        try:
            yield draft
            for file in filter(Path.is_file, draft.rglob("*")):
                _settle(file, file.stat().st_mode & permitted)
            draft.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _settle(draft: Path, mode: int) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    with suppress(PermissionError):  # FAT and some network drives have no modes.
        draft.chmod(mode)


def _permitted(files: Iterable[File], group: int) -> int:
    """The mode bits that a file of this group may have."""
    permitted = 0o777
    for file in files:
        with suppress(OSError):
            status = os.stat(file)  # noqa: PTH116
            if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
                continue
            if not status.st_mode & stat.S_IROTH:
                permitted &= ~stat.S_IRWXO
            if not status.st_mode & (stat.S_IRGRP if status.st_gid == group else stat.S_IROTH):
                permitted &= ~stat.S_IRWXG
    return permitted


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.parent / f".cellsift-{os.urandom(6).hex()}{target.suffix}"
    try:
        if target.is_dir():
            raise OutputError(
                f"Cannot write {target}: it is a folder. Choose another name, or remove it first."
            )
        if not target.parent.is_dir():
            raise OutputError(
                f"Cannot write {target}: there is no folder {target.parent}. "
                "Create it, or choose another path."
            )
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(
            f"Cannot write {target}: {error.strerror or error}. "
            "Choose a writable folder with enough free space."
        ) from error
