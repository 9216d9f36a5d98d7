"""The files that lie behind whatever a user names as an input."""

import io
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cellsift.support.urls import Url

Input = Any
"""A path, "-", a database URL, an open file or a descriptor. Frames and None have no file."""
File = Path | int
"""An absolute path, or a descriptor."""

STANDARD_INPUT = "-"


def files_behind(inputs: Iterable[Input]) -> tuple[File, ...]:
    files = (_file_behind(source) for source in inputs)
    return tuple(dict.fromkeys(file for file in files if file is not None))


def _file_behind(source: Input) -> File | None:
    if isinstance(source, io.IOBase):
        source = getattr(source, "name", None)
    if isinstance(source, str):
        if source in (STANDARD_INPUT, "<stdin>"):
            return 0  # The shell may have redirected it from a file.
        if url := Url.parse(source):
            source = url.file
    if isinstance(source, str | os.PathLike) and os.fsdecode(source):
        with suppress(OSError, ValueError):
            return Path(os.path.realpath(os.path.expanduser(source)))  # noqa: PTH111
    return source if isinstance(source, int) else None
