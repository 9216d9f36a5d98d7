"""Whether the rest of a row speaks against giving one of its cells another value."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from cellsift.profile.column import ColumnProfile
from cellsift.values.nulls import is_placeholder_text

_FEWEST_ROWS, _MOST_ROWS = 3, 500
_MOST_NOVELTY = 0.2
_MOST_COMPANIONS = 12


class Companions:
    """What the rows that hold one value have in the other columns, where that varies little."""

    def __init__(self, columns: Sequence[ColumnProfile], at: int, text: str) -> None:
        self._usual: dict[int, set[str]] = {}
        own = columns[at]
        rows = np.flatnonzero((own.values == text).to_numpy()[own.codes])
        rows = rows[:: len(rows) // _MOST_ROWS + 1]
        for other in columns if len(rows) >= _FEWEST_ROWS else ():
            codes, counts = np.unique(other.codes[rows], return_counts=True)
            # The share of values seen once is the chance that a further row has a new one.
            is_settled = np.count_nonzero(counts == 1) <= _MOST_NOVELTY * len(rows)
            if other is not own and is_settled and len(codes) <= _MOST_COMPANIONS:
                self._usual[other.at] = {other.values[code] for code in codes.tolist()}

    def contradict(self, row: Sequence[str]) -> bool:
        """Whether the row has something else there, as Kansas is for Pittsburgh."""
        return any(
            row[at] not in usual and _says_something(row[at]) and not _is_slip_for(row[at], usual)
            for at, usual in self._usual.items()
        )


def _says_something(text: str) -> bool:
    return bool(text) and not is_placeholder_text(text)


def _is_slip_for(text: str, usual: set[str]) -> bool:
    has_word = sum(map(str.isalpha, text)) > 3
    return has_word and extractOne(text, usual, scorer=OSA.distance, score_cutoff=1) is not None
