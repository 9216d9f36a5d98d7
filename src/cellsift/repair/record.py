"""What a program has done to the corrected cells, and whether a new result is of that kind."""

from collections.abc import Sequence

from cellsift.repair.labelled import Correction
from cellsift.repair.profile import Profile
from cellsift.repair.shapes import look, shape
from cellsift.repair.steps import Cut
from cellsift.repair.synthesis import Program

_UNLIKE = 0.03


class Record:
    def __init__(self, program: Program, hits: Sequence[Correction], profile: Profile) -> None:
        self._profile = profile
        self._borrows = program.source is not None
        results = [hit.new for hit in hits]
        self._were_known = all(result in profile.counts for result in results)
        self._least_shape = min(profile.shapes[shape(result)] for result in results)
        dates = profile.dates
        self._dates = dates if dates and all(map(dates.read, results)) else None
        cuts = not self._borrows and any(isinstance(step, Cut) for step in program.steps)
        self._dropped = {_dropped(hit.old, hit.new) for hit in hits} if cuts else set()

    def fit(self, value: str, result: str) -> float:
        """Below 1 where a change is stranger than those that the user made."""
        if self._dates and not self._dates.read(result):
            return _UNLIKE**2
        # Cutting "CA" off a town is no reason to cut off "Springs".
        if self._dropped and _dropped(value, result) not in self._dropped:
            return _UNLIKE * (3 if result in self._profile.counts else 1)
        if result in self._profile.counts:
            return 1.0
        # A part of another cell could be anything at all.
        least = 0.01 if self._borrows else 0.1
        fit = min(1.0, least + 10 * self._profile.novelty) if self._were_known else 1.0
        if self._least_shape > 5:
            fit *= min(1.0, 0.15 + 20 * self._profile.shapes[shape(result)] / self._least_shape)
        return fit


def _dropped(old: str, new: str) -> frozenset[str]:
    """The classes of character in the part of `old` that `new` lacks."""
    return frozenset(look(old.replace(new, "", 1)))
