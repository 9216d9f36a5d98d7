"""Keep other writers away from a file between reading it and replacing it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cellsift.errors import OutputError

_PATIENCE_SECONDS = 120


@contextmanager
def locked(path: str | os.PathLike[str]) -> Iterator[None]:
    from filelock import FileLock

    target = Path(path).resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=_PATIENCE_SECONDS)
    try:
        lock.acquire()
    except TimeoutError as error:
        raise OutputError(
            f"Cannot save to {path}: another cellsift has held it for {_PATIENCE_SECONDS} "
            "seconds. Wait for that one to end, and try again."
        ) from error
    except OSError as error:
        raise OutputError(
            f"Cannot save to {path}: {error.strerror or error}. Keep it in a writable folder."
        ) from error
    try:
        yield
    finally:
        lock.release()
