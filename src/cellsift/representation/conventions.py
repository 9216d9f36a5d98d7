"""How people write "no value" and numbers, and what broken encodings look like."""

import polars as pl

PLACEHOLDERS = (
    *("n/a", "na", "n.a.", "n.a", "#n/a", "nan", "nat", "null", "(null)", "<null>", "\\n", "nil"),
    *("none", "empty", "(empty)", "blank", "(blank)", "missing", "undefined", "unknown", "unk"),
    *("not available", "not applicable", "not specified", "not provided", "no data", "tbd", "tba"),
    *("-", "--", "---", "–", "—", "?", "??", "???", ".", "..", "...", "*", "**", "***", "xxx"),
    *("-999", "-9999", "-99999", "0000-00-00", "00/00/0000", "k.a.", "n/d", "s/d", "н/д", "未知"),
    *("#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!"),
)

# Replacement and control characters, and UTF-8 that was read as Windows-1252 or Mac Roman.
_GARBLED = (
    r"[\x{FFFD}\x00-\x08\x0E-\x1F\x{80}-\x{9F}]|ï¿½|ï»¿|â€|â‚¬|‚Ä|√[©®°≠±≥∫º∂§]"
    r"|[ÃÂÐÑÅØÙ][\x{A0}-\x{BF}€‚ƒ„…†‡ˆ‰‹Œ‘•˜™›œŸ]"
)
_AFFIX = r"[^\d\s.,+\-−]"
_NUMBER = rf"^\s*[-+−]?{_AFFIX}{{0,3}} ?[-+−]?(?:\d[\d.,'’\s]*|[.,]\d+)(?:{_AFFIX}[^\d]{{0,11}})?$"


def is_placeholder(text: pl.Expr) -> pl.Expr:
    """Text that usually stands for "no value". An empty cell is not one."""
    return text.str.strip_chars().str.to_lowercase().is_in(PLACEHOLDERS)


def is_garbled(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_GARBLED)


def garbled_part(texts: pl.Series) -> pl.Series:
    return texts.str.extract(_GARBLED, 0)


def uses_decimal_comma(texts: pl.Series) -> bool:
    """Whether more of these can only be read with a decimal comma than only with a point."""
    digits = r"(?:\d{1,2}|\d{4,})\D*$"
    comma = texts.str.contains(rf"\d,{digits}|\.\d{{3}}[.,]\d|^\D*0,\d").sum()
    point = texts.str.contains(rf"\d\.{digits}|,\d{{3}}[.,]\d|^\D*0\.\d").sum()
    return comma > point


def to_number(text: pl.Expr, decimal_comma: bool = False) -> pl.Expr:
    """The number in `1,200.50`, `$5` or `12 oz`; null where the text is no such thing."""
    mark = "," if decimal_comma else "."
    # The hyphen of `SO-1001` is no minus sign.
    bare = text.str.replace("−", "-", literal=True).str.replace_all(
        rf"^\s*\pL+-|[^\d\-{mark}]|[\-{mark}][^\d]*[^\d{mark}]$|[\-{mark}]$", ""
    )
    if decimal_comma:
        bare = bare.str.replace(",", ".", literal=True)
    return pl.when(text.str.contains(_NUMBER)).then(bare.cast(pl.Float64, strict=False))
