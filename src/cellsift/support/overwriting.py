"""No output may replace an input."""

import os
from collections.abc import Iterable
from contextlib import suppress

from cellsift.errors import OutputError


def refuse_overwriting(
    output: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str] | int | None]
) -> None:
    """Raise if `output` is one of `inputs` (paths or descriptors) by any name or link."""
    for source in inputs:
        # What cannot be looked at does not exist yet, or is no file.
        with suppress(OSError, ValueError):
            if source is not None and os.path.samefile(output, source):  # noqa: PTH121
                raise OutputError(
                    f"Cannot write {output}: it is an input, and cellsift never changes its "
                    "inputs. Choose another name for the output."
                )
