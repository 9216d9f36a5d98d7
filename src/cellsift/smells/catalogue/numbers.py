"""Numbers that are not all written the same way."""

import re
from collections.abc import Callable

from cellsift.profile.column import ColumnProfile
from cellsift.smells.catalogue.styles import Styles, by_style, commonest_first, mixture
from cellsift.smells.picking import commonest, matching
from cellsift.smells.smell import Smell
from cellsift.support.wording import counted, quote, quoted
from cellsift.values.numbers import CURRENCY_SYMBOLS, Amount, read_amount

# Only known units count: "12 Elm" and "4B" are not measures.
_UNITS = frozenset(
    """% usd eur gbp chf jpy cad aud inr cny mg g kg t lb lbs oz ounce ounces pound pounds
    gram grams kilo kilos kilograms ton tons tonnes mm cm m km in inch inches ft feet yd mi mile
    miles meter meters metre metres ml cl dl l litre litres liter liters gal °c °f ° ms s sec secs
    seconds min mins minute minutes h hr hrs hour hours day days week weeks month months year years
    yr yrs kb mb gb tb w kw mw wh kwh mwh mph km/h kph m/s ha acre acres m² sqft sqm hz khz mhz ghz
    ppm ppb mg/l ug/l µg/l mg/dl mmol/l psi bar kpa кг г м км см мл л""".split()  # noqa: SIM905
).union(CURRENCY_SYMBOLS)


def _amount(text: str) -> Amount | None:
    return read_amount(text) or read_amount(text, decimal_comma=True)


def _by_style(column: ColumnProfile, style_of: Callable[[str], str | None], share: float) -> Styles:
    return by_style(column, style_of, share) if column.is_quantity and not column.date_style else {}


def _unit(text: str) -> str | None:
    if not (amount := _amount(text)):
        return None
    if amount.prefix and not amount.is_money and not re.fullmatch("[A-Z]{3} ", amount.prefix):
        return None  # Only a currency stands in front: "CM11" is a postcode.
    unit = (amount.prefix.strip() or amount.suffix.strip()).removesuffix(".")
    if not unit:
        return "none"
    if unit.lower() not in _UNITS or (len(unit) == 1 and unit.isupper() and unit not in "LW"):
        return None
    # "1 day" beside "2 days" is grammar, not another unit.
    return unit.removesuffix("s") if len(unit) > 3 else unit


def mixed_units(column: ColumnProfile) -> Smell | None:
    units = _by_style(column, _unit, share=0.8)
    if len(units) < 2:
        return None
    if (bare := units.get("none")) is not None:
        if len(units) == 2 and not matching(column, "[1-9]")[bare].any():
            return None  # Zero needs no unit.
        if all(unit.isupper() and len(unit) == 1 for unit in units if unit != "none"):
            return None  # Among bare numbers, "31W" is a road and "4L" a flat.
    return mixture(
        "mixed_units",
        column,
        units,
        "the unit is not the same throughout",
        "Convert to one unit, name it in the header, and keep only the number in the cell.",
    )


def _notation(text: str) -> str | None:
    """The grouping mark and the decimal mark: "_" for none, "?" where the text does not tell."""
    # The value stands for all that differ in their digits, of which "0,125" alone reads one way.
    text = text.replace("0", "1")
    pointed, commaed = read_amount(text), read_amount(text, decimal_comma=True)
    amount = pointed or commaed
    if not amount or (amount.unit and amount.unit not in CURRENCY_SYMBOLS):
        return None
    if pointed and commaed and pointed.number != commaed.number:
        # 1,234 is a thousand or a fraction; the other values decide.
        return f"{pointed.grouping or commaed.grouping}!"
    group = amount.grouping or ("_" if amount.number.adjusted() > 2 else "?")
    return group + ("?" if pointed and commaed else "." if pointed else ",")


def mixed_digit_grouping(column: ColumnProfile) -> Smell | None:
    notations = _by_style(column, _notation, share=0.8)
    decimals = _by_mark(column, notations, 1, ".,")
    decimal = next(iter(decimals), ".")
    notations.pop(f"{decimal}!", None)
    if len(decimals) > 1:
        styles, what = decimals, "both the point and the comma mark decimals"
    else:
        styles = _by_mark(column, notations, 0, "_,.'’ \xa0\u202f")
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


def _by_mark(column: ColumnProfile, notations: Styles, position: int, marks: str) -> Styles:
    styles: Styles = {}
    for notation, values in notations.items():
        if (mark := notation[position]) in marks:
            styles[mark] = styles.get(mark, False) | values
    return commonest_first(column, styles)


def _type(text: str) -> str | None:
    amount = _amount(text)
    return "number" if amount and not (amount.unit or amount.limit) else None


def mixed_types(column: ColumnProfile) -> Smell | None:
    if (numbers := _by_style(column, _type, share=0.6).get("number")) is None:
        return None
    # Letters among digits, as in "12B", make a code; words and bounds stand in for a number.
    others = matching(column, "^[^0-9#][^0-9]*$|^[<>≤≥~]") & ~numbers
    if not others.any() or column.share(numbers | others) < 0.95:
        return None
    count, examples = column.rows_with(others), commonest(column, others)
    return Smell(
        "mixed_types",
        [column.name],
        f"{column.rows_with(numbers):,} cells hold numbers, but "
        f"{counted(count, 'cell', 'holds', 'hold')} text: {quoted(examples)}",
        "Keep the column numeric, and move remarks and bounds to a column of their own.",
        count,
        examples,
    )


def integers_as_floats(column: ColumnProfile) -> Smell | None:
    # Prices end in ".00" by design; one zero is the mark of a float that was printed.
    if column.real_rows < 5 or column.is_real.sum() < 2:
        return None
    floats = column.values.str.ends_with(".0").to_numpy()
    if not floats.any() or column.share(matching(column, r"^-?\d+(?:\.0)?$")) < 1:
        return None
    count, examples = column.rows_with(floats), commonest(column, floats)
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
