"""Undoes the common ways in which a right value is written wrongly."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from cellsift.repair.amounts import Amounts
from cellsift.repair.profile import Profile
from cellsift.repair.shapes import shape
from cellsift.repair.sources import Source
from cellsift.repair.steps import CASES, Layout, Step, squeeze

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad\u2060"))
_OUTER_SYMBOLS = re.compile(r"^(?:([^\w\s])\1*\s*)|\s*([^\w\s])\2*$")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MOST_VALUES = 2000


def ungarbled(text: str) -> str:
    """Reverses UTF-8 that was read in an older encoding, and HTML's escapes."""
    if "&" in text and ";" in text:
        text = html.unescape(text)
    if text.isascii():
        return text
    # Windows-1252 leaves five bytes undefined, which decoders pass through as controls.
    as_latin = "".join(
        c if c < "\u0100" else c.encode("cp1252", "ignore").decode("latin-1") or c for c in text
    )
    for garbled, encoding in ((as_latin, "latin-1"), (text, "mac_roman"), (text, "cp1251")):
        with suppress(UnicodeError):
            return ungarbled(garbled.encode(encoding).decode())
    return text


def _bare(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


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
        yield Source.SAME_LETTERS, self._by_letters.get(_bare(value))
        if self._case:
            yield Source.CASE, self._case(spaced)
        fine = shape(value)
        if "9" not in fine:
            return
        is_odd = profile.shapes[fine] < profile.rows / 4
        if self._layout and is_odd:
            yield Source.LAYOUT, self._layout(value)
        if profile.dates:
            dates = profile.dates.rewrite(value)
            source = Source.DATE if len(dates) == 1 else Source.EITHER_READING
            yield from ((source, text) for text in dates)
        elif profile.amounts:
            yield from self._numbers(profile.amounts, value, is_odd)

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
        repeated = [value for value in self._profile.values[:_MOST_VALUES] if counts[value] != 1]
        return {bare: value for value in reversed(repeated) if (bare := _bare(value))}

    @cached_property
    def _case(self) -> Step | None:
        cased = [text[:30] for text in self._profile.sample[::4] if text.lower() != text.upper()]
        kept = {case: sum(case(value) == value for value in cased) for case in CASES}
        best = max(kept, key=kept.__getitem__)
        return best if kept[best] > 0.6 * len(cased) else None

    @cached_property
    def _usual_shape(self) -> str:
        """The shape that most cells have, if there is one."""
        sample = self._profile.sample
        usual = Counter(map(shape, sample)).most_common(1)
        return usual[0][0] if usual and usual[0][1] > 0.6 * len(sample) else ""

    @cached_property
    def _layout(self) -> Layout | None:
        return Layout.of(self._usual_shape) if "9" in self._usual_shape else None

    @cached_property
    def _width(self) -> int:
        """The length of a column of digit codes, some of which begin with a zero; else 0."""
        usual = self._usual_shape
        if set(usual) != {"9"}:
            return 0
        values = self._profile.values[:_MOST_VALUES]
        return len(usual) if any(len(v) == len(usual) and v[0] == "0" for v in values) else 0
