"""One thing that is wrong with a batch as a whole."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cellsift.guard.intervals import Alarm
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote

KINDS = (
    *("missing_column", "new_column", "seen_before", "repeated_rows", "broken_rows", "swapped"),
    *("stated_rule", "encoding", "null_marker", "empty", "stuck", "case", "form", "length"),
    *(
        "impossible_dates",
        "stale_dates",
        "sign",
        "scale",
        "decimals",
        "new_category",
        "missing_category",
    ),
    *("volume", "repeated_keys", "date_range", "time_of_day", "learned_rule", "wrong_cells"),
)


@dataclass(frozen=True, eq=False)
class Trace:
    """What a plot shows."""

    values: Floats
    """For each past batch and then the new one; NaN where a batch has none."""
    low: float
    high: float
    """What would have passed. Either may be infinite."""
    show: Callable[[float], str]
    may_be_log: bool = False

    def allows(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True, eq=False)
class Incident:
    kind: str
    column: str | None
    expected: str
    found: str
    reason: str
    excess: float = np.inf
    """How far out it lies, in margins. It is infinite where no chance is involved."""
    trace: Trace | None = None
    keys: tuple[str, ...] = ()
    """The other columns that it concerns."""
    example: str = ""

    @staticmethod
    def of(alarm: Alarm) -> "Incident":
        statistic, show = alarm.statistic, alarm.statistic.scale.show
        past = statistic.values[:-1][np.isfinite(statistic.values[:-1])]
        found, low, high = show(statistic.values[-1]), show(past.min()), show(past.max())
        if alarm.high == np.inf:
            expected = f"at least {show(alarm.low)}"
        elif alarm.low == -np.inf:
            expected = f"at most {show(alarm.high)}"
        else:
            expected = f"{show(alarm.low)} to {show(alarm.high)}"
        reason = statistic.name.format(found)
        if statistic.example and "'" not in statistic.name:
            reason += f", such as {quote(statistic.example)}"
        usual = f"had {low}" if low == high else f"lay between {low} and {high}"
        reason += f"; {past_batches(len(past))} {usual}"
        if alarm.basis in ("trend", "cycle"):
            reason += f", and their {alarm.basis} calls for {expected}"
        elif past.min() <= statistic.values[-1] <= past.max():
            reason += f", and the latest call for {expected}"
        may_be_log = statistic.kind in ("scale", "volume")
        trace = Trace(statistic.values, alarm.low, alarm.high, show, may_be_log)
        return Incident(
            statistic.kind,
            statistic.column,
            expected,
            found,
            reason if statistic.column is None else f"{statistic.column}: {reason}",
            alarm.excess,
            trace,
            statistic.keys,
            statistic.example,
        )


def past_batches(count: int) -> str:
    return "the last batch" if count == 1 else f"the last {count} batches"
