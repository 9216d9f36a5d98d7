"""Where the marks of an incident's plot go."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellsift.guard.incident import Trace

_LEFT, _RIGHT, _TOP, _BOTTOM = 100, 500, 14, 126
_LINE_HEIGHT = 13


class Point(NamedTuple):
    x: float
    y: float
    batch: str
    value: str


@dataclass(frozen=True)
class Plot:
    """In the units of an SVG picture 640 wide and 150 high."""

    is_log: bool
    past: list[Point]
    new: Point
    band: tuple[float, float]
    """The top and the height of what would have passed."""
    ticks: list[tuple[float, str]]

    @staticmethod
    def of(trace: Trace, names: Sequence[str]) -> "Plot":
        known = np.flatnonzero(np.isfinite(trace.values))
        values, ends = trace.values[known], [x for x in (trace.low, trace.high) if np.isfinite(x)]
        least, most = min([*values, *ends]), max([*values, *ends])
        # After a change of scale, an even axis would squash the history flat.
        is_log = trace.may_be_log and least > 0 and most > 30 * least
        stretch = np.log if is_log else np.float64

        def height(value: float) -> float:
            rise = stretch(min(max(value, least), most)) - stretch(least)
            share = rise / (stretch(most) - stretch(least)) if most > least else 0.5
            return round(float(_BOTTOM - share * (_BOTTOM - _TOP)), 1)

        across = np.interp(known, [known[0], known[-1]], [_LEFT + 16, _RIGHT]).round(1)
        *past, new = (
            Point(float(x), height(value), names[at], trace.show(value))
            for x, at, value in zip(across, known.tolist(), values, strict=True)
        )
        ticks: list[tuple[float, str]] = []
        for value in (*ends, values[:-1].min(), values[:-1].max(), values[-1]):
            if all(abs(height(value) - y) >= _LINE_HEIGHT for y, _ in ticks):
                ticks.append((height(value), trace.show(value)))
        top = height(trace.high) - (8 if trace.high > most else 0)
        bottom = height(trace.low) + (8 if trace.low < least else 0)
        return Plot(bool(is_log), past, new, (top, max(round(bottom - top, 1), 2)), ticks)
