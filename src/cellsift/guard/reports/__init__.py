"""A verdict as a file. The file's extension chooses the format."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from cellsift.reports import check_format
from cellsift.support.overwriting import output_path

if TYPE_CHECKING:
    from cellsift.guard.verdict import Verdict

# Each module has `text_of(verdict)`, and is imported only when its format is asked for.
_WRITERS = {".html": "page", ".md": "markdown", ".xml": "junit", ".json": "records"}
FORMATS = tuple(_WRITERS)


def write_verdict(verdict: "Verdict", path: str | os.PathLike[str]) -> None:
    writer = import_module(f"{__name__}.{_WRITERS[check_format(path, FORMATS)]}")
    with output_path(path, verdict.inputs) as draft:
        draft.write_text(writer.text_of(verdict), encoding="utf-8", errors="backslashreplace")
