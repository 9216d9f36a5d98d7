"""Rewrites a number: its unit, scale, decimal mark, digit groups and rounding."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

import polars as pl

from cellsift.representation.conventions import uses_decimal_comma

_FACTORS = ("10", "100", "1000", "1000000", "12", "60")
_SCALES = (Decimal(1), *map(Decimal, _FACTORS), *(1 / Decimal(factor) for factor in _FACTORS))
_GROUP_MARKS = {".": ",'’ \u00a0\u202f", ",": ".'’ \u00a0\u202f"}
_PATTERNS = {
    mark: re.compile(
        rf"(\D*?)([-+]?)(\d{{1,3}}(?:([{groups}])\d{{2,3}})*?[{groups}]\d{{3}}|\d{{0,30}})"
        rf"(?:\{mark}(\d{{1,30}}))?(?<=\d)([eE][-+]?\d{{1,2}}|[eE][-+]0\d\d)?(\D*)"
    )
    for mark, groups in _GROUP_MARKS.items()
}
_EXACT = Context(prec=200, rounding=ROUND_HALF_UP)
_WITHOUT_NOISE = Context(prec=13)
_UNIT = re.compile(r"[^\W\d_]+|[^\w\s.,()]")


@dataclass(frozen=True, slots=True)
class Written:
    """A value that holds exactly one number."""

    prefix: str
    number: Decimal
    suffix: str
    decimals: int
    group: str

    @property
    def unit(self) -> str:
        found = _UNIT.search(self.prefix + " " + self.suffix)
        return found[0].casefold() if found else ""


def read_number(text: str, mark: str) -> Written | None:
    match = _PATTERNS[mark].fullmatch(text)
    if not match:
        return None
    prefix, sign, whole, _, fraction, exponent, suffix = match.groups("")
    if prefix.endswith((".", ",")):
        return None
    group = "" if whole.isdecimal() or not whole else whole[-4]
    digits = whole.replace(group, "")
    if not (digits + fraction).isdecimal():
        return None
    number = Decimal(f"{sign}{digits}.{fraction}{exponent}")
    return Written(prefix, number, suffix, len(fraction), group)


@dataclass(frozen=True)
class Number:
    read_mark: str
    write_mark: str
    scale: Decimal = Decimal(1)
    decimals: int | None = None
    """None writes as many as the number needs."""
    group: str = ""
    prefix: str = ""
    suffix: str = ""
    unit: str | None = None
    """How the value's unit must begin, so that a lesson on ounces is not applied to litres."""

    @property
    def doubt(self) -> float:
        return (
            0.03
            + 0.03 * (self.scale != 1)
            + 0.1 * (self.read_mark != self.write_mark and self.scale != 1)
            + 0.02 * (self.read_mark != self.write_mark)
            + {None: 0.0, 0: 0.2}.get(self.decimals, 0.02)
            + 0.6 * (self.unit is None)
        )

    def __call__(self, text: str) -> str | None:
        written = read_number(text, self.read_mark)
        if written is None or not self._accepts(written.unit):
            return None
        return self.prefix + self.write(written.number) + self.suffix

    def _accepts(self, unit: str) -> bool:
        if self.unit is None or unit == self.unit:
            return True
        return self.scale == 1 and bool(self.unit) and unit.startswith(self.unit)

    def write(self, number: Decimal) -> str:
        if self.scale != 1:
            number = _WITHOUT_NOISE.multiply(number, self.scale)
        if self.decimals is not None:
            number = _EXACT.quantize(number, Decimal(1).scaleb(-self.decimals))
        else:
            short = _WITHOUT_NOISE.normalize(number)
            # Float noise is a long run of zeros or nines; other long numbers keep every digit.
            noisy = number != number.to_integral_value() and len(short.as_tuple().digits) < 11
            number = short if noisy else _EXACT.normalize(number)
        return f"{number:,f}".translate({44: self.group, 46: self.write_mark})


def number_steps(old: str, new: str) -> Iterator[Number]:
    """The rewritings that turn `old` into `new`."""
    for read_mark in ".,":
        source = read_number(old, read_mark)
        for write_mark in ".," if source else "":
            target = read_number(new, write_mark)
            if source and target:
                yield from _rewritings(source, target, new, read_mark, write_mark)


def _rewritings(
    source: Written, target: Written, new: str, read_mark: str, write_mark: str
) -> Iterator[Number]:
    for scale in _SCALES:
        if abs(source.number * scale - target.number) > Decimal("0.5"):
            continue
        for decimals in (None, target.decimals):
            for unit in (source.unit[:1] if scale == 1 else source.unit, None):
                step = Number(
                    read_mark,
                    write_mark,
                    scale,
                    decimals,
                    target.group,
                    target.prefix,
                    target.suffix,
                    unit,
                )
                if target.prefix + step.write(source.number) + target.suffix == new:
                    yield step
        if not target.number:
            return  # Zero says nothing about the scale.


@dataclass(frozen=True)
class NumberStyle:
    """How a column writes its numbers, and how large they are."""

    writer: Number
    low: float
    middle: float
    high: float

    def rewrite(self, text: str) -> list[str]:
        """`text` in this style; two results where its mark could be a decimal or a group."""
        numbers = (read_number(text.strip(), mark) for mark in ".,")
        decimals = self.writer.decimals
        return [
            self._write(written.number)
            for written in numbers
            if written
            and (
                decimals is None
                or round(float(written.number), decimals) == float(f"{written.number:.13g}")
            )
        ]

    def rescale(self, text: str) -> str | None:
        """A number far outside the usual ones, with its sign or power of ten put right."""
        written = read_number(text, self.writer.read_mark)
        if written is None or not written.number or not self.middle:
            return None
        number = abs(written.number) if self.middle > 0 else -abs(written.number)
        if self.strangeness(float(number)) > 1:
            number = number.scaleb(round(math.log10(self.middle / float(number))))
        return None if number == written.number else self._write(number)

    def strangeness(self, number: float) -> float:
        """0 among the usual numbers; it grows with the logarithm of the distance from them."""
        spread = self.high - self.low or abs(self.middle) / 10 or 1
        return math.log1p(max(self.low - number, number - self.high, 0) / spread)

    def _write(self, number: Decimal) -> str:
        return self.writer.prefix + self.writer.write(number) + self.writer.suffix


def learn_number_style(values: list[str]) -> NumberStyle | None:
    """How most of these values write a number, if they are numbers."""
    if 2 * sum(bool(read_number(v, ".") or read_number(v, ",")) for v in values[::4]) <= len(
        values[::4]
    ):
        return None
    commas = any("," in value for value in values)
    mark = "," if commas and uses_decimal_comma(pl.Series(values)) else "."
    found = [written for value in values if (written := read_number(value, mark))]
    affixes = Counter((written.prefix, written.suffix) for written in found)
    if 2 * max(affixes.values(), default=0) <= len(values):
        return None
    prefix, suffix = affixes.most_common(1)[0][0]
    decimals, share = Counter(written.decimals for written in found).most_common(1)[0]
    groups = Counter(written.group for written in found if abs(written.number) >= 1000)
    writer = Number(
        mark,
        mark,
        decimals=decimals if decimals and share > 0.93 * len(found) else None,
        group=groups.most_common(1)[0][0] if groups else "",
        prefix=prefix,
        suffix=suffix,
    )
    sizes = sorted(float(written.number) for written in found)
    edge = len(sizes) // 10
    return NumberStyle(writer, sizes[edge], sizes[len(sizes) // 2], sizes[-1 - edge])
