"""Results go to standard output and notes to standard error, always as plain text."""

import sys

from cellsift.support.terminal import printable


def say(*lines: str) -> None:
    print("\n".join(map(printable, lines)), flush=True)


def note(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)
