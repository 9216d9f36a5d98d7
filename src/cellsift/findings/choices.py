"""What the user wants flagged, whatever the classifier thinks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from cellsift.errors import UsageError


@dataclass(frozen=True)
class Choices:
    threshold: float = 0.5
    ignore: tuple[str, ...] = ()
    """Columns, and kinds of error or smell."""
    accept: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Values that are right, by column."""

    @staticmethod
    def checked(threshold: Any, ignore: Any, accept: Any) -> "Choices":
        if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
            raise UsageError(
                f"threshold is a probability from 0 to 1, but {threshold!r} was given."
            )
        if not isinstance(accept or {}, Mapping):
            raise UsageError("accept takes values by column, as in accept={'city': ['Ely']}.")
        accepted = {str(column): texts(values) for column, values in (accept or {}).items()}
        return Choices(float(threshold), texts(ignore), accepted)


def texts(given: Any) -> tuple[str, ...]:
    """One item or several, as the text that a table would hold."""
    if given is None:
        return ()
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(dict.fromkeys(map(text_of, items)))


def text_of(value: Any) -> str:
    return "" if value is None else str(value)
