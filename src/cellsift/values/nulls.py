"""How people write "no value"."""

import polars as pl

PLACEHOLDERS = (
    *("n/a", "na", "n.a.", "n.a", "#n/a", "nan", "nat", "null", "(null)", "<null>", "\\n", "nil"),
    *("none", "empty", "(empty)", "blank", "(blank)", "missing", "undefined", "unknown", "unk"),
    *("not available", "not applicable", "not specified", "not provided", "no data", "tbd", "tba"),
    *("-", "--", "---", "–", "—", "?", "??", "???", ".", "..", "...", "*", "**", "***", "xxx"),
    *("-999", "-9999", "-99999", "0000-00-00", "00/00/0000", "k.a.", "n/d", "s/d", "н/д", "未知"),
    *("n.d.", "n.v.t.", "k. a.", "keine angabe", "unbekannt", "inconnu", "desconocido", "onbekend"),
    *("#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!"),
)


def is_placeholder(text: pl.Expr) -> pl.Expr:
    """Text that usually stands for "no value". An empty cell is not one."""
    return text.str.strip_chars().str.to_lowercase().is_in(PLACEHOLDERS)


def is_placeholder_text(text: str) -> bool:
    """`is_placeholder` for one text."""
    return text.strip().lower() in PLACEHOLDERS
