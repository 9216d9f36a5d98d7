"""Where a table's points lie: all together, and by the place that each row names."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.profile.table import TableProfile
from cellsift.support.arrays import Floats, Hashes, Ints, Mask
from cellsift.support.hashing import Index, padded

Points = Floats
"""Rows of latitude and longitude."""

SLIPS: dict[str, Callable[[Points], Points]] = {
    "its latitude and longitude swapped": lambda points: points[:, ::-1],
    "the other sign on its latitude": lambda points: points * (-1, 1),
    "the other sign on its longitude": lambda points: points * (1, -1),
    "the other sign on its latitude and longitude": lambda points: -points,
}
_KM_A_DEGREE = 111.2
_PLACES_TRIED, _PLACES_KEPT = 12, 2
_MOST_MATES = 200


def kilometres(first: Points, second: Points) -> Floats:
    """Along a great circle."""
    first, second = np.radians(first), np.radians(second)
    across = np.sin((first - second) / 2) ** 2
    chord = across[..., 0] + np.cos(first[..., 0]) * np.cos(second[..., 0]) * across[..., 1]
    return np.degrees(2 * np.arcsin(np.sqrt(chord.clip(0, 1)))) * _KM_A_DEGREE


class Cloud:
    """The points of the rows learned from, without those off the globe or at 0, 0."""

    def __init__(self, latitude: ColumnProfile, longitude: ColumnProfile) -> None:
        self.columns = (latitude, longitude)
        self._limits = (90, 360 if longitude.share(longitude.numbers > 180) > 0.05 else 180)
        points = np.column_stack([each.row_numbers for each in self.columns])
        self.rows = np.flatnonzero(self.is_known(points))
        self.points = points[self.rows]
        low, high = np.quantile(self.points if len(self.rows) else [[0, 0]], [0.15, 0.85], axis=0)
        self.middle, self.extent = (low + high) / 2, max((high - low).max(), 0.2)

    def is_off_globe(self, points: Points) -> Mask:
        """For each coordinate."""
        return abs(points) > self._limits

    def is_known(self, points: Points) -> Mask:
        return np.asarray((abs(points) <= self._limits).all(axis=1) & points.any(axis=1))

    @cached_property
    def surrounds_zero(self) -> bool:
        return bool((abs(self.points) < 1).all(axis=1).sum() >= 3)

    @cached_property
    def distinct_points(self) -> int:
        return len(np.unique(self.points @ (1, 1j)))

    def is_stray(self, points: Points) -> Mask:
        return self._degrees_out(points) > 2 * self.extent + 1

    def is_populated(self, points: Points) -> Mask:
        return np.isin(self._squares(points), self._populated)

    def has_distant_company(self, points: Points) -> Mask:
        """Whether others as far out are simply there. One of many may mirror in by chance."""
        strays = self.points[self.is_stray(self.points)]
        is_slip = np.any([self.is_populated(undo(strays)) for undo in SLIPS.values()], axis=0)
        honest = np.sort(self._degrees_out(strays[~is_slip]))
        company = len(honest) - np.searchsorted(honest, self._degrees_out(points) / 2)
        return np.asarray(company > 3 * max(is_slip.sum(), 1))

    def is_lonelier(self, point: Points, other: Points) -> bool:
        """Whether the table's other points lie much farther from the first than the second."""
        own, others = (np.sort(kilometres(p, self.points))[1:4].mean() for p in (point, other))
        return bool(own > 1.5 * others)

    def _degrees_out(self, points: Points) -> Floats:
        return np.asarray(abs(points - self.middle).max(axis=1))

    def _squares(self, points: Points) -> Ints:
        steps = np.floor(np.nan_to_num(points, nan=1e3).clip(-1e3, 1e3) / min(self.extent / 2, 5))
        return np.asarray(steps.astype(np.int64) @ (1 << 20, 1))

    @cached_property
    def _populated(self) -> Ints:
        return np.unique(self._squares(self.points[~self.is_stray(self.points)]))


class Places:
    """The points of each value of one column, such as a city."""

    def __init__(self, cloud: Cloud, column: ColumnProfile) -> None:
        self.cloud, self.column = cloud, column
        self._places = np.where(column.is_real[column.codes], column.codes, -1)[cloud.rows]
        points = pl.DataFrame(dict(zip(("lat", "lon"), cloud.points.T, strict=True)))
        points = points.with_columns(place=self._places).filter(pl.col("place") >= 0).unique()
        groups = points.group_by("place").agg(pl.col("lat", "lon").median(), pl.len())
        self.sizes: Ints = padded(np.zeros(len(column.values), np.intp))
        """Each place's distinct points."""
        self._centres = padded(np.full((len(column.values), 2), np.nan), np.nan)
        self.sizes[groups["place"]] = groups["len"]
        self._centres[groups["place"]] = groups.select("lat", "lon").to_numpy()
        points = points.filter(self.sizes[points["place"]] > 1)
        distances = kilometres(points[:, :2].to_numpy(), self._centres[points["place"]])
        usual = float(np.quantile(distances, 0.9)) if points.height >= 20 else np.inf
        self.radius = max(2 * usual, 1.0)
        """Kilometres from a place's centre within which nearly all its points lie."""
        self.tested = points.height
        self.obeying = int(np.count_nonzero(distances <= 3 * self.radius))

    def find(self, hashes: Hashes) -> Ints:
        """Each value's place; -1 for a new one."""
        return self._index.find(hashes)

    def is_far(self, points: Points, places: Ints) -> Mask:
        return kilometres(points, self._centres[places]) > self.radius

    def mates(self, point: Points, place: int) -> Points:
        """The place's other points, or some of them."""
        points = self.cloud.points[self._places == place]
        points = points[(points != point).any(axis=1)]
        return points[:: len(points) // _MOST_MATES + 1]

    def is_borrowed(self, point: Points, place: int) -> bool:
        """Whether a row of another place has just this point, where places hardly share any."""
        is_shared = (self._places[(self.cloud.points == point).all(axis=1)] != place).any()
        return bool(is_shared and self.sizes.sum() < 1.005 * self.cloud.distinct_points + 2)

    @cached_property
    def _index(self) -> Index:
        return Index(self.column.hashes[self.column.firsts])


def find_clouds(profile: TableProfile) -> Iterator[Cloud]:
    """One for each latitude that has a longitude, paired in the order of the columns."""
    latitudes, longitudes = (
        [each for each in profile.columns if each.content is content]
        for content in (Content.LATITUDE, Content.LONGITUDE)
    )
    return map(Cloud, latitudes, longitudes)


def find_places(profile: TableProfile, cloud: Cloud) -> list[Places]:
    """By the columns that best say where a row is."""
    columns = [
        each
        for each in profile.columns
        if each.content not in NUMERIC and 3 <= len(each.values) < 0.9 * each.rows
    ]
    columns.sort(key=lambda each: abs(each.at - cloud.columns[0].at))
    tried = (Places(cloud, each) for each in columns[:_PLACES_TRIED])
    tight = [each for each in tried if each.radius < 0.7 * cloud.extent * _KM_A_DEGREE]
    return sorted(tight, key=lambda each: each.radius)[:_PLACES_KEPT]
