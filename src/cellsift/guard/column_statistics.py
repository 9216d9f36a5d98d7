"""What is watched in one column, from its summaries in the past batches and the new one."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from cellsift.guard.intervals import ABOVE, BELOW, EITHER, Statistic, literal
from cellsift.guard.scales import Clock, Quantile, RareShare, Ratio, Share
from cellsift.profile.column_summary import MOST_VALUES, ColumnSummary
from cellsift.profile.content import NUMERIC, QUANTITIES, Content
from cellsift.support.arrays import Floats
from cellsift.support.wording import quote
from cellsift.values.headers import header_words

# The assumed swings. For a share they are in log odds, and for a ratio in logarithms.
HABIT = 0.3
"""How values are written changes little from batch to batch."""
MIX = 0.42
"""Which values are common changes more."""
_SEASONAL = 0.6
"""Some things, such as the sign of a temperature, turn with the season."""
_LENGTH, _SIZE, _SPREADS, _HOURS, _SPAN = 0.035, 0.07, 0.12, 0.35, 0.15

_CREEP = 0.004
"""However close together its numbers lie, a column such as a counter may move by this share."""
_QUANTILES = {
    0.5: ("median {}", 0.5, 4),
    0.9: ("90th percentile {}", 2.5, 0.5),
    0.1: ("10th percentile {}", 2.5, 0.5),
}
"""By level: its name, its swing in `_SPREADS`, and its weight."""

_WATCHED_VALUES = 12
_FEWEST_ROWS = 10
_LAST_YEAR = 2200
_CALENDAR = {"quarter": 4, "month": 12, "week": 53, "weekday": 7, "dow": 7, "day": 31, "season": 4}
"""The greatest number that a part of a date can have, by the word for it."""


class ColumnSeries:
    """`summaries` ends with the new batch's, and has None where a batch lacks the column."""

    def __init__(
        self,
        column: str,
        content: Content,
        summaries: Sequence[ColumnSummary | None],
        accepted: Collection[str] = (),
    ) -> None:
        self._accepted = accepted
        self.column, self.content, self._summaries = column, content, summaries
        *self._past, self._new = [each for each in summaries if each]
        self._real = self._each(lambda summary: summary.real)

    def statistics(self) -> Iterator[Statistic]:
        """Those that name a cause most plainly come first."""
        yield self._marked("encoding", "garbled", "garbled text in {} of the values", ABOVE)
        rows = self._each(lambda summary: summary.rows)
        markers = "a null marker in {} of the rows"
        yield self._marked("null_marker", "marker", markers, ABOVE, MIX, rows)
        yield self._marked("empty", "empty", "empty in {} of the rows", EITHER, MIX, rows)
        if self.content is Content.EMPTY or not (self._new.real and np.nansum(self._real[:-1])):
            return
        is_calendar = self._is_calendar()
        if not is_calendar:
            yield self._stuck()
        yield from self._writing()
        if self.content is Content.DATE:
            yield from self._times()
        elif is_calendar:
            yield self._beyond_calendar(self._calendar_limit or _LAST_YEAR)
        elif self.content in NUMERIC:
            yield from self._numbers()
        else:
            yield from self._categories()

    @cached_property
    def _calendar_limit(self) -> int | None:
        """If the header names a part of a date, and the past values bear that out."""
        words = header_words(self.column).split()
        limit = max((_CALENDAR[word] for word in words if word in _CALENDAR), default=0)
        fits = all(
            len(each.values) <= limit + 1
            and not (each.quantile(1) > limit or each.count("fraction") or each.count("negative"))
            for each in self._past
        )
        return limit if limit and fits and self.content is not Content.DATE else None

    def _is_calendar(self) -> bool:
        """Whether its values move on with the date, as a month's name or a run's number do."""
        if self.content is Content.YEAR or self._calendar_limit:
            return True
        is_numbered = any("9" in form for form in self._past[-1].forms)
        is_constant = all(len(each.values) <= 1 for each in self._past)
        return is_numbered and is_constant and self.content not in NUMERIC

    def _beyond_calendar(self, limit: int) -> Statistic:
        beyond = self._each(lambda summary: np.mean(np.array(summary.quantiles or [0]) > limit))
        name = f"above {limit} in {{}} of the values"
        return self._share("impossible_dates", name, beyond * self._real, self._real, ABOVE, HABIT)

    def _stuck(self) -> Statistic:
        name = f"{literal(quote(next(iter(self._new.values))))} is {{}} of the values"
        counts = self._each(lambda summary: next(iter(summary.values.values()), 0))
        return self._share("stuck", name, counts, self._real, ABOVE, HABIT, padding=0.05)

    def _writing(self) -> Iterator[Statistic]:
        cased = self._each(lambda each: sum(map(each.count, ("upper", "lower", "mixed"))))
        if self.content not in NUMERIC:
            for case in ("upper", "lower", "mixed"):
                name = f"{case} case in {{}} of the values"
                yield self._marked("case", case, name, ABOVE, HABIT, cased)
        yield self._marked("form", "padded", "outer spaces in {} of the values", ABOVE)
        yield self._unseen("form", "a new form in {} of the values", lambda each: each.forms, HABIT)
        yield self._new_symbol()
        if self.content in NUMERIC:
            kind, noun = ("form", "number")
            if self.content is Content.DATE:
                kind, noun = ("impossible_dates", "real date")
            yield self._marked(kind, "unreadable", f"no {noun} in {{}} of the values", ABOVE)
        else:
            yield self._marked("form", "leading_zero", "a leading zero in {} of the values", BELOW)
            if not self._is_calendar():
                # Serial numbers grow longer.
                side = BELOW if self.content is Content.ID else EITHER
                name = "a typical length of {} characters"
                yield self._typical("length", "length", name, _LENGTH, side)

    def _new_symbol(self) -> Statistic:
        """Evidence is counted in different values, as one new name may bring any character."""
        seen: set[str] = set()
        counts, symbol = np.full(len(self._summaries), np.nan), ""
        for at, summary in enumerate(self._summaries):
            if summary:
                symbol = next((each for each in summary.symbols if each not in seen), "")
                holders = summary.symbols.get(symbol, 0)
                counts[at] = holders if holders > 1 and not np.isnan(counts).all() else 0
                seen |= summary.symbols.keys()
        name, example = "a new character in {} of the values", self._new.examples.get(symbol, "")
        share = self._share("form", name, counts, self._real, ABOVE, HABIT, example)
        return replace(share, scale=RareShare(0.0002))

    def _numbers(self) -> Iterator[Statistic]:
        readable = self._each(lambda summary: summary.count("readable"))
        signed = readable - self._each(lambda summary: summary.count("zero"))
        name = "below zero in {} of the values"
        yield self._marked("sign", "negative", name, EITHER, _SEASONAL, signed)
        like = next((each for each in reversed(self._past) if each.quantiles), None)
        if like is None:
            return
        _, size, _ = like.moments("size")
        unit = float(np.exp(np.nan_to_num(size)))
        ends = [(each.quantile(0.1), each.quantile(0.9)) for each in self._past if each.quantiles]
        # Near zero a ratio means nothing: 2 degrees is not twice 1.
        crosses_zero = np.min(ends) < 0 < np.max(ends)
        if crosses_zero:
            unit = 2 * float(np.abs(ends).max())
        spread = np.ptp(Quantile(0, unit, like).forward(np.array(like.quantiles[2:-2])))
        for level, (name, swings, weight) in _QUANTILES.items() if spread else ():
            values = self._each(lambda summary, level=level: summary.quantile(level))
            scale, swing = Quantile(level, unit, like), max(swings * _SPREADS * spread, _CREEP)
            yield Statistic(
                "scale", self.column, name, values, readable, scale, swing, weight=weight
            )
        swing = _SIZE if spread and not crosses_zero else MIX
        yield replace(self._typical("scale", "size", "a typical size of {}", swing), weight=4)
        if self.content in QUANTITIES:
            name = "zero in {} of the values"
            yield self._share("scale", name, readable - signed, readable, ABOVE, MIX, padding=0.04)
        name = "decimals in {} of the values"
        yield self._marked("decimals", "fraction", name, EITHER, MIX, signed)
        name = "zeros alone after the point in {} of the values"
        yield self._marked("decimals", "point_zero", name, ABOVE, _SEASONAL)

    def _times(self) -> Iterator[Statistic]:
        readable = self._each(lambda summary: summary.count("readable"))
        # Bare dates cover the whole of their last day.
        spans = self._each(lambda summary: summary.quantile(0.975) - summary.quantile(0.025) + 1)
        name = "the dates span {} days"
        yield Statistic("date_range", self.column, name, spans, readable, Ratio(0.5), _SPAN)
        x, y = (self._each(lambda s, axis=axis: s.moments(f"clock_{axis}")[1]) for axis in "xy")
        if np.isnan(x[:-1]).all():
            return
        mean_x, mean_y = np.nanmean(x[:-1]), np.nanmean(y[:-1])
        # Times that go evenly round the clock have no centre, and bare dates have no times.
        if (focus := np.hypot(mean_x, mean_y)) > 0.15 and mean_x < 0.9999:
            hours = 12 / np.pi
            deviation = hours * np.sqrt(max(1 - focus**4, 0) / 2) / focus
            scale = Clock(np.arctan2(mean_y, mean_x) * hours, deviation)
            values = scale.unwound(np.arctan2(y, x) * hours)
            name = "times of day centre on {}"
            yield Statistic("time_of_day", self.column, name, values, readable, scale, _HOURS)

    def _categories(self) -> Iterator[Statistic]:
        name = "a new value in {} of the rows"
        swing = HABIT if all(len(each.values) <= _WATCHED_VALUES for each in self._past) else MIX
        yield self._unseen("new_category", name, lambda summary: summary.values, swing)
        past = [each for each in self._past if each.real]
        always = [value for value in past[-1].values if all(value in s.values for s in past)]
        for value in always[:_WATCHED_VALUES]:
            counts = self._each(lambda summary, value=value: _at_most(summary, value))
            name = f"{literal(quote(value))} is {{}} of the values"
            yield self._share("missing_category", name, counts, self._real, BELOW, HABIT, value)

    def _unseen(
        self, kind: str, name: str, tally: Callable[[ColumnSummary], dict[str, int]], swing: float
    ) -> Statistic:
        """The share of each batch that no batch before it had."""
        seen: set[str] = set()
        fresh, listed = np.full((2, len(self._summaries)), np.nan)
        news: list[str] = []
        for at, summary in enumerate(self._summaries):
            if summary and (counts := tally(summary)):
                news = [each for each in counts if not (each in seen or each in self._accepted)]
                if not seen:
                    # What the first batch holds once estimates what it has not seen (Good-Turing).
                    news = [each for each, count in counts.items() if count == 1]
                fresh[at], listed[at] = sum(map(counts.__getitem__, news)), sum(counts.values())
                if not seen:
                    fresh[at], listed[at] = fresh[at] + summary.real - listed[at], summary.real
                seen |= counts.keys()
        example = news[0] if news else ""
        example = self._new.examples.get(example, "") if kind == "form" else example
        return self._share(kind, name, fresh, listed, ABOVE, swing, example)

    def _typical(
        self, kind: str, measure: str, name: str, swing: float, side: int = EITHER
    ) -> Statistic:
        """A geometric mean."""
        counts, means, deviations = (
            self._each(lambda summary, at=at: summary.moments(measure)[at]) for at in range(3)
        )
        deviation = float(np.nan_to_num(deviations[:-1]).max())
        # Values that differ widely within a batch differ more between batches too.
        swing = float(np.hypot(swing, _SPREADS / 2 * deviation))
        values = np.where(counts >= np.minimum(self._real, _FEWEST_ROWS), np.exp(means), np.nan)
        return Statistic(kind, self.column, name, values, counts, Ratio(deviation), swing, side)

    def _marked(
        self,
        kind: str,
        mark: str,
        name: str,
        side: int,
        swing: float = HABIT,
        among: Floats | None = None,
    ) -> Statistic:
        counts = self._each(lambda summary: summary.count(mark))
        example = self._new.examples.get(mark, "") if side == ABOVE else ""
        among = self._real if among is None else among
        return self._share(kind, name, counts, among, side, swing, example)

    def _share(
        self,
        kind: str,
        name: str,
        counts: Floats,
        among: Floats,
        side: int,
        swing: float,
        example: str = "",
        padding: float = 0.01,
    ) -> Statistic:
        values = counts / np.where(among > 0, among, np.nan)
        scale = Share(padding)
        return Statistic(kind, self.column, name, values, among, scale, swing, side, 1, example)

    def _each(self, measure: Callable[..., Any]) -> Floats:
        return np.array([measure(each) if each else np.nan for each in self._summaries], np.float64)


def _at_most(summary: ColumnSummary, value: str) -> int:
    """A value that a full list lacks is no commoner than its last."""
    floor = min(summary.values.values()) if len(summary.values) == MOST_VALUES else 0
    return summary.values.get(value, floor)
