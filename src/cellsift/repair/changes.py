"""Kinds of change, by which a candidate repair is compared with the user's corrections."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cpdist

from cellsift.repair.labelled import Correction
from cellsift.support.arrays import Floats, Ints

CHANGES = ("emptied", "filled", "dropped", "inserted", "swapped", "replaced", "near", "far")
FAR = CHANGES.index("far")

_FARTHEST = 40


def classify(olds: Sequence[str], news: Sequence[str]) -> tuple[Ints, Ints]:
    """Which of `CHANGES` turns each old value into the new one, and in how many edits."""
    distance = cpdist(olds, news, scorer=OSA.distance, score_cutoff=_FARTHEST).astype(np.intp)
    before, after = (np.fromiter(map(len, texts), np.intp) for texts in (olds, news))
    one = distance == 1
    swapped = one & (before == after)
    for at in np.flatnonzero(swapped).tolist():
        swapped[at] = Levenshtein.distance(olds[at], news[at]) == 2
    tests = [after == 0, before == 0, one & (after < before), one & (after > before), swapped, one]
    near = (distance < 0.4 * np.maximum(before, after)) & (distance <= _FARTHEST)
    return np.select([*tests, near], range(FAR), FAR), distance


def count_changes(corrections: Sequence[Correction]) -> Floats:
    """How many of the corrections make each of `CHANGES`."""
    if not corrections:
        return np.zeros(len(CHANGES))
    made, _ = classify([each.old for each in corrections], [each.new for each in corrections])
    return np.bincount(made, minlength=len(CHANGES)).astype(float)


def is_miswriting(old: str, new: str) -> bool:
    """Whether `old` is `new` badly written, and not some other thing."""
    same_digits = re.findall(r"\d", old) == re.findall(r"\d", new)
    return same_digits and OSA.normalized_similarity(old.casefold(), new.casefold()) >= 0.7
