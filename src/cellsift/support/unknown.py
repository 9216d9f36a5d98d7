"""The message for a name that is not among those known."""

from collections.abc import Sequence
from difflib import get_close_matches

from cellsift.errors import UsageError
from cellsift.support.wording import listed


def unknown_name(what: str, name: str, known: Sequence[str]) -> UsageError:
    close = [each for each in known if each.lower() == name.lower()]
    close = close or get_close_matches(name, known, n=1)
    mend = (
        f"Did you mean {close[0]!r}?" if close else f"Choose from {listed(map(repr, known), 30)}."
    )
    return UsageError(f"There is no {what} {name!r}. {mend}")
