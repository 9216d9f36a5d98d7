"""What text looks like once it has been read in the wrong encoding."""

import polars as pl

# Replacement and control characters, and UTF-8 that was read as Windows-1252 or Mac Roman.
_GARBLED = (
    r"[\x{FFFD}\x00-\x08\x0E-\x1F\x{80}-\x{9F}]|ï¿½|ï»¿|â€|â‚¬|‚Ä|√[©®°≠±≥∫º∂§]"
    r"|[ÃÂÐÑÅØÙ][\x{A0}-\x{BF}€‚ƒ„…†‡ˆ‰‹Œ‘•˜™›œŸ]"
)


def is_garbled(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_GARBLED)


def garbled_part(texts: pl.Series) -> pl.Series:
    return texts.str.extract(_GARBLED, 0)
