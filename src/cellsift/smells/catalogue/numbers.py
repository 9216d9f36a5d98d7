"""Numbers that are not all written the same way."""

import re

from cellsift.smells.catalogue.styles import Styles, by_style, commonest_first, mixture
from cellsift.smells.profile import Column
from cellsift.smells.smell import Smell
from cellsift.support.wording import counted, quote, quoted

# These patterns read shapes, in which every digit is 9.
_NUMBER = r"[-+]?(?:9[9.,' \xa0\u202f]*9|9|[.,]9+)"
_PLAIN = re.compile(rf"\s*{_NUMBER}(?:[eE][-+]?9+)?\s*")
_MEASURE = re.compile(rf"\s*-?([$€£¥₹]|[A-Z]{{3}} )? ?{_NUMBER} ?([^9\s][^9]{{0,11}}?)?\.?\s*")
_GROUPED = re.compile(
    r"[-+]?[$€£¥₹]?(?:9{1,3}([,.' \xa0\u202f])999(?:\1(?:999))*|(9+))(?:([.,])9+)?"
)

# Only known units count: "12 Elm" and "4B" are not measures.
_UNITS = frozenset(
    """% $ € £ ¥ ₹ usd eur gbp chf jpy cad aud inr cny mg g kg t lb lbs oz ounce ounces pound pounds
    gram grams kilo kilos kilograms ton tons tonnes mm cm m km in inch inches ft feet yd mi mile
    miles meter meters metre metres ml cl dl l litre litres liter liters gal °c °f ° ms s sec secs
    seconds min mins minute minutes h hr hrs hour hours day days week weeks month months year years
    yr yrs kb mb gb tb w kw mw wh kwh mwh mph km/h kph m/s ha acre acres m² sqft sqm hz khz mhz ghz
    ppm ppb mg/l ug/l µg/l mg/dl mmol/l psi bar kpa кг г м км см мл л""".split()  # noqa: SIM905
)


def _unit(shape: str) -> str | None:
    match = _MEASURE.fullmatch(shape)
    if not match:
        return None
    unit = (match[1] or match[2] or "").strip()
    if not unit:
        return "none"
    if unit.lower() not in _UNITS or (len(unit) == 1 and unit.isupper() and unit not in "LW"):
        return None
    # "1 day" beside "2 days" is grammar, not another unit.
    return unit.removesuffix("s") if len(unit) > 3 else unit


def mixed_units(column: Column) -> Smell | None:
    units = by_style(column, _unit, share=0.8)
    if len(units) < 2:
        return None
    bare = units.get("none", [])
    if len(units) == 2 and bare and not any(value.strip("0., ") for value in bare):
        return None  # Zero needs no unit.
    if bare and all(unit.isupper() and len(unit) == 1 for unit in units if unit != "none"):
        return None  # Among bare numbers, "31W" is a road and "4L" a flat.
    return mixture(
        "mixed_units",
        column,
        units,
        "the unit is not the same throughout",
        "Convert to one unit, name it in the header, and keep only the number in the cell.",
    )


def _notation(shape: str) -> str | None:
    """The grouping mark and the decimal mark: "_" for none, "?" where the shape does not tell."""
    match = _GROUPED.fullmatch(shape.strip())
    if not match:
        return None
    group, digits, decimal = match.groups()
    if not group:
        return ("_" if len(digits) > 3 else "?") + (decimal or "?")
    if group in ",." and not decimal and shape.count(group) == 1:
        return f"{group}!"  # 1,234 is a thousand or a fraction; the other values decide.
    return group + (decimal or {",": ".", ".": ","}.get(group, "?"))


def mixed_digit_grouping(column: Column) -> Smell | None:
    notations = by_style(column, _notation, share=0.8)
    decimals = _by_mark(column, notations, 1, ".,")
    decimal = next(iter(decimals), ".")
    notations.pop(f"{decimal}!", None)
    if len(decimals) > 1:
        styles, what = decimals, "both the point and the comma mark decimals"
    else:
        styles = _by_mark(column, notations, 0, "_,.' \xa0\u202f")
        what = "thousands are not all grouped alike"
    if len(styles) < 2:
        return None
    return mixture(
        "mixed_digit_grouping",
        column,
        styles,
        what,
        "Write every number with one decimal mark and no thousands separator.",
    )


def _by_mark(column: Column, notations: Styles, position: int, marks: str) -> Styles:
    styles: Styles = {}
    for notation, values in notations.items():
        if notation[position] in marks:
            styles.setdefault(notation[position], []).extend(values)
    return commonest_first(column, styles)


def _type(shape: str) -> str | None:
    return "number" if _PLAIN.fullmatch(shape) else None


def mixed_types(column: Column) -> Smell | None:
    numbers = by_style(column, _type, share=0.6).get("number")
    if not numbers or len(numbers) == len(column.counts):
        return None
    # Letters among digits, as in "12B", make a code; words and bounds stand in for a number.
    others = [
        value
        for shape, values in column.by_shape.items()
        if ("9" not in shape and shape[0] != "#") or shape[0] in "<>≤≥~"
        for value in values
    ]
    count, examples = column.count(others), column.commonest(others)
    if not others or column.count(numbers) + count < 0.95 * column.filled:
        return None
    return Smell(
        "mixed_types",
        [column.name],
        f"{column.count(numbers):,} cells hold numbers, but "
        f"{counted(count, 'cell', 'holds', 'hold')} text: {quoted(examples)}",
        "Keep the column numeric, and move remarks and bounds to a column of their own.",
        count,
        examples,
    )


def integers_as_floats(column: Column) -> Smell | None:
    # Prices end in ".00" by design; one zero is the mark of a float that was printed.
    if column.filled < 5 or len(column.counts) < 2 or ".0\0" not in column.text:
        return None
    floats = [value for value in column.counts if value.endswith(".0")]
    whole = (value.removesuffix(".0").removeprefix("-").isdecimal() for value in column.counts)
    if not all(whole):
        return None
    count, examples = column.count(floats), column.commonest(floats)
    return Smell(
        "integers_as_floats",
        [column.name],
        f"every number is whole, but {counted(count, 'cell', 'is', 'are')} written with a "
        f"decimal point, as in {quote(examples[0])}",
        "If these are counts, years or codes, store them as integers: '7.0' does not match '7'.",
        count,
        examples,
        probability=0.9,
    )
