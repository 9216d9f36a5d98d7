"""What a feed's dates say: when each batch came, and whether a new one's dates can be right."""

from collections.abc import Iterator, Mapping
from time import time

import numpy as np

from cellsift.guard.forecast import Timeline
from cellsift.guard.incident import Incident, Trace, past_batches
from cellsift.guard.scales import show_date
from cellsift.profile.column_summary import ColumnSummary
from cellsift.support.arrays import Floats, Ints

Series = list[ColumnSummary | None]
"""A column's summaries in the past batches and then the new one."""

_CYCLES = {1 / 24: 24, 1: 7, 7: 52, 30.44: 12, 91.31: 4}
"""By the days from one batch to the next, the batches in a cycle."""
_UNDATED_CYCLES = (7, 5, 12, 24)
_EARLY, _LATE = 0.025, 0.975
"""The ends of a batch's dates, but for strays."""


def timeline_of(dates: Mapping[str, Series], batches: int) -> Timeline:
    """By the first column of dates that moves on in even steps, or else by counting."""
    for series in dates.values():
        middles = _quantiles(series, 0.5)
        if batches < 2 or np.isnan(middles).any():
            continue
        steps = np.diff(middles[_in_order(middles[:-1])])
        usual = np.median(steps)
        step = next((days for days in _CYCLES if abs(usual / days - 1) < 0.25), None)
        if step and np.mean(steps > step / 2) >= 0.8:
            times = np.rint((middles - middles[-2]) / step).astype(np.int64)
            return Timeline(times[:-1], int(times[-1]), (_CYCLES[step],), is_dated=True)
    return Timeline(np.arange(batches), batches, _UNDATED_CYCLES)


def date_incidents(column: str, series: Series) -> Iterator[Incident]:
    early, middle, late, last = (_quantiles(series, each) for each in (_EARLY, 0.5, _LATE, 1))
    past = _in_order(middle[:-1])
    if not len(past) or np.isnan(late[-1]):
        return
    before, after, previous = past[:-1], past[1:], past[-1]
    # Dates of birth can creep on by chance, so a short history must show clear steps.
    advances = late[after] > last[before] if len(after) > 2 else middle[after] > late[before]
    always_advances = len(after) > 0 and advances.all()
    never_returns = (last[after] >= early[before]).all()
    reached, found = show_date(late[previous]), show_date(late[-1])
    told = f"{column}: dates reach {found}; {past_batches(1)} reached {reached}"
    is_behind = late[-1] <= late[previous] if always_advances else False
    is_behind |= never_returns and last[-1] < early[previous]
    if is_behind and not _fills_gap(early, late, before, after):
        trace = Trace(late, late[previous], np.inf, show_date)
        yield Incident("stale_dates", column, f"after {reached}", found, told, trace=trace)
    span = late[previous] - early[previous]
    limit = max(time() / 86_400, late[past].max()) + max(366, 10 * span)
    if middle[-1] > limit:
        trace = Trace(late, -np.inf, limit, show_date)
        expected = f"before {show_date(np.floor(limit))}"
        yield Incident("impossible_dates", column, expected, found, told, trace=trace)


def _fills_gap(early: Floats, late: Floats, before: Ints, after: Ints) -> bool:
    """Whether the new batch is one that the history skipped."""
    steps = late[after] - late[before]
    is_between = (late[before] < late[-1]) & (late[-1] < late[after])
    is_clear = (late[before] < early[-1]) & (late[-1] < early[after])
    return bool(len(steps) and (is_clear | is_between & (steps > 1.5 * np.median(steps))).any())


def _in_order(middles: Floats) -> Ints:
    """The batches that have dates. A few that came late are put in their place."""
    dated = np.flatnonzero(np.isfinite(middles))
    if 5 * np.count_nonzero(np.diff(middles[dated]) < 0) > len(dated):
        return dated
    return dated[np.argsort(middles[dated], kind="stable")]


def _quantiles(series: Series, level: float) -> Floats:
    return np.array([each.quantile(level) if each else np.nan for each in series])
