"""Write several files to a folder, all or none."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cellsift.errors import OutputError


@contextmanager
def staged_folder(path: str | Path) -> Iterator[Path]:
    """Yield a draft folder whose files move into `path` once the block ends without error.

    Files of other names in `path` stay. Entering fails at once if `path` cannot be written.
    """
    target = Path(path)
    if target.is_file():
        raise OutputError(f"Cannot write to {target}: it is a file. Name a folder.")
    is_new = not target.exists()
    try:
        target.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=".cellsift-", dir=target))
        try:
            yield draft
            for file in sorted(filter(Path.is_file, draft.rglob("*"))):
                home = target / file.relative_to(draft)
                home.parent.mkdir(exist_ok=True)
                file.replace(home)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            if is_new:
                with suppress(OSError):  # It goes only if it is still empty.
                    target.rmdir()
    except OSError as error:
        raise OutputError(
            f"Cannot write to {target}: {error.strerror or error}. "
            "Choose a writable folder with enough free space."
        ) from error
