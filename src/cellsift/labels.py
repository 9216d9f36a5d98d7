"""What the user has said about a row."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RowLabel:
    """Columns in neither `wrong` nor `right` are unknown."""

    wrong: frozenset[str] = frozenset()
    right: frozenset[str] = frozenset()
    corrections: Mapping[str, str] = field(default_factory=dict)
    """Right values for some of the wrong cells."""
    structure: bool | None = None
    """For a row with too many or too few fields: whether that is a fault."""
