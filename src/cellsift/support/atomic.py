"""Writes that either finish or leave nothing behind."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cellsift.errors import OutputError


def check_writable(path: str | os.PathLike[str]) -> Path:
    """Fail now, rather than after the work, if `path` cannot be written."""
    target = Path(path)
    with _draft_beside(target):
        return target


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft path to write; it replaces `path` once the block ends without error."""
    target = Path(path)
    with _draft_beside(target) as draft:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.parent / f".cellsift-{os.urandom(6).hex()}{target.suffix}"
    try:
        if target.is_dir():
            raise OutputError(f"Cannot write {target}: it is a folder. Name a file inside it.")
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
