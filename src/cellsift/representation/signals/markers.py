"""What a value is plainly made of: nothing, a placeholder, garbage, stray spaces."""

from typing import ClassVar

import numpy as np
import polars as pl

from cellsift.representation.signals.signal import Readings, Values
from cellsift.values.garbling import is_garbled
from cellsift.values.nulls import PLACEHOLDERS, is_placeholder
from cellsift.values.texts import DIGIT, LOWER, OTHER_SYMBOL, SPACE, UPPER

_LONGEST_PLACEHOLDER = max(map(len, PLACEHOLDERS)) + 2


class Markers:
    FEATURES: ClassVar[tuple[str, ...]] = (
        *("is_empty", "is_placeholder", "is_garbled", "outer_space", "log_length", "log_runs"),
        *("has_digit", "has_lower", "has_upper", "has_space", "has_symbol"),
        *("beyond_ascii", "doubled_symbol", "ends_in_symbol"),
    )

    def __init__(self, reference: Values) -> None:
        pass

    def measure(self, values: Values) -> Readings:
        texts = values.texts
        text = pl.col("text")
        short = np.flatnonzero(texts.lengths <= _LONGEST_PLACEHOLDER)
        placeholder = np.zeros(len(texts), np.bool_)
        frame = texts.series.to_frame("text")
        placeholder[short] = frame[short].select(is_placeholder(text)).to_series().to_numpy()
        first = texts.classes.take(texts.starts + 1, mode="clip")
        last = texts.classes[texts.starts + texts.sizes - 1]
        symbols = texts.shapes["symbols"]
        doubled = (texts.runs.classes >= SPACE) & (texts.run_lengths > 1)
        return {
            "beyond_ascii": texts.series.str.len_bytes().to_numpy() > texts.lengths,
            "doubled_symbol": np.logical_or.reduceat(doubled, texts.runs.firsts),
            "ends_in_symbol": last >= OTHER_SYMBOL,
            "is_empty": texts.lengths == 0,
            "is_placeholder": placeholder,
            "is_garbled": frame.select(is_garbled(text)).to_series().to_numpy(),
            "outer_space": (first == SPACE) | (last == SPACE),
            "log_length": np.log(texts.sizes),
            "log_runs": np.log(np.diff(texts.runs.firsts, append=len(texts.runs.starts))),
            "has_digit": symbols & (1 << DIGIT) > 0,
            "has_lower": symbols & (1 << LOWER) > 0,
            "has_upper": symbols & (1 << UPPER) > 0,
            "has_space": symbols & (1 << SPACE) > 0,
            "has_symbol": symbols >= (1 << OTHER_SYMBOL),
        }
