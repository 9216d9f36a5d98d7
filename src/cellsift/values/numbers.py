"""How people write numbers and amounts: one grammar, read a text or a whole series at a time."""

import re
from decimal import Context, Decimal
from typing import NamedTuple

import numpy as np
import polars as pl

from cellsift.support.arrays import Floats
from cellsift.values.texts import Texts

CURRENCY_SYMBOLS = "$¢£¤¥֏؋৳฿₡₦₩₪₫€₭₮₱₲₴₵₸₹₺₼₽₾₿"
MINUS_SIGNS = "-−–"

# These patterns keep to what Python's engine and Polars' read alike.
_GAP = "[ \t\u00a0\u202f]"
_MINUS = f"[{MINUS_SIGNS}]"
_SIGN = f"[{MINUS_SIGNS}+]"
_LETTERS = "A-Za-zÀ-ɏͰ-ӿ"
_AFFIX = f"[^{MINUS_SIGNS}+0-9.,()<>≤≥~≈ \t\r\n\u00a0\u202f]"
# The hyphen of `SO-1001` is no minus sign, and the point of `Rs.500` no decimal mark.
_PREFIX = f"(?:{_AFFIX}{{0,2}}[{_LETTERS}](?:-|\\.{_GAP}?)|{_AFFIX}{{1,3}}{_GAP}?)"
_UNIT = f"(?:{_GAP}*{_AFFIX}[^0-9()\r\n]{{0,11}})"
_NOTE = f"(?:{_GAP}*\\([^0-9()\r\n]{{1,10}}\\))"
_LIMIT = "[<>]=?|[≤≥~≈]"
_VULGAR = {"¼": (1, 4), "½": (1, 2), "¾": (3, 4), "⅓": (1, 3), "⅔": (2, 3)}
_VULGAR |= {"⅛": (1, 8), "⅜": (3, 8), "⅝": (5, 8), "⅞": (7, 8)}
# Only the fractions of a ruler or a recipe: `3/10` is as likely a score or a date.
_SLASHED = "1/2|[12]/3|[13]/4|[1357]/8|1?[13579]/(?:16|32)"
_FRACTION = f"(?:([0-9]{{1,9}})[ -])?({_SLASHED})|(?:([0-9]{{1,9}}) ?)?([{''.join(_VULGAR)}])"
_NEGATIVE = f"^(?:[^0-9]*[^0-9{_LETTERS}])?{_MINUS}|^[^0-9¼-¾⅓-⅞]*\\(|[^.,]{_MINUS}{_GAP}*$"
_GROUPINGS = {".": ",'’ \u00a0\u202f", ",": ".'’ \u00a0\u202f"}
_LARGEST = 1e100


def _digits(mark: str) -> str:
    groups = [f"[1-9][0-9]{{0,2}}(?:[{each}][0-9]{{3}})+" for each in _GROUPINGS[mark]]
    lakhs = ["[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"] * (mark == ".")
    whole = "|".join([*lakhs, *groups, "[0-9]+"])
    return f"(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]{{1,9}})?"


def _dressed(size: str) -> str:
    """`size` with all that may stand around it."""
    signed = f"(?:{_SIGN}{_GAP}?{_PREFIX}?|{_PREFIX}{_SIGN}?)?"
    # `12,-` is a whole price, and `65+` a limit.
    plain = f"{signed}(?:{size})(?:{_GAP}?{_SIGN})?{_UNIT}?{_NOTE}?"
    bracketed = f"{_PREFIX}?\\({_GAP}?{_PREFIX}?(?:{size}){_UNIT}?{_GAP}?\\){_UNIT}?"
    return f"^{_GAP}*(?:(?:{_LIMIT}){_GAP}?)?(?:{plain}|{bracketed}){_GAP}*$"


_AMOUNT = {mark: _dressed(_digits(mark)) for mark in ".,"}
_SIZE = {mark: f"^(?:[^0-9]*[{_LETTERS}]\\.|[^0-9]*?)({_digits(mark)})" for mark in ".,"}
_FRACTIONAL = _dressed(_FRACTION)
_PLAIN = {mark: re.compile(f"[0-9]{{1,99}}(?:[{mark}]([0-9]+))?") for mark in ".,"}
"""The commonest case, which needs none of the rest."""


class Amount(NamedTuple):
    """A number as it was written."""

    number: Decimal
    digits: str
    """The stretch of the text that gives its size: `1,200.50`, `1 1/2`."""
    prefix: str = ""
    suffix: str = ""
    """What stands on each side, with its spaces but without signs, brackets or limit."""
    limit: str = ""
    """One of `<`, `<=`, `>`, `>=` and `~`, where the number is only a bound or a guess."""
    minus: str = ""
    """How it is marked negative, with `#` for the rest: `-#`, `−#`, `(#)` or `#-`."""
    decimals: int = 0
    grouping: str = ""

    @property
    def unit(self) -> str:
        """Its unit or currency, whichever side it stands on."""
        return f"{self.prefix.strip()} {self.suffix.strip()}".strip()

    @property
    def is_money(self) -> bool:
        return any(character in CURRENCY_SYMBOLS for character in self.unit)


def read_amount(text: str, decimal_comma: bool = False) -> Amount | None:
    """The exact reading of `1,200.50`, `($5)`, `<0.5 mg` or `1½`; None for any other text."""
    mark = "," if decimal_comma else "."
    if plain := _PLAIN[mark].fullmatch(text):
        return Amount(Decimal(text.replace(",", ".")), text, decimals=len(plain[1] or ""))
    decimals, grouping = 0, ""
    if _may_be_fraction(text) and re.fullmatch(_FRACTIONAL, text):
        found = re.search(_FRACTION, text)
        assert found
        above, below = _VULGAR.get(found[4]) or map(int, found[2].split("/"))
        size, span = int(found[1] or found[3] or 0) + Decimal(above) / below, found.span()
    elif re.fullmatch(_AMOUNT[mark], text) and (found := re.match(_SIZE[mark], text)):
        whole, _, fraction = found[1].lower().partition("e")[0].partition(mark)
        decimals, grouping = len(fraction), "" if whole.isdecimal() else whole[-4:-3]
        size, span = Decimal(found[1].replace(grouping, "").replace(mark, ".")), found.span(1)
    else:
        return None
    if float(size) > _LARGEST:
        return None
    before, after = text[: span[0]].lstrip(), text[span[1] :].rstrip()
    limit = minus = ""
    if bound := re.match(f"({_LIMIT}){_GAP}?", before):
        limit = {"≤": "<=", "≥": ">=", "≈": "~"}.get(bound[1], bound[1])
        before = before[bound.end() :]
    if plus := re.match(f"{_GAP}?\\+", after):
        limit, after = limit or ">=", after[plus.end() :]
    if re.search(_NEGATIVE, text):
        minus, before, after = _without_minus(before, after)
    before = re.sub(f"\\+{_GAP}?", "", before)
    number = size.copy_negate() if minus else size
    digits = text[span[0] : span[1]]
    return Amount(number, digits, before, after, limit, minus, decimals, grouping)


def _may_be_fraction(text: str) -> bool:
    return "/" in text or not (text.isascii() or _VULGAR.keys().isdisjoint(text))


def _without_minus(before: str, after: str) -> tuple[str, str, str]:
    if "(" in before:
        return "(#)", re.sub(f"\\({_GAP}?", "", before), re.sub(f"{_GAP}?\\)", "", after)
    if sign := re.search(f"(?<![{_LETTERS}])({_MINUS}){_GAP}?", before):
        return f"{sign[1]}#", before[: sign.start()] + before[sign.end() :], after
    return f"#{after[-1:]}", before, after[:-1].rstrip()


def without_float_noise(number: Decimal) -> Decimal:
    """`0.30000000000000004` is `0.3`. Other long numbers keep every digit."""
    if len(number.as_tuple().digits) < 16 or number == number.to_integral_value():
        return number
    short = Context(prec=15).normalize(number)
    return short if len(short.as_tuple().digits) < 11 else number


def uses_decimal_comma(texts: pl.Series) -> bool:
    """Whether more of these can only be read with a decimal comma than only with a point."""
    digits = r"(?:\d{1,2}|\d{4,})\D*$"
    comma = texts.str.contains(rf"\d,{digits}|\.\d{{3}}[.,]\d|^\D*0,\d").sum()
    point = texts.str.contains(rf"\d\.{digits}|,\d{{3}}[.,]\d|^\D*0\.\d").sum()
    return comma > point


def read_numbers(texts: Texts | pl.Series, decimal_comma: bool) -> Floats:
    """The number of each text's `read_amount`; NaN where it has none."""
    series = texts.series if isinstance(texts, Texts) else texts
    numbers = series.cast(pl.Float64, strict=False).to_numpy(writable=True)
    if decimal_comma:
        numbers[series.str.contains(".", literal=True).fill_null(False).to_numpy()] = np.nan
    if len(rest := np.flatnonzero(np.isnan(numbers))):
        rest = rest[series.gather(rest).str.contains("[0-9¼-¾⅓-⅞]").fill_null(False).to_numpy()]
    if len(rest):
        numbers[rest] = _read_dressed(series.gather(rest), decimal_comma)
    numbers[abs(numbers) > _LARGEST] = np.nan
    return numbers


def _read_dressed(series: pl.Series, decimal_comma: bool) -> Floats:
    mark, numbers = "," if decimal_comma else ".", np.full(len(series), np.nan)
    if len(found := series.str.contains(_AMOUNT[mark]).arg_true()):
        amounts = series.gather(found)
        bare = dict.fromkeys(_GROUPINGS[mark], "") | {mark: "."}
        sizes = amounts.str.extract(_SIZE[mark]).str.replace_many(bare).cast(pl.Float64).to_numpy()
        numbers[found] = np.where(amounts.str.contains(_NEGATIVE), -sizes, sizes)
    for at in series.str.contains(f"^[^0-9]*(?:{_FRACTION})[^0-9]*$").arg_true().to_list():
        if amount := read_amount(series[at], decimal_comma):
            numbers[at] = amount.number
    return numbers
