"""Rewrites a number: its unit, scale, decimal mark, digit groups and rounding."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from typing import NamedTuple

_FACTORS = ("10", "100", "1000", "1000000", "12", "60")
_SCALES = (Decimal(1), *map(Decimal, _FACTORS), *(1 / Decimal(factor) for factor in _FACTORS))
_GROUP_MARKS = {".": ",'’ \u00a0\u202f", ",": ".'’ \u00a0\u202f"}
_EXACT = Context(prec=200, rounding=ROUND_HALF_UP)
_WITHOUT_NOISE = Context(prec=13)


class Written(NamedTuple):
    """A value that holds exactly one number."""

    prefix: str
    number: Decimal
    suffix: str
    decimals: int
    group: str

    @property
    def unit(self) -> str:
        found = re.search(r"[^\W\d_]+|[^\w\s.,()]", self.prefix + " " + self.suffix)
        return found[0].casefold() if found else ""


@cache
def _pattern(mark: str) -> re.Pattern[str]:
    groups = _GROUP_MARKS[mark]
    return re.compile(
        rf"(\D*?)([-+]?)(\d{{1,3}}(?:([{groups}])\d{{2,3}})*?[{groups}]\d{{3}}|\d{{0,30}})"
        rf"(?:\{mark}(\d{{1,30}}))?(?<=\d)([eE][-+]?\d{{1,2}}|[eE][-+]0\d\d)?(\D*)"
    )


@lru_cache(maxsize=1024)
def read_number(text: str, mark: str) -> Written | None:
    match = _pattern(mark).fullmatch(text)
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
        rescales, remarks = self.scale != 1, self.read_mark != self.write_mark
        return (
            0.015
            * (2 if rescales else 1)
            * ((6 if rescales else 3) if remarks else 1)
            * {None: 1, 0: 8}.get(self.decimals, 3)
            * (40 if self.unit is None else 1)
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
    words = re.findall(r"[^\W\d_]+", target.prefix + " " + target.suffix)
    if len(words) > 1:
        return  # More than a unit: an address, say, whose words belong to this value alone.
    for scale in _SCALES:
        if abs(source.number * scale - target.number) > Decimal("0.5"):
            continue
        for decimals in (None, target.decimals):
            for unit in (source.unit[:1] if scale == 1 and not words else source.unit, None):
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
