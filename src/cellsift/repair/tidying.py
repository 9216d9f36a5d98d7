"""Undoes the common ways in which a right value is written wrongly."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from cellsift.repair.amounts import Amounts
from cellsift.repair.dates import DateLayout
from cellsift.repair.forms import capitalize_words, laid_out, mask_of, squeeze
from cellsift.repair.profile import Profile
from cellsift.repair.shapes import classes_of, look
from cellsift.repair.sources import Source

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad\u2060"))
# Windows-1252 leaves five bytes undefined, which decoders pass through as controls.
_AS_LATIN = {
    ord(c): c.encode("cp1252")[0] for c in bytes(range(128, 160)).decode("cp1252", "ignore")
}
_OUTER_SYMBOLS = re.compile(r"^(?:([^\w\s])\1*\s*)|\s*([^\w\s])\2*$")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_CASES = (str.lower, str.upper, capitalize_words, str.capitalize)
_MOST_VALUES = 2000
_LEAST_PADDED = 0.03
_MOST_VOTERS = 200
_LEAST_VOTES = 2


def ungarbled(text: str) -> str:
    """Reverses UTF-8 that was read in an older encoding, and HTML's escapes."""
    if "&" in text and ";" in text:
        from html import unescape

        text = unescape(text)
    if text.isascii():
        return text
    as_latin = text.translate(_AS_LATIN)
    for garbled, encoding in ((as_latin, "latin-1"), (text, "mac_roman"), (text, "cp1251")):
        with suppress(UnicodeError):
            return ungarbled(garbled.encode(encoding).decode())
    return text


def _bare(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def _breaks(text: str) -> set[int]:
    """After how many letters and digits each group of them ends."""
    return set(accumulate(map(len, filter(None, _NOT_ALPHANUMERIC.split(text)))))


class Tidier:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def proposals(self, value: str) -> Iterator[tuple[Source, str | None]]:
        """Some of these are None, or the value unchanged."""
        profile = self._profile
        spaced = squeeze(value if value.isascii() else value.translate(_INVISIBLE))
        yield Source.SPACING, spaced
        yield Source.DECODED, ungarbled(value)
        if not spaced:
            return
        if not (spaced[0].isalnum() and spaced[-1].isalnum()):
            yield from ((Source.TRIMMED, text) for text in self._trimmed(spaced))
        if self._by_letters:
            yield Source.SAME_LETTERS, self._by_letters.get(_bare(value))
        if self._case:
            yield Source.CASE, self._case(spaced)
        if not any(map(str.isdecimal, value)):
            return
        is_odd = profile.shape_share(value) < 0.25
        if profile.dates:
            yield from self._dates(profile.dates, value)
            return
        if is_odd and "9" in self._usual_shape:
            yield Source.LAYOUT, self._laid_out(value)
        if profile.amounts:
            yield from self._numbers(profile.amounts, value, is_odd)

    def _laid_out(self, value: str) -> str | None:
        """Separators may be changed, added or dropped, but a group is not cut in a new place."""
        text = laid_out(value, mask_of(self._usual_shape))
        if text is None:
            return None
        before, after = _breaks(value), _breaks(text)
        return text if before <= after or after <= before else None

    def _dates(self, layout: DateLayout, value: str) -> Iterator[tuple[Source, str]]:
        readings = layout.rewrite(value)
        if len(readings) > 1:
            # Dates miswritten alike come from one place, and some can be read only one way.
            votes = self._date_orders.get(look(value), Counter())
            if len(votes) == 1 and votes.total() >= _LEAST_VOTES:
                readings = {order: readings[order] for order in votes if order in readings}
        source = Source.DATE if len(readings) == 1 else Source.EITHER_READING
        return ((source, text) for text in readings.values())

    @cached_property
    def _date_orders(self) -> dict[str, Counter[int]]:
        """For each look, how many of the column's miswritten dates have each order of parts."""
        profile, orders = self._profile, defaultdict[str, Counter[int]](Counter)
        assert profile.dates
        odd = [value for value in profile.values[:_MOST_VALUES] if not profile.dates.read(value)]
        for value in odd[:_MOST_VOTERS]:
            if len(readings := profile.dates.rewrite(value)) == 1:
                orders[look(value)].update(readings.keys())
        return dict(orders)

    def _numbers(
        self, amounts: Amounts, value: str, is_odd: bool
    ) -> Iterator[tuple[Source, str | None]]:
        if self._width and value.isdecimal():
            yield Source.PADDED, value.zfill(self._width)
            return
        numbers = amounts.rewrite(value) if is_odd else []
        source = Source.NUMBER if len(numbers) == 1 else Source.EITHER_READING
        yield from ((source, text.zfill(self._width)) for text in numbers)
        yield Source.RESCALED, amounts.rescale(value)

    def _trimmed(self, text: str) -> Iterator[str | None]:
        """Without a run of one symbol at either end, or at both."""
        for match in _OUTER_SYMBOLS.finditer(text):
            yield text[: match.start()] + text[match.end() :] or None
        yield _OUTER_SYMBOLS.sub("", text) or None

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        """The most frequent way to write each run of letters and digits."""
        counts = self._profile.counts
        repeated = [value for value in self._profile.values[:_MOST_VALUES] if counts[value] > 1]
        return {bare: value for value in reversed(repeated) if (bare := _bare(value))}

    @cached_property
    def _case(self) -> Callable[[str], str] | None:
        cased = [text[:30] for text in self._profile.sample[::4] if text.lower() != text.upper()]
        kept = {case: sum(case(value) == value for value in cased) for case in _CASES}
        best = max(kept, key=kept.__getitem__)
        return best if kept[best] > 0.6 * len(cased) else None

    @cached_property
    def _usual_shape(self) -> str:
        """The shape that most cells have, if there is one."""
        sample = self._profile.sample
        usual = Counter(map(classes_of, sample)).most_common(1)
        return usual[0][0] if usual and usual[0][1] > 0.6 * len(sample) else ""

    @cached_property
    def _width(self) -> int:
        """The length of a column of digit codes, some of which begin with a zero; else 0."""
        usual = self._usual_shape
        if set(usual) != {"9"}:
            return 0
        values = self._profile.values[:_MOST_VALUES]
        padded = sum(len(value) == len(usual) and value[0] == "0" for value in values)
        return len(usual) if padded > _LEAST_PADDED * len(values) else 0
