"""Steps that rewrite a number: its unit, scale, decimal mark, digit groups and rounding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal

from cellsift.profile.meaning.amounts import FACTORS, readings
from cellsift.values.number_style import NumberStyle
from cellsift.values.numbers import Amount, read_amount, without_float_noise
from cellsift.values.units import unit_name

_SCALES = [(1, 1), *((each, 1) for each in FACTORS), *((1, each) for each in FACTORS)]
_EXACT = Context(prec=200, rounding=ROUND_HALF_UP)
_SCALED = Context(prec=15)
_MOST_DIGITS = 40


@dataclass(frozen=True)
class Restyle:
    """Writes an amount of one unit in another style."""

    unit: str
    decimal_comma: bool
    style: NumberStyle
    """With no `minus`, each negative number keeps its own."""
    keeps_digits: bool = False
    scale: tuple[int, int] = (1, 1)
    """A factor and a divisor."""
    rounds: bool = False

    @property
    def fluke_odds(self) -> float:
        rescaling = 1 if self.scale == (1, 1) else 2 if self.unit else 20
        writing = 0.5 if self.keeps_digits else 2 if self.style.fewest_decimals else 1
        return 0.015 * rescaling * writing * (8 if self.rounds else 1)

    def __call__(self, text: str) -> str | None:
        amount = read_amount(text, self.decimal_comma)
        if not amount or amount.limit or unit_name(amount.unit) != self.unit:
            return None
        if abs(amount.number.adjusted()) > _MOST_DIGITS or len(amount.digits) > _MOST_DIGITS:
            return None
        style = replace(self.style, minus=self.style.minus or amount.minus or "-#")
        number = without_float_noise(amount.number)
        if self.keeps_digits and number == amount.number:
            written = style.prefix + amount.digits + style.suffix
            return style.minus.replace("#", written) if amount.minus else written
        if self.scale != (1, 1):
            number = _SCALED.divide(_EXACT.multiply(number, self.scale[0]), self.scale[1])
        if self.rounds:
            number = _EXACT.quantize(number, Decimal(1).scaleb(-style.fewest_decimals))
        return style.write(number)


def number_steps(old: str, new: str) -> Iterator[Restyle]:
    """The steps that turn `old` into `new`."""
    for comma, source in readings(old).items():
        for new_comma, target in readings(new).items():
            # A number with no mark says nothing against the one that it had.
            mark = "," if (new_comma if target.decimals or target.grouping else comma) else "."
            # More than a unit makes it an address, say, whose words belong to this value alone.
            if len(target.unit.split()) < 2:
                steps = _candidates(source, comma, target, mark)
                yield from (step for step in steps if step(old) == new)


def _candidates(source: Amount, comma: bool, target: Amount, mark: str) -> Iterator[Restyle]:
    minus = "" if source.minus == target.minus else target.minus
    style = NumberStyle(target.prefix, target.suffix, mark, target.grouping, 0, minus)
    unit, padded = unit_name(source.unit), replace(style, fewest_decimals=target.decimals)
    yield Restyle(unit, comma, replace(style, grouping=""), keeps_digits=True)
    # Zero says nothing about the scale.
    for factor, divisor in _SCALES if target.number else _SCALES[:1]:
        if abs(source.number * factor / divisor - target.number) <= Decimal("0.5"):
            plain = Restyle(unit, comma, style, scale=(factor, divisor))
            yield from (plain, replace(plain, style=padded))
            if source.number * factor / divisor != target.number:
                yield replace(plain, style=padded, rounds=True)
