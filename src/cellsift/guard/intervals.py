"""The one test: is a statistic inside the interval that its history predicts?"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import expm1, sqrt
from statistics import NormalDist

import numpy as np

from cellsift.guard.forecast import Forecast, Timeline, forecast
from cellsift.guard.scales import Scale
from cellsift.support.arrays import Floats

FALSE_STOP_CHANCE = 0.01
"""For the whole batch, shared out among its statistics."""
BELOW, EITHER, ABOVE = -1, 0, 1

_PRIOR_BATCHES = 8
"""How many batches' worth of evidence a statistic's assumed swing counts for."""
_MOST_FREEDOM = 11
"""Real feeds have heavy tails, however long their history."""
_LEAST_SWING = 0.7
_WORST_SEEN = 1.5
_USUAL_BATCHES = 7


@dataclass(frozen=True, eq=False)
class Statistic:
    kind: str
    """The incident that it would be."""
    column: str | None
    name: str
    """With a place for the value: "median {}"."""
    values: Floats
    """For each past batch and then the new one; NaN where a batch has none."""
    rows: Floats
    """How many rows each value was measured on."""
    scale: Scale
    swing: float
    """The standard deviation between batches that is assumed until the history shows its own."""
    side: int = EITHER
    weight: float = 1
    """Its part of the chance of a false stop."""
    example: str = ""
    keys: tuple[str, ...] = ()
    """The other columns that it reads."""
    uncertainty: float = 0
    """From 0 to 1, how much wider than `swing` to be while the history is short."""


@dataclass(frozen=True, eq=False)
class Alarm:
    statistic: Statistic
    low: float
    high: float
    excess: float
    """Its distance from the forecast, in margins."""
    basis: str


def alarms(statistics: Iterable[Statistic], timeline: Timeline, part: float = 1) -> list[Alarm]:
    """The statistics share this `part` of the chance of a false stop."""
    tested = [each for each in statistics if _can_test(each)]
    total = sum(each.weight for each in tested) / part
    found = (_test(each, FALSE_STOP_CHANCE * each.weight / total, timeline) for each in tested)
    return [alarm for alarm in found if alarm]


def literal(text: str) -> str:
    """Users' text, for a statistic's name."""
    return text.replace("{", "{{").replace("}", "}}")


def _can_test(statistic: Statistic) -> bool:
    known = np.isfinite(statistic.values)
    return bool(known[-1] and known[:-1].any())


def _test(statistic: Statistic, chance: float, timeline: Timeline) -> Alarm | None:
    scale, known = statistic.scale, np.isfinite(statistic.values[:-1])
    past, value = statistic.values[:-1][known], statistic.values[-1]
    usual = past[-_USUAL_BATCHES:]
    side = ABOVE if value > usual.max() else BELOW if value < usual.min() else EITHER
    # Only the number of rows is held to its cycle: a Monday may have Sunday's mix, not its size.
    is_held = statistic.kind == "volume" and timeline.is_dated
    if not is_held and side in (EITHER, -statistic.side):
        return None
    series, times = scale.forward(past), timeline.past[known]
    expected = forecast(series, times, timeline)
    rows = statistic.rows[-1], float(np.median(statistic.rows[:-1][known]))
    gap = max(timeline.now - timeline.past.max(), 1)
    below, above = _margins(statistic, expected, *rows, chance, gap)
    # The same point of an earlier cycle is as good a guess, where the cycle is too long to fit.
    centres = [expected.centre]
    if timeline.is_dated and expected.basis != "cycle":
        for period in timeline.periods:
            centres += series[times == timeline.now - period].tolist()
    position = scale.forward(value)
    excess = max((min(centres) - position) / below, (position - max(centres)) / above)
    if excess <= 1 or statistic.side * (position - expected.centre) < 0:
        return None
    low = -np.inf if statistic.side == ABOVE else scale.back(min(centres) - below)
    high = np.inf if statistic.side == BELOW else scale.back(max(centres) + above)
    return Alarm(statistic, low, high, excess, expected.basis)


def _margins(
    statistic: Statistic, expected: Forecast, rows: float, past_rows: float, chance: float, gap: int
) -> tuple[float, float]:
    """Sampling noise is near normal; the feed's own swing is known roughly, so it takes a t."""
    scale, errors = statistic.scale, abs(expected.errors)
    noise = min(scale.noise(expected.centre, past_rows, z) for z in (-1, 1))
    # One odd batch must not blind the test: it counts as a usual one, and sets a least margin.
    worst = float(errors.max(initial=0))
    if len(errors) > 3:
        errors = np.minimum(errors, np.sort(errors)[-2])
    sampling = noise**2 * (1 + 1 / expected.batches)
    squares = max(float(errors @ errors) - len(errors) * sampling, 0)
    freedom = _PRIOR_BATCHES + len(errors)
    assumed = statistic.swing * (1 + (0.2 + 1.2 * statistic.uncertainty) / (1 + len(errors)))
    swing = sqrt((_PRIOR_BATCHES * assumed**2 + squares) / freedom)
    swing = max(swing, _LEAST_SWING * statistic.swing) * min(gap, 16) ** 0.25
    tail = chance / 2 if statistic.side == EITHER else chance
    z, t = _normal_quantile(tail), t_quantile(tail, min(freedom, _MOST_FREEDOM))
    sampled = 1 / (1 / rows + 1 / (past_rows * expected.batches))
    if sampling and not scale.is_rare(expected.centre, past_rows):
        # A feed that reports on the same things each time varies less than samples would.
        sampled *= max((4 + len(errors)) / (4 + float(errors @ errors) / sampling), 1)
    below, above = (
        max(scale.margin(expected.centre, t * swing, sampled, each), _WORST_SEEN * worst)
        for each in (-z, z)
    )
    return below, above


def _normal_quantile(tail: float) -> float:
    return -NormalDist().inv_cdf(tail)


def t_quantile(tail: float, freedom: int) -> float:
    """Student's t beyond which `tail` lies, by inverting a normal approximation."""
    z = _normal_quantile(tail)
    return sqrt(freedom * expm1(z**2 * (freedom - 1.5) / (freedom - 1) ** 2))
