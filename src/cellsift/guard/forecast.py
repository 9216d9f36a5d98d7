"""Where a series should be next: at its level, its last value, its trend or its cycle."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellsift.support.arrays import Floats, Ints

_RECENT = 28


@dataclass(frozen=True, eq=False)
class Timeline:
    """When the past batches and the new one came, counted in the feed's usual steps."""

    past: Ints
    now: int
    periods: tuple[int, ...]
    """The lengths of the cycles that such a feed may have."""
    is_dated: bool = False


class Forecast(NamedTuple):
    basis: str
    centre: float
    errors: Floats
    """How far the same forecast misses each past batch, when made without it."""
    batches: float
    """How many batches the centre is an average of."""


def forecast(series: Floats, times: Ints, timeline: Timeline) -> Forecast:
    """The simplest forecast that no other clearly beats."""
    order = np.argsort(times, kind="stable")
    series, times = series[order], times[order]
    recent, when = series[-_RECENT:], times[-_RECENT:]
    best = _level(recent)
    if len(recent) < 3:
        return best
    rivals = [Forecast("last", recent[-1], np.diff(recent), 1)]
    if len(recent) > 3 and when[-1] > when[0]:
        rivals.append(_trend(recent, when, timeline.now))
    for rival in (*rivals, *_cycles(series, times, timeline)):
        # With few errors to go by, one of several forecasts will look good by luck.
        luck = (1 + 4 / len(rival.errors)) * (2 if rival.basis == "cycle" != best.basis else 1)
        if np.mean(rival.errors**2) * luck < np.mean(best.errors**2):
            best = rival
    return best


def _level(series: Floats) -> Forecast:
    count, mean = len(series), series.mean()
    if count == 1:
        return Forecast("level", mean, np.empty(0), 1)
    errors = (series - mean) * np.sqrt(count / (count - 1))
    return Forecast("level", float(np.median(series)), errors, count)


def _trend(series: Floats, times: Ints, now: int) -> Forecast:
    slope = (series[-1] - series[0]) / (times[-1] - times[0])
    errors = (np.diff(series) - slope * np.diff(times)) * (len(series) - 1) / (len(series) - 2)
    return Forecast("trend", series[-1] + slope * (now - times[-1]), errors, 1)


def _cycles(series: Floats, times: Ints, timeline: Timeline) -> Iterator[Forecast]:
    for period in timeline.periods:
        values, when = series[-4 * period :], times[-4 * period :]
        phases = when % period
        counts = np.bincount(phases, minlength=period)
        is_paired, is_due = counts[phases] > 1, phases == timeline.now % period
        if not is_due.any() or len(values) - np.count_nonzero(counts) < 4:
            continue
        rises, waits = (
            each - (np.bincount(phases, each, period) / counts.clip(1))[phases]
            for each in (values, when)
        )
        peers = counts[phases][is_paired]
        for slope in (0, rises @ waits / max(waits @ waits, 1)):
            errors = (rises - slope * waits)[is_paired] * peers / (peers - 1)
            centre = np.mean((values + slope * (timeline.now - when))[is_due])
            # A pair gives its one error twice.
            free = len(values) - np.count_nonzero(counts) - bool(slope)
            kept = errors[np.argsort(abs(errors))[np.linspace(0, len(errors) - 1, free, dtype=int)]]
            yield Forecast("cycle", centre, kept * (1 + bool(slope) / free), is_due.sum())
