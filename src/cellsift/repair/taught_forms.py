"""The changes of form that the user has made in one column."""

from collections import defaultdict
from collections.abc import Iterable

from cellsift.profile.conventions import Conventions
from cellsift.profile.meaning import ChangeOfForm, change_of_form
from cellsift.profile.meaning.form import KEY_AGREES
from cellsift.repair.labelled import Correction


class TaughtForms:
    def __init__(self, corrections: Iterable[Correction], conventions: Conventions) -> None:
        self._conventions = conventions
        self._granted: defaultdict[str, set[str]] = defaultdict(set)
        """By the name of a change, the assumptions that the user has borne out."""
        self.pairs: set[tuple[str, str]] = set()
        """The corrections that are changes of form."""
        for old, new, _ in corrections:
            change = change_of_form(old, new, conventions)
            # One row's key says nothing of another's.
            if change and KEY_AGREES not in change.assumes:
                self._granted[change.name] |= change.assumes | change.shows
                self.pairs.add((old, new))

    def __bool__(self) -> bool:
        return bool(self._granted)

    def covers(self, change: ChangeOfForm) -> bool:
        return change.name in self._granted and change.assumes <= self._granted[change.name]

    def between(self, old: str, new: str) -> ChangeOfForm | None:
        """The change from one to the other, if the user has made its like."""
        change = change_of_form(old, new, self._conventions)
        return change if change and self.covers(change) else None

    def withdraw(self, old: str, new: str) -> None:
        """The user has left `old` as it is, so this change is not one to make everywhere."""
        if change := self.between(old, new):
            del self._granted[change.name]
