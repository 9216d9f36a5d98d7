"""Units of measure and currencies, as people write them beside a number."""

import re

from cellsift.values.numbers import CURRENCY_SYMBOLS, Amount

# Only names that mean one thing in any case: `mg` is not `Mg`, nor `Mb` `MB`.
_SPELLINGS = {
    "oz": "ounce ounces",
    "lb": "lbs pound pounds",
    "kg": "kgs kilo kilos kilogram kilograms",
    "km": "kms kilometre kilometres kilometer kilometers",
    "cm": "centimetre centimetres centimeter centimeters",
    "mi": "mile miles",
    "ft": "foot feet",
    "in": "inch inches",
    "min": "mins minute minutes",
    "hr": "hrs hour hours",
    "sec": "secs second seconds",
    "day": "days",
    "yr": "yrs year years",
    "pcs": "piece pieces",
    "%": "pct percent",
}
_NAMES = {each: name for name, rest in _SPELLINGS.items() for each in (name, *rest.split())}
_NAMES |= dict.fromkeys(("gram", "grams"), "g") | dict.fromkeys(("litre", "liter"), "l")
_NAMES |= dict.fromkeys(("metre", "metres", "meter", "meters"), "m")
_ONE_LETTER = frozenset("gklmhsLKMBVWA")
_METRIC = re.compile("(?i)[mkgtpnuµ]?(?:[glbwvamsjn]|hz|pa|wh|ah|bits?|mol|bps|ohms?)")
_SYMBOLS = frozenset(f"{CURRENCY_SYMBOLS}%‰°")
MULTIPLIERS = frozenset(("k", "K", "M", "B", "bn", "mn", "thousand", "million", "billion"))


def unit_name(unit: str) -> str:
    """One name for the ways to write a unit: `OZ.` and `ounces` are `oz`."""
    bare = unit.removesuffix(".")
    return _NAMES.get(bare.lower(), bare)


def is_metric(letters: str) -> bool:
    """Whether some casing of these letters is a metric unit, whose prefix goes by its case."""
    return _METRIC.fullmatch(letters) is not None


def has_unit(amount: Amount) -> bool:
    """Whether what stands beside the number is a unit or a currency, and not a stray character."""
    if not _SYMBOLS.isdisjoint(amount.unit) or amount.suffix in _ONE_LETTER:
        return True
    is_set_apart = amount.suffix[:1].isspace() or amount.prefix[-1:].isspace()
    return bool(re.search(r"[^\W\d_]" * (1 if is_set_apart else 2), amount.unit))
