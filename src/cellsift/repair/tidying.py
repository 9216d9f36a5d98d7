"""Undoes the common ways in which a right value is written wrongly."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate

import numpy as np

from cellsift.profile.meaning.text import decoded
from cellsift.repair.amounts import Amounts
from cellsift.repair.forms import capitalize_words, laid_out, mask_of
from cellsift.repair.sources import Source
from cellsift.repair.usage import Usage
from cellsift.values.date_format import DateFormat
from cellsift.values.dates import Order, read_moments
from cellsift.values.shapes import pattern_of, shape_of
from cellsift.values.spacing import tidy_spaces

_OUTER_SYMBOLS = re.compile(r"^(?:([^\w\s])\1*\s*)|\s*([^\w\s])\2*$")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_CASES = (str.lower, str.upper, capitalize_words, str.capitalize)
_MOST_VALUES = 2000
_MOST_VOTERS = 200
_LEAST_VOTES = 2


def _bare(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def _breaks(text: str) -> set[int]:
    """After how many letters and digits each group of them ends."""
    return set(accumulate(map(len, filter(None, _NOT_ALPHANUMERIC.split(text)))))


class Tidier:
    def __init__(self, usage: Usage, amounts: Amounts | None) -> None:
        self._usage, self._conventions, self._amounts = usage, usage.conventions, amounts

    def proposals(self, value: str) -> Iterator[tuple[Source, str | None]]:
        """Some of these are None, or the value unchanged."""
        spaced = tidy_spaces(value)
        yield Source.SPACING, spaced
        yield Source.DECODED, decoded(value)
        if not spaced:
            return
        if not (spaced[0].isalnum() and spaced[-1].isalnum()):
            yield from ((Source.TRIMMED, text) for text in self._trimmed(spaced))
        if self._by_letters:
            yield Source.SAME_LETTERS, self._by_letters.get(_bare(value))
        if self._case:
            yield Source.CASE, self._case(spaced)
        if not any(map(str.isnumeric, value)):
            return
        if layout := self._conventions.date_format:
            yield from self._dates(layout, spaced)
            return
        is_odd = self._usage.pattern_count(value) < 0.25 * self._usage.patterned_rows
        if is_odd and "9" in self._usual_pattern and not self._conventions.holds_amounts:
            yield Source.LAYOUT, self._laid_out(value)
        if self._amounts:
            yield from self._numbers(self._amounts, value, is_odd)

    def _laid_out(self, value: str) -> str | None:
        """Separators may be changed, added or dropped, but a group is not cut in a new place."""
        text = laid_out(value, mask_of(self._usual_pattern))
        if text is None:
            return None
        before, after = _breaks(value), _breaks(text)
        return text if before <= after or after <= before else None

    def _dates(self, layout: DateFormat, value: str) -> Iterator[tuple[Source, str]]:
        readings = layout.rewrite(value)
        if len(readings) > 1:
            # Dates miswritten alike come from one place, and some can be read only one way.
            votes = self._date_orders.get(shape_of(value), Counter())
            if len(votes) == 1 and votes.total() >= _LEAST_VOTES:
                readings = {order: readings[order] for order in votes if order in readings}
        source = Source.DATE if len(readings) == 1 else Source.EITHER_READING
        return ((source, text) for text in readings.values())

    @cached_property
    def _date_orders(self) -> dict[str, Counter[Order]]:
        """For each shape, how many of the column's miswritten dates have each order of parts."""
        column, orders = self._usage.column, defaultdict[str, Counter[Order]](Counter)
        shapes = column.texts.shapes["shape"]
        kinds, places = np.unique(shapes, return_inverse=True)
        is_odd = shapes != kinds[np.bincount(places, column.counts).argmax()]
        for value in column.values.filter(is_odd).head(_MOST_VOTERS).to_list():
            readings = read_moments(value)
            # `4/4/2020` has one meaning, in either order.
            if len(readings) == 1 and all(each.day.day > 12 for each in readings.values()):
                orders[shape_of(value)].update(readings.keys())
        return dict(orders)

    def _numbers(
        self, amounts: Amounts, value: str, is_odd: bool
    ) -> Iterator[tuple[Source, str | None]]:
        width = self._conventions.code_width
        if width and value.isdecimal():
            yield Source.PADDED, value.zfill(width)
            return
        numbers = amounts.rewrite(value) if is_odd else []
        source = Source.NUMBER if len(numbers) == 1 else Source.EITHER_READING
        yield from ((source, text.zfill(width)) for text in numbers)
        yield Source.RESCALED, amounts.rescale(value)

    def _trimmed(self, text: str) -> Iterator[str | None]:
        """Without a run of one symbol at either end, or at both."""
        for match in _OUTER_SYMBOLS.finditer(text):
            yield text[: match.start()] + text[match.end() :] or None
        yield _OUTER_SYMBOLS.sub("", text) or None

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        """The most frequent way to write each run of letters and digits."""
        counts = self._usage.counts
        repeated = [value for value in self._usage.values[:_MOST_VALUES] if counts[value] > 1]
        return {bare: value for value in reversed(repeated) if (bare := _bare(value))}

    @cached_property
    def _case(self) -> Callable[[str], str] | None:
        cased = [
            text[:30] for text in self._conventions.sample[::4] if text.lower() != text.upper()
        ]
        kept = {case: sum(case(value) == value for value in cased) for case in _CASES}
        best = max(kept, key=kept.__getitem__)
        return best if kept[best] > 0.6 * len(cased) else None

    @cached_property
    def _usual_pattern(self) -> str:
        """The pattern that most cells have, if there is one."""
        sample = self._conventions.sample
        usual = Counter(map(pattern_of, sample)).most_common(1)
        return usual[0][0] if usual and usual[0][1] > 0.6 * len(sample) else ""
