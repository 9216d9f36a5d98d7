"""Points that are off the globe, at 0,0, swapped, without their sign, or far from their place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.geography import (
    SLIPS,
    Cloud,
    Places,
    Points,
    find_clouds,
    find_places,
    kilometres,
)
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Ints
from cellsift.support.wording import quote
from cellsift.values.numbers import MINUS_SIGNS

_SLIP = 0.92
_MISTYPED = 0.85
_FAR = Habit(0.45, 0.01)
"""An island, an exclave or a namesake is as likely as a wrong point."""
_REMOTE = Habit(0.8, 0.03)
_NEAR = 300
_MOST_MEASURED = 2000


@dataclass(frozen=True, eq=False)
class _PointRule(RowRule):
    """Each of a point's two columns has its own."""

    error_kind = "outlier"

    cloud: Cloud

    @property
    def _axis(self) -> int:
        return self.cloud.columns.index(self.column)

    def _points(self, columns: Sequence[Column]) -> Points:
        return np.column_stack([columns[each.at].numbers for each in self.cloud.columns])

    def _undone(self, slip: str, columns: Sequence[Column], row: int) -> str:
        if slip.endswith("swapped"):
            return str(columns[self.cloud.columns[1 - self._axis].at].cells[row])
        own = columns[self.column.at]
        return "-" * bool(own.numbers[row] > 0) + str(own.cells[row]).lstrip(f"+ {MINUS_SIGNS}")


@dataclass(frozen=True, eq=False)
class OnTheMap(_PointRule):
    kind = "on_the_map"

    def sentence(self) -> str:
        return f"{self.column.name} puts its row on the globe, among the others"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        cloud, axis, points = self.cloud, self._axis, self._points(columns)
        is_zero, is_off = (points == 0).all(axis=1), cloud.is_off_globe(points)
        for row in np.flatnonzero(is_zero & (not cloud.surrounds_zero)).tolist():
            reason = "the point 0, 0 lies at sea, and is what is written for an unknown place"
            yield Violation(row, 0.93, reason, "", "zero")
        rows = np.flatnonzero(cloud.is_stray(points) & ~is_zero | is_off.any(axis=1))
        if not len(rows):
            return
        rows = rows[is_off[rows].any(axis=1) | ~cloud.has_distant_company(points[rows])]
        for slip, undo in SLIPS.items():
            undone = undo(points[rows])
            fits = cloud.is_populated(undone)
            for row in rows[fits & (undone[:, axis] != points[rows, axis])].tolist():
                reason = f"the point is far from the others, and would be among them with {slip}"
                yield Violation(row, _SLIP, reason, self._undone(slip, columns, row), slip)
            rows = rows[~fits]
        yield from self._alone(points, rows[~is_off[rows].any(axis=1)])
        name, limit = (("latitude", 90), ("longitude", 180))[axis]
        for row in rows[is_off[rows, axis]].tolist():
            text = quote(columns[self.column.at].cells[row])
            reason = f"{text} cannot be a {name}, which is from -{limit} to {limit}"
            yield Violation(row, 0.95, reason, cause="range")

    def _alone(self, points: Points, rows: Ints) -> Iterator[Violation]:
        """Strays that no slip explains, where all else lies within one town or region."""
        offsets = abs(points[rows] - self.cloud.middle)
        is_remote = offsets[:, self._axis] > max(15 * self.cloud.extent, 5)
        strength = _REMOTE.strength(self.obeying, int(self.cloud.is_stray(self.cloud.points).sum()))
        for row in rows[is_remote].tolist():
            distance = kilometres(points[row], self.cloud.middle)
            reason = f"the point is {distance:,.0f} km from the area in which the others lie"
            yield Violation(row, strength, reason, cause="far")


@dataclass(frozen=True, eq=False)
class NearItsPlace(_PointRule):
    kind = "near_its_place"

    places: Places

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.places.column.name,)

    def sentence(self) -> str:
        return f"{self.column.name} puts its row near the others with the same {self.keys[0]}"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        points, key = self._points(columns), columns[self.places.column.at]
        places = self.places.find(key.hashes)
        is_far = self.places.is_far(points, places) & self.cloud.is_known(points)
        for row in np.flatnonzero(is_far)[:_MOST_MEASURED].tolist():
            point, place = points[row], int(places[row])
            if not len(mates := self.places.mates(point, place)):
                continue
            distances = kilometres(point, mates)
            if distances.min() < 2 * self.places.radius:
                continue
            far = (
                f"the point is {distances.min():,.0f} km from any other whose "
                f"{self.keys[0]} is {quote(key.cells[row])}"
            )
            if slip := self._slip_between(point, mates):
                if SLIPS[slip](point[None])[0, self._axis] != point[self._axis]:
                    strength = _SLIP * self._blame(point, place, mates[0])
                    reason = f"{far}, and would be near them with {slip}"
                    yield Violation(row, strength, reason, self._undone(slip, columns, row), slip)
            elif strength := self._strength(point, place, mates[distances.argmin()]):
                yield Violation(row, strength, far, cause="far")

    def _slip_between(self, point: Points, mates: Points) -> str | None:
        reach = min(2 * self.places.radius + 20, kilometres(point, mates).min() / 10, _NEAR)
        undone = {slip: undo(point[None]) for slip, undo in SLIPS.items()}
        return next((s for s, p in undone.items() if kilometres(p, mates).min() < reach), None)

    def _strength(self, point: Points, place: int, nearest: Points) -> float:
        axis, radius = self._axis, self.places.radius
        own, across = abs(point - nearest)[[axis, 1 - axis]]
        if self.places.is_borrowed(point, place) and kilometres(point, nearest) > 3 * radius:
            return _MISTYPED * self._blame(point, place, nearest)
        if own < 0.2 * across:
            return 0
        # A namesake elsewhere is off in both directions. A mistyped digit moves only one.
        if across > 0.05 * own or kilometres(point, nearest) < 10 * radius:
            breaking = self.tested - self.obeying
            return _FAR.strength(self.obeying, breaking) * self._blame(point, place, nearest)
        digits, others = (len(str(int(abs(each[axis])))) for each in (point, nearest))
        if digits != others and abs(own - round(own, -1)) < 0.5 and self.places.sizes[place] <= 2:
            return _MISTYPED * (digits < others)
        return _MISTYPED * self._blame(point, place, nearest)

    def _blame(self, point: Points, place: int, other: Points) -> float:
        """Of a place's only two points, either may be the wrong one."""
        return 1 if self.places.sizes[place] > 2 or self.cloud.is_lonelier(point, other) else 0.4


def find(profile: TableProfile) -> Iterator[Rule]:
    for cloud in find_clouds(profile):
        for column in cloud.columns:
            yield OnTheMap(column, cloud, obeying=len(cloud.rows), tested=column.real_rows)
        for places in find_places(profile, cloud):
            for column in cloud.columns:
                yield NearItsPlace(
                    column, cloud, places, obeying=places.obeying, tested=places.tested
                )
