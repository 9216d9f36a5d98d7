"""What text looks like once it has been read in the wrong encoding."""

import polars as pl

_CONTINUATION = r"[\x{80}-\x{BF}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# Replacement and control characters, and UTF-8 that was read as Windows-1252 or Mac Roman.
_GARBLED = (
    r"[\x{FFFD}\x00-\x08\x0E-\x1F\x{80}-\x{9F}]|ï¿½|ï»¿|â€|â‚¬|‚Ä|√[©®°≠±≥∫º∂§]"
    r"|[ÃÂÐÑÅØÙ][\x{A0}-\x{BF}€‚ƒ„…†‡ˆ‰‹Œ‘•˜™›œŸ]"
)
PERHAPS_MISDECODED = rf"[Â-ß]{_CONTINUATION}|[à-ð]{_CONTINUATION}{{2}}|[√¬≈ƒ][^\x00-\x7F]|Ã "
"""Wider than `is_garbled`, for text that `redecoded` then confirms."""


def is_garbled(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_GARBLED)


def garbled_part(texts: pl.Series) -> pl.Series:
    return texts.str.extract(_GARBLED, 0)


def redecoded(text: str) -> str:
    """The text as it was before it was misread; itself where that cannot be undone."""
    from ftfy import fix_encoding

    return fix_encoding(text)
