"""How likely a person is to write one word for another."""

from typing import NamedTuple

from rapidfuzz.distance import Prefix

_KEYS = {
    key: (row, place + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for place, key in enumerate(keys)
}
_SOUND_ALIKE = ("aeiouy", "cks", "sz", "gj", "mn", "dt", "bv", "fv")
_ENDINGS = "aeiouysrnmtdkаеийуыюя"


class Edit(NamedTuple):
    chance: float
    """That a slip in the right word is this one."""
    kinship: float
    """How readily it gives another real word instead, where dropping an inner letter has 1."""


def edit_between(right: str, written: str) -> Edit:
    """`written` is one letter added, dropped, changed or exchanged from `right`."""
    at = Prefix.similarity(right, written)
    before, new, old = right[at - 1 : at], written[at : at + 1], right[at : at + 1]
    if len(written) < len(right):
        chance, kinship = (0.6 if old == before else 0.3), 1.0
    elif len(written) > len(right):
        is_near = _are_near(new, before) or _are_near(new, old)
        chance, kinship = (0.1 if new == before else 0.02 if is_near else 0.005), 1.0
    elif written[at + 1 :] != right[at + 1 :]:
        chance, kinship = 0.2, 0.1
    else:
        chance = 0.03 if _are_near(new, old) else 0.003
        kinship = 4.0 if _sound_alike(new, old) else 1.0
    # Few slips touch a first letter, and another ending mostly makes another form of the word.
    if at == 0:
        chance, kinship = chance / 5, kinship * 10
    elif at >= max(len(right), len(written)) - 1:
        chance, kinship = chance / 3, kinship * (300 if new in _ENDINGS else 3)
    return Edit(chance / len(right), kinship)


def _sound_alike(one: str, other: str) -> bool:
    return any(one in group and other in group for group in _SOUND_ALIKE)


def _are_near(one: str, other: str) -> bool:
    """On the keyboard, or in sound."""
    if one not in _KEYS or other not in _KEYS:
        return False
    (row, place), (other_row, other_place) = _KEYS[one], _KEYS[other]
    is_adjacent = abs(row - other_row) <= 1 and abs(place - other_place) <= 1
    return is_adjacent or _sound_alike(one, other)
