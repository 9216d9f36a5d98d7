"""A kind of change of form, and what must be true for it to keep the meaning."""

from typing import NamedTuple

UNSCALED = "the number stays as it is"
KEY_AGREES = "the rows with the same key agree"


class ChangeOfForm(NamedTuple):
    name: str
    """An imperative, such as "drop the unit oz"."""
    assumes: frozenset[str] = frozenset()
    """What the table does not prove, such as "day first". A user's correction can."""
    shows: frozenset[str] = frozenset()
    """What else this change bears out, if a user makes it."""
    is_respelling: bool = False
    """Whether only the column's other values can say which of the two forms is right."""

    @staticmethod
    def unproven(name: str, *assumes: str) -> "ChangeOfForm":
        """A change that is one of form only if the user says so."""
        return ChangeOfForm(name, frozenset((name, *assumes)))

    @property
    def label(self) -> str:
        """The same for all the cells that one decision may settle."""
        details = sorted(self.assumes - {self.name, UNSCALED, KEY_AGREES})
        return f"{self.name} ({', '.join(details)})" if details else self.name
