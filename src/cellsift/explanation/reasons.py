"""Why each suspect cell is suspect, and what the evidence hints that it should be."""

import numpy as np

from cellsift.explanation.label_reasons import LABEL_REASONS
from cellsift.explanation.row_reasons import ROW_REASONS
from cellsift.explanation.suspects import Suspects
from cellsift.explanation.value_reasons import VALUE_REASONS
from cellsift.support.arrays import Ints
from cellsift.support.hashing import encode

_REASONS = (*VALUE_REASONS, *ROW_REASONS, *LABEL_REASONS)
_KINDS = np.array([reason.kind for reason in _REASONS], object)


def explain(suspects: Suspects) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's kind and reason."""
    chosen = np.argmax([reason.strength(suspects) for reason in _REASONS], axis=0)
    sentences = np.empty(len(chosen), object)
    for which in np.unique(chosen):
        cells = np.flatnonzero(chosen == which)
        said = cells
        spread: Ints = np.arange(len(cells))
        if which < len(VALUE_REASONS):
            firsts, spread = encode(suspects.column.hashes[suspects.rows[cells]])
            said = cells[firsts]
        sentences[cells] = np.array([*_REASONS[which].say(suspects.take(said))], object)[spread]
    return _KINDS[chosen], sentences
