"""Results go to standard output and notes to standard error, always as plain text."""

import shutil
import sys

from cellsift.errors import OutputError
from cellsift.support.passwords import hide_passwords
from cellsift.support.terminal import printable


def line_width() -> int:
    return min(max(shutil.get_terminal_size((100, 24)).columns, 40), 120)


def say(*lines: str) -> None:
    try:
        print("\n".join(map(printable, lines)), flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(
            f"Cannot write to standard output: {error.strerror}. "
            "Send it somewhere with enough free space."
        ) from error


def note(line: str) -> None:
    # With standard error closed, `print` would put the note among the results.
    if sys.stderr is not None:
        print(printable(hide_passwords(line)), file=sys.stderr, flush=True)


def complain(problem: object, then: str = "") -> None:
    note(f"cellsift: {problem}{then}")
