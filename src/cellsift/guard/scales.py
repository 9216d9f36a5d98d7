"""The scales on which a statistic's swings are even, and how far sampling alone moves it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import asin, copysign, exp, hypot, pi, sin, sqrt
from typing import Any

import numpy as np

from cellsift.profile.column_summary import ColumnSummary
from cellsift.support.wording import percent

_FEW_CELLS = 0.015
"""Fewer odd cells than this share are findings, however sure their column's habit."""
_EPOCH = datetime(1970, 1, 1)
_DAYS = (-719_162, 2_932_896)
"""The years 1 to 9999."""


class Scale(ABC):
    def forward(self, values: Any) -> Any:
        return values

    def back(self, position: float) -> float:
        return position

    @abstractmethod
    def noise(self, position: float, rows: float, z: float) -> float:
        """How far from `position` a sample of `rows` lies at `z` standard errors, either sign."""

    def margin(self, position: float, swing: float, rows: float, z: float) -> float:
        """The feed's own swing and the sampling noise together, on the side of `z`."""
        return hypot(swing, self.noise(position, rows, z))

    def is_rare(self, position: float, rows: float) -> bool:
        """Whether so few rows lie behind the value that its steadiness may be luck."""
        return False

    def show(self, value: float) -> str:
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"


@dataclass(frozen=True)
class Share(Scale):
    """Log odds. The padding says below which share differences stop mattering."""

    padding: float = 0.01

    def forward(self, values: Any) -> Any:
        return np.log((values + self.padding) / (1 - values + self.padding))

    def back(self, position: float) -> float:
        share = (1 + np.tanh(position / 2)) / 2 * (1 + 2 * self.padding) - self.padding
        return float(min(max(share, 0), 1))

    def noise(self, position: float, rows: float, z: float) -> float:
        return self.margin(position, 0, rows, z)

    def margin(self, position: float, swing: float, rows: float, z: float) -> float:
        # A share's standard error is even on the arcsine scale. Rows come whole, hence the half.
        start, swung = (asin(sqrt(self.back(position + copysign(x, z)))) for x in (0, swing))
        angle = start + copysign(hypot(swung - start, z / (2 * sqrt(rows))), z)
        reached = sin(min(max(angle, 0), pi / 2)) ** 2 + copysign(0.5 / rows, z)
        return max(abs(self.forward(min(max(reached, 0), 1)) - position) + 1e-9, swing)

    def is_rare(self, position: float, rows: float) -> bool:
        return self.back(-abs(position)) * rows < 5

    def show(self, value: float) -> str:
        return percent(round(value, 6))


class RareShare(Share):
    """Of what hardly ever happens, where a normal curve would ask for too many rows."""

    def margin(self, position: float, swing: float, rows: float, z: float) -> float:
        usual = super().margin(position, swing, rows, z)
        mean = rows * self.back(position + swing)
        if z < 0 or not swing or mean > 20:
            return usual
        # The swing is at its limit already, so the Poisson count need not be at its own too.
        count, chance = 0, exp(-mean)
        tail = 1 - chance
        while tail > 1e-3:
            count += 1
            chance *= mean / count
            tail -= chance
        reached = self.forward(min((count + 0.5) / rows, 1)) - position
        return max(min(usual, reached), swing, self.forward(_FEW_CELLS) - position)


class Correlation(Share):
    def show(self, value: float) -> str:
        return f"{value:.2f}"


@dataclass(frozen=True)
class Ratio(Scale):
    """Logarithms. `deviation` is that of one row's."""

    deviation: float

    def forward(self, values: Any) -> Any:
        return np.log(values)

    def back(self, position: float) -> float:
        return float(np.exp(min(position, 700)))

    def noise(self, position: float, rows: float, z: float) -> float:
        return abs(z) * self.deviation / sqrt(rows)


class Count(Ratio):
    def show(self, value: float) -> str:
        return f"{value:,.0f}"


@dataclass(frozen=True)
class Quantile(Scale):
    """Even near zero and logarithmic beyond `unit`, so that it suits signed and skewed numbers."""

    level: float
    unit: float
    like: ColumnSummary
    """A batch whose numbers are spread as the feed's are."""

    def forward(self, values: Any) -> Any:
        return np.arcsinh(values / self.unit)

    def back(self, position: float) -> float:
        return float(np.sinh(min(max(position, -300), 300)) * self.unit)

    def noise(self, position: float, rows: float, z: float) -> float:
        level = self.level + z * sqrt(self.level * (1 - self.level) / rows)
        reached, start = (self.forward(self.like.quantile(each)) for each in (level, self.level))
        return abs(reached - start)


@dataclass(frozen=True)
class Clock(Scale):
    """Hours round a clock, unwound about `usual`. `deviation` is that of one row."""

    usual: float
    deviation: float

    def noise(self, position: float, rows: float, z: float) -> float:
        return abs(z) * self.deviation / sqrt(rows)

    def unwound(self, hours: Any) -> Any:
        return (hours - self.usual + 12) % 24 - 12 + self.usual

    def show(self, value: float) -> str:
        return "{:02}:{:02}".format(*divmod(round(value * 60) % 1440, 60))


def show_date(days: float) -> str:
    moment = _EPOCH + timedelta(minutes=round(min(max(days, _DAYS[0]), _DAYS[1]) * 1440))
    return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
